package optim_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/optim"
	"github.com/sweep/sweep/param"
)

// plainAdam is adam as someone outside the package would write it.
var plainAdam = optim.Rule{
	Name: "plain",
	Params: []param.Def{
		{Name: "beta1", Default: 0.9, Numbers: param.Fraction},
		{Name: "beta2", Default: 0.999, Numbers: param.Fraction},
	},
	Build: func(b *optim.Builder) optim.Update {
		means := b.State()
		squares := b.State()
		rate := b.Rate()
		beta1 := b.Param("beta1")
		beta2 := b.Param("beta2")
		bias := func(beta string) optim.Coefficient {
			return b.Varying(func(p param.Values, t int) float64 { return 1 - math.Pow(p.Float(beta), float64(t)) })
		}
		bias1 := bias("beta1")
		bias2 := bias("beta2")
		return func(c optim.Chunk) {
			m := c.Of(means)
			s := c.Of(squares)
			for i, g := range c.Gradient {
				m[i] = beta1.At(i)*m[i] + (1-beta1.At(i))*g
				s[i] = beta2.At(i)*s[i] + (1-beta2.At(i))*g*g
				root := float32(math.Sqrt(float64(s[i] / bias2.At(i))))
				c.Weights[i] -= rate.At(i) * m[i] / bias1.At(i) / (root + 1e-8)
			}
		}
	},
}

const weightsPerConfig = 701 // in lanes, that is several chunks

var testLength = optim.Length{Epochs: 4, StepsPerEpoch: 3}

// variedConfigs returns n complete configs of one rule that differ in rate, decay, schedule and warm-up.
func variedConfigs(t *testing.T, rule string, n int) []param.Values {
	defs, err := optim.Declare(plainAdam)
	if err != nil {
		t.Fatal(err)
	}
	schedules := defs[1].Words()
	var configs []param.Values
	for i := range n {
		given := param.Values{
			"optimizer":    rule,
			"lr":           0.01 * float64(i+1),
			"weight_decay": 0.1 * float64(i%2),
			"schedule":     schedules[i%len(schedules)],
			"warmup":       i % 3,
		}
		for _, def := range defs[0].Opens(rule) {
			if def.Numbers == param.Fraction {
				given[def.Name] = 0.9 - 0.1*float64(i%5)
			}
		}
		config, err := param.Resolve(defs, given)
		if err != nil {
			t.Fatal(err)
		}
		configs = append(configs, config)
	}
	return configs
}

// descend pulls each weight towards a target that depends on its place within its config.
func descend(optimizer *optim.Optimizer, weights []float32, steps int) {
	lanes := len(weights) / weightsPerConfig
	gradient := make([]float32, len(weights))
	for range steps {
		for i, w := range weights {
			gradient[i] = w - float32(1+i/lanes%7)
		}
		optimizer.Step(weights, gradient)
	}
}

func trainAlone(t *testing.T, config param.Values) []float32 {
	optimizer, err := optim.New(config, weightsPerConfig, testLength, plainAdam)
	if err != nil {
		t.Fatal(err)
	}
	weights := make([]float32, weightsPerConfig)
	descend(optimizer, weights, 12)
	return weights
}

func TestEveryRuleGivesTheSameNumbersAloneAndInLanes(t *testing.T) {
	vec.EachSet(func(set vec.Set) {
		for _, rule := range append(optim.Params[0].Words(), plainAdam.Name) {
			configs := variedConfigs(t, rule, 19)
			lanes := optim.Lanes(len(configs))
			packed := make([]float32, weightsPerConfig*lanes)
			descend(optim.NewLanes(configs, len(packed), testLength, plainAdam), packed, 12)
			for lane, config := range configs {
				for i, want := range trainAlone(t, config) {
					if got := packed[i*lanes+lane]; got != want || want == 0 {
						t.Fatalf("%v, %v: weight %d is %v in lanes and %v alone", set, config, i, got, want)
					}
				}
			}
		}
	})
}

func TestOutsideAdamMatchesTheBuiltInOne(t *testing.T) {
	builtIn := variedConfigs(t, "adam", 8)
	for i, config := range variedConfigs(t, plainAdam.Name, 8) {
		want := trainAlone(t, builtIn[i])
		for j, got := range trainAlone(t, config) {
			if math.Abs(float64(got-want[j])) > 1e-5 {
				t.Fatalf("%v: weight %d is %v, want %v", config, j, got, want[j])
			}
		}
	}
}

func TestOutsideRuleResumesFromItsState(t *testing.T) {
	configs := variedConfigs(t, plainAdam.Name, 3)[2:]
	weights := make([]float32, weightsPerConfig)
	first := optim.NewLanes(configs, len(weights), testLength, plainAdam)
	descend(first, weights, 5)

	second := optim.NewLanes(configs, len(weights), testLength, plainAdam)
	second.Skip(5)
	for i, state := range first.State() {
		copy(second.State()[i], state)
	}
	descend(second, weights, 7)
	if !slices.Equal(weights, trainAlone(t, configs[0])) {
		t.Error("the pause changed the weights")
	}
}

func doNothing(*optim.Builder) optim.Update { return func(optim.Chunk) {} }

func ruleWith(defs ...param.Def) optim.Rule {
	return optim.Rule{Name: "mine", Params: defs, Build: doNothing}
}

func TestDeclareCompletesARuleAndLeavesParamsAlone(t *testing.T) {
	rule := ruleWith(param.Def{Name: "k", Default: 5, Numbers: param.Integers(1, 9)})
	defs, err := optim.Declare(rule)
	if err != nil {
		t.Fatal(err)
	}
	got, err := param.Resolve(defs, param.Values{"optimizer": "Mine"})
	want := param.Values{
		"optimizer": "mine", "k": 5.0, "lr": 0.01, "weight_decay": 0.0, "schedule": "constant", "warmup": 0.0,
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	if rule.Params[0].Default != 5 {
		t.Error("the caller's rule was changed")
	}
	defs, err = optim.Declare()
	if err != nil || !reflect.DeepEqual(defs, optim.Params) || slices.Contains(defs[0].Words(), "mine") {
		t.Errorf("without extra rules: %v, %v", defs, err)
	}
}

func TestDeclareRefusesBadRules(t *testing.T) {
	number := param.Def{Name: "k", Default: 1, Numbers: param.Positive}
	mode := func(choices ...param.Choice) param.Def {
		return param.Def{Name: "mode", Default: "a", Choices: choices}
	}
	opensNumber := param.Choice{Name: "a", Params: []param.Def{number}}
	misspelt := func(b *optim.Builder) optim.Update {
		b.Param("betta")
		return doNothing(b)
	}
	for want, rule := range map[string]optim.Rule{
		"a rule needs a name":            {Build: doNothing},
		`"Mine" must be one word`:        {Name: "Mine", Build: doNothing},
		`"my rule" must be one word`:     {Name: "my rule", Build: doNothing},
		"already a rule named adam":      {Name: "adam", Build: doNothing},
		"already a rule named plain":     plainAdam,
		"no Build":                       {Name: "mine"},
		"returned no update":             {Name: "mine", Build: func(*optim.Builder) optim.Update { return nil }},
		`reads "betta"`:                  {Name: "mine", Build: misspelt},
		"a parameter needs a name":       ruleWith(param.Def{Default: true}),
		"already a parameter named k":    ruleWith(number, number),
		"a parameter named k":            ruleWith(mode(opensNumber), number),
		"a parameter named decay":        ruleWith(param.Def{Name: "decay", Default: true}),
		"k needs a default":              ruleWith(param.Def{Name: "k", Numbers: param.Any}),
		"k has no valid values":          ruleWith(param.Def{Name: "k", Default: 1}),
		"k must be a number above 0":     ruleWith(param.Def{Name: "k", Default: 0, Numbers: param.Positive}),
		"lr must be a number":            ruleWith(param.Def{Name: "lr", Default: true}),
		`choice "A" of mode must be one`: ruleWith(mode(param.Choice{Name: "A"})),
		"the choice a twice":             ruleWith(mode(opensNumber, opensNumber)),
	} {
		if _, err := optim.Declare(plainAdam, rule); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func panicMessage(f func()) (message string) {
	defer func() { message = fmt.Sprint(recover()) }()
	f()
	return ""
}

func TestMisuseIsExplained(t *testing.T) {
	for _, size := range []int{0, -1} {
		if _, err := optim.New(nil, size, optim.Length{}); err == nil || !strings.Contains(err.Error(), "one weight") {
			t.Errorf("size %d: %v", size, err)
		}
	}
	sgd := variedConfigs(t, "sgd", 2)
	mixed := slices.Concat(sgd, variedConfigs(t, "adam", 1))
	for want, misuse := range map[string]func(){
		"must come from New":       func() { new(optim.Optimizer).Step(nil, nil) },
		"size 32 got 3 weights":    func() { optim.NewLanes(sgd, 32, testLength).Step(make([]float32, 3), nil) },
		"at least one config":      func() { optim.NewLanes(nil, 32, testLength) },
		"33 weights do not fill":   func() { optim.NewLanes(sgd, 33, testLength) },
		"must share one rule":      func() { optim.NewLanes(mixed, 32, testLength) },
		"needs the length":         func() { optim.NewLanes(sgd, 32, optim.Length{}) },
		"no value for lr":          func() { optim.NewLanes([]param.Values{{"optimizer": "sgd"}}, 32, testLength) },
		`unknown optimizer "mine"`: func() { optim.NewLanes([]param.Values{{"optimizer": "mine"}}, 32, testLength) },
	} {
		if got := panicMessage(misuse); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

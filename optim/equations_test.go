package optim_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/optim"
	"github.com/sweep/sweep/param"
)

func ruleOf(equations string, defs ...param.Def) optim.Rule {
	return optim.Rule{
		Name:   "mine",
		Params: defs,
		Build:  func(b *optim.Builder) optim.Update { return b.Equations(equations, nil) },
	}
}

// afterSteps returns a weight that starts at 2, after a step for each gradient.
func afterSteps(t *testing.T, rule optim.Rule, params param.Values, gradients ...float32) float32 {
	t.Helper()
	optimizer, err := optim.New(params, 1, optim.Length{}, rule)
	if err != nil {
		t.Fatal(err)
	}
	w := []float32{2}
	for _, g := range gradients {
		optimizer.Step(w, []float32{g})
	}
	return w[0]
}

func TestEquationsMeanWhatTheySay(t *testing.T) {
	half := param.Def{Name: "k", Default: 0.5, Numbers: param.Fraction}
	eps := param.Def{Name: "eps", Default: 1, Numbers: param.Positive}
	for equations, want := range map[string]float32{ // after the gradients −3 and 4, at a rate of 1/4
		"w -= lr*g":                         1.75,
		"w = w - g*lr":                      1.75,
		"w -= g - lr":                       1.5,
		"w *= -g; w /= 2":                   -6,
		"w = lr/k + 1e1":                    10.5,
		"w += sign(g)*abs(g) - sign(-k)":    5,
		"top = max(top, -g); w = top":       3,
		"s += g*g; w = root(s)":             6,
		"old = m; m = g; w = old":           -3,
		"u = w; w = 0; w += u*u // squared": 16,
		"w = 3*unbias(k)":                   4,
		"w = sqrt(lr) - max(k, abs(-2))":    -1.5,
	} {
		vec.EachSet(func(set vec.Set) {
			got := afterSteps(t, ruleOf(equations, half, eps), param.Values{"optimizer": "mine", "lr": 0.25}, -3, 4)
			if got != want {
				t.Errorf("%v: %s gives %v, want %v", set, equations, got, want)
			}
		})
	}
}

func TestMistakesInEquationsAreExplained(t *testing.T) {
	for equations, want := range map[string]string{
		"w -= lr*":         "expected operand",
		"w -= lr*betta*g":  "betta is never set",
		"w -= exp(g)":      "this exp is none",
		"w -= max(g)":      "this max is none",
		"w -= g % 2":       "no operator %",
		`w -= "g"`:         "only names, numbers",
		"w, m = g, g":      "must set one name",
		"u := g":           "must set one name",
		"lr = 1; w -= g":   "lr is given",
		"u = g":            "change neither",
		"":                 "change neither",
		"w -= root(g)":     "needs the parameter eps",
		"w -= unbias(0.9)": "name of a parameter",
	} {
		if _, err := optim.Declare(ruleOf(equations)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", equations, err, want)
		}
	}
}

func TestClipLimitsTheNormEvenIfItsSquareOverflows(t *testing.T) {
	for _, scale := range []float32{1, 1e30} {
		optimizer, err := optim.New(param.Values{"optimizer": "sgd", "lr": 1, "clip": 0.5}, 2, optim.Length{})
		if err != nil {
			t.Fatal(err)
		}
		w := []float32{0, 0}
		optimizer.Step(w, []float32{3 * scale, -4 * scale})
		if math.Hypot(float64(w[0]+0.3), float64(w[1]-0.4)) > 1e-6 {
			t.Errorf("at a scale of %v the weights are %v", scale, w)
		}
	}
}

func TestARuleKeepsItsOwnParameterNamedClip(t *testing.T) {
	rule := ruleOf("w -= clip*g", param.Def{Name: "clip", Default: 1, Numbers: param.Positive})
	if got := afterSteps(t, rule, param.Values{"optimizer": "mine", "clip": 0.5}, 8); got != -2 {
		t.Errorf("got %v", got)
	}
}

func TestLayersGiveEachWeightItsOwnPlace(t *testing.T) {
	for _, runs := range []int{1, 3} {
		optimizer, err := optim.NewNetwork(variedConfigs(t, "muon", runs), []int{5, 19, 2}, testLength)
		if err != nil {
			t.Fatal(err)
		}
		var places []int
		for _, layer := range optimizer.Layers() {
			for unit := range layer.Units {
				for lane := range runs {
					places = append(places, layer.Bias(unit, lane))
					for input := range layer.Inputs {
						places = append(places, layer.Weight(input, unit, lane))
					}
				}
			}
		}
		slices.Sort(places)
		places = slices.Compact(places)
		if len(places) != runs*(6*19+20*2) || slices.Max(places) >= optimizer.Size() {
			t.Errorf("%d runs have %d places, up to %d of %d", runs, len(places), slices.Max(places), optimizer.Size())
		}
	}
}

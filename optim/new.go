package optim

import (
	"errors"
	"fmt"
	"slices"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

// New returns an optimizer for size weights. Parameters that are not given take their defaults.
// The parameter "optimizer" names a built-in rule or one of the extra ones.
func New(params param.Values, size int, length Length, extra ...Rule) (*Optimizer, error) {
	rules, err := allRules(extra)
	if err != nil {
		return nil, err
	}
	config, err := resolve(rules, params)
	if err != nil {
		return nil, err
	}
	return newFlat(rules, []param.Values{config}, size, length)
}

// resolve checks the parameters, and fills in the defaults.
func resolve(rules []Rule, params param.Values) (param.Values, error) {
	defs := declarations(rules)
	if params[Clip.Name] != nil && !declares(param.Flatten(defs), Clip.Name) {
		defs = append(defs, Clip)
	}
	return param.Resolve(defs, params)
}

// Lanes rounds a number of configs up to whole vector registers of this processor.
func Lanes(configs int) int { return vec.Lanes(configs) }

// NewLanes returns an optimizer for several configs of one rule. Weight i of config k lies at i·n + k,
// where n is Lanes(len(configs)), and size counts all lanes. A single config needs no such padding.
//
// It is for callers that have checked their input: the extra rules with Declare, and each config with
// param.Resolve, which also fills in the defaults. Otherwise it panics with an error that says what is wrong.
func NewLanes(configs []param.Values, size int, length Length, extra ...Rule) *Optimizer {
	rules, err := allRules(extra)
	if err != nil {
		panic(fmt.Errorf("optim: %w", err))
	}
	optimizer, err := newFlat(rules, configs, size, length)
	if err != nil {
		panic(fmt.Errorf("optim: %w", err))
	}
	return optimizer
}

// NewNetwork is NewLanes for networks of dense layers. The sizes are the number of inputs, and then of each layer's
// units. The optimizer's Size and Layers say how to lay out the weights.
func NewNetwork(configs []param.Values, sizes []int, length Length, extra ...Rule) (*Optimizer, error) {
	rules, err := allRules(extra)
	if err != nil {
		return nil, err
	}
	if len(sizes) < 2 || sizes[0] < 0 || slices.Min(sizes[1:]) < 1 {
		return nil, fmt.Errorf("a network needs its inputs and at least one layer of units, not %v", sizes)
	}
	if len(configs) == 0 {
		return nil, errNoConfig
	}
	layers, size := networkLayers(sizes, lanesOfWeights(len(configs)))
	return newOptimizer(rules, configs, size, layers, length)
}

// lanesOfWeights is 1 for a single config, whose weights lie side by side. Its coefficients still fill a register.
func lanesOfWeights(configs int) int {
	if configs == 1 {
		return 1
	}
	return Lanes(configs)
}

func newFlat(rules []Rule, configs []param.Values, size int, length Length) (*Optimizer, error) {
	if err := checkSize(size, len(configs)); err != nil {
		return nil, err
	}
	return newOptimizer(rules, configs, size, flatLayers(size, lanesOfWeights(len(configs))), length)
}

func newOptimizer(rules []Rule, configs []param.Values, size int, layers []Layer, length Length) (*Optimizer, error) {
	rule, err := findRule(rules, configs[0].String("optimizer"))
	if err != nil {
		return nil, err
	}
	for _, config := range configs {
		if err := checkConfig(config, rule, length); err != nil {
			return nil, err
		}
	}
	return build(rule, configs, size, layers, length)
}

var errNoConfig = errors.New("an optimizer needs at least one config")

func checkSize(size, configs int) error {
	switch {
	case configs == 0:
		return errNoConfig
	case size < 1:
		return fmt.Errorf("an optimizer needs at least one weight, not %d", size)
	case configs > 1 && size%Lanes(configs) != 0:
		return fmt.Errorf("%d weights do not fill the %d lanes of %d configs", size, Lanes(configs), configs)
	}
	return nil
}

func checkConfig(config param.Values, rule Rule, length Length) error {
	if config.String("optimizer") != rule.Name {
		return fmt.Errorf("configs in lanes must share one rule, not %s and %v", rule.Name, config["optimizer"])
	}
	for _, defs := range [][]param.Def{rule.Params, scheduleParams} {
		if err := checkComplete(config, defs); err != nil {
			return err
		}
	}
	needsLength := config["schedule"] != "constant" || warmsUpByShare(config)
	if needsLength && (length.steps() < 1 || length.StepsPerEpoch < 1) {
		return errors.New("a schedule needs the length of training")
	}
	return nil
}

// checkComplete refuses a config with a value missing, which would otherwise be read as 0.
func checkComplete(config param.Values, defs []param.Def) error {
	for _, def := range defs {
		value := config[def.Name]
		if value == nil {
			return fmt.Errorf("a config has no value for %s", def.Name)
		}
		if err := checkComplete(config, def.Opens(value)); err != nil {
			return err
		}
	}
	return nil
}

func build(rule Rule, configs []param.Values, size int, layers []Layer, length Length) (*Optimizer, error) {
	lanes := Lanes(len(configs))
	o := &Optimizer{size: size, layers: layers, chunkSize: chunkSize(lanes)}
	b := &Builder{
		optimizer: o,
		rule:      rule,
		params:    param.Flatten(rule.Params),
		configs:   configs,
		lanes:     lanes,
		length:    length,
		arrays:    map[string][]float32{},
	}
	b.descent = b.scheduledDescent(0)
	o.descent = b.descent
	if !rule.OwnDecay && b.anyNonZero("weight_decay") {
		o.decay = b.Param("weight_decay")
	}
	o.clip = b.newClip()
	o.update = rule.Build(b)
	if b.err != nil {
		return nil, b.err
	}
	if o.update == nil {
		return nil, fmt.Errorf("rule %s: Build returned no update", rule.Name)
	}
	return o, nil
}

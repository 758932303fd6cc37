// Package optim holds first-order update rules and learning-rate schedules for float32 weights.
//
// New makes an optimizer for one model. NewLanes makes one for many models at once, each with its own
// hyperparameters, whose weights are interleaved. Both accept a [Rule] of your own beside the built-in ones.
package optim

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

// A rule makes several passes over the weights, so it gets them in chunks that stay in the first-level cache.
const (
	chunkFloats  = 4096
	minChunkRows = 12 // weights of each lane
)

// Length says how long training lasts. Only schedules other than constant need it.
type Length struct {
	Epochs, StepsPerEpoch int
	// Steps, unless it is 0, is the number of updates in all, for a training that ends within its last epoch.
	Steps int
}

func (l Length) steps() int { return cmp.Or(l.Steps, l.Epochs*l.StepsPerEpoch) }

// An Optimizer updates weights step by step, and keeps the state that its rule needs.
// Make one with New or NewLanes.
type Optimizer struct {
	size      int
	chunkSize int
	steps     int // made so far

	update     Update
	state      [][]float32
	beforeStep []func(t int) // bring the coefficients up to date for update t
	descent    Coefficient   // minus the scheduled rate
	decay      Coefficient   // nil if no weight decay is added to the gradient
}

// New returns an optimizer for size weights. Parameters that are not given take their defaults.
// The parameter "optimizer" names a built-in rule or one of the extra ones.
func New(params param.Values, size int, length Length, extra ...Rule) (*Optimizer, error) {
	rules, err := allRules(extra)
	if err != nil {
		return nil, err
	}
	config, err := param.Resolve(declarations(rules), params)
	if err != nil {
		return nil, err
	}
	return newOptimizer(rules, []param.Values{config}, size, length)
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
	optimizer, err := newOptimizer(rules, configs, size, length)
	if err != nil {
		panic(fmt.Errorf("optim: %w", err))
	}
	return optimizer
}

func newOptimizer(rules []Rule, configs []param.Values, size int, length Length) (*Optimizer, error) {
	if err := checkSize(size, len(configs)); err != nil {
		return nil, err
	}
	rule, err := findRule(rules, configs[0].String("optimizer"))
	if err != nil {
		return nil, err
	}
	for _, config := range configs {
		if err := checkConfig(config, rule, length); err != nil {
			return nil, err
		}
	}
	return build(rule, configs, size, length)
}

func checkSize(size, configs int) error {
	switch {
	case configs == 0:
		return errors.New("an optimizer needs at least one config")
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
	if config["schedule"] != "constant" && (length.steps() < 1 || length.StepsPerEpoch < 1) {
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

func build(rule Rule, configs []param.Values, size int, length Length) (*Optimizer, error) {
	lanes := Lanes(len(configs))
	o := &Optimizer{size: size, chunkSize: max(chunkFloats/lanes, minChunkRows) * lanes}
	b := &Builder{optimizer: o, rule: rule, configs: configs, lanes: lanes}
	b.descent = b.scheduledDescent(length)
	o.descent = b.descent
	if !rule.OwnDecay && b.anyNonZero("weight_decay") {
		o.decay = b.Param("weight_decay")
	}
	o.update = rule.Build(b)
	if b.err != nil {
		return nil, b.err
	}
	if o.update == nil {
		return nil, fmt.Errorf("rule %s: Build returned no update", rule.Name)
	}
	return o, nil
}

// Step updates the weights w, given the mean gradient g, which it may overwrite.
// It panics unless both have the size that the optimizer was made for.
func (o *Optimizer) Step(w, g []float32) {
	if o == nil || o.update == nil {
		panic(errors.New("optim: an Optimizer must come from New or NewLanes"))
	}
	if len(w) != o.size || len(g) != o.size {
		panic(fmt.Errorf("optim: an optimizer of size %d got %d weights and %d gradients", o.size, len(w), len(g)))
	}
	o.Skip(1)
	for from := 0; from < o.size; from += o.chunkSize {
		to := min(from+o.chunkSize, o.size)
		if o.decay != nil {
			vec.Decay(g[from:to], o.decay, w[from:to])
		}
		o.update(Chunk{Weights: w[from:to], Gradient: g[from:to], offset: from})
	}
}

// Skip counts n updates as made. With State, it resumes training from a checkpoint.
func (o *Optimizer) Skip(n int) {
	for range n {
		o.steps++
		for _, refresh := range o.beforeStep {
			refresh(o.steps)
		}
	}
}

// Rate returns the learning rate that the last step had in a lane, after warm-up and the schedule.
func (o *Optimizer) Rate(lane int) float32 { return -o.descent[lane] }

// State returns the rule's arrays, each laid out like the weights.
func (o *Optimizer) State() [][]float32 { return o.state }

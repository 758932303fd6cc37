// Package optim holds first-order update rules and learning-rate schedules for float32 weights.
//
// New makes an optimizer for one model. NewLanes makes one for many models at once, each with its own
// hyperparameters, whose weights are interleaved.
package optim

import (
	"errors"
	"slices"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

// A rule is one way to update weights.
type rule struct {
	name, help string
	params     []param.Def
	// ownDecay is set where the rule applies weight_decay itself. Otherwise it gets a gradient that includes it.
	ownDecay bool
	build    func(o *Optimizer) update
}

// An update changes the weights w. It may overwrite the gradient g. state holds the matching part
// of as many arrays as the rule asked for with keep.
type update func(w, g []float32, state [][]float32)

var rules = []rule{sgd, momentum, nag, adagrad, adadelta, rmsprop, adam, adamw, amsgrad, nadam, radam, lion}

// Params declares every rule and schedule, with their parameters.
var Params = []param.Def{
	{Name: "optimizer", Help: "update rule", Default: "adam", Choices: ruleChoices()},
	scheduleParam,
	warmupParam,
}

func ruleChoices() (choices []param.Choice) {
	decay := param.Def{Name: "weight_decay", Help: "pull of the weights towards zero", Default: 0.0, Numbers: param.NonNegative}
	for _, r := range rules {
		choices = append(choices, param.Choice{Name: r.name, Help: r.help, Params: append(slices.Clone(r.params), decay)})
	}
	return choices
}

func rateParam(value float64) param.Def {
	return param.Def{Name: "lr", Help: "learning rate", Default: value, Numbers: param.NonNegative}
}

func memoryParam(name, of string, value float64) param.Def {
	return param.Def{Name: name, Help: "share of " + of + " that is kept each update", Default: value, Numbers: param.Fraction}
}

func epsParam(value float64) param.Def {
	return param.Def{Name: "eps", Help: "keeps a divisor from zero", Default: value, Numbers: param.Positive}
}

var epsInsideParam = param.Def{Name: "eps_inside", Help: "use sqrt(s + eps) for sqrt(s) + eps", Default: false}

// Length says how long training lasts. Only schedules other than constant need it.
type Length struct{ Epochs, StepsPerEpoch int }

// An Optimizer updates weights step by step, and keeps the state that its rule needs.
type Optimizer struct {
	lanes  []param.Values
	size   int
	chunk  int // a rule makes several passes, so it gets pieces that stay in the first-level cache
	length Length
	t      int

	descent []float32     // minus the scheduled rate
	ticks   []func(t int) // bring the coefficients up to date for update t
	decay   []float32     // nil if the gradient gets no decay
	update  update

	state, stateChunks [][]float32
}

// New returns an optimizer for size weights. Parameters that are not given take their defaults.
func New(params param.Values, size int, length Length) (*Optimizer, error) {
	params, err := param.Resolve(Params, params)
	if err != nil {
		return nil, err
	}
	if params["schedule"] != "constant" && (length.Epochs < 1 || length.StepsPerEpoch < 1) {
		return nil, errors.New("a schedule needs the length of training")
	}
	return NewLanes([]param.Values{params}, size, length), nil
}

// Lanes rounds a number of configs up to whole vector registers of this processor.
func Lanes(configs int) int { return vec.Lanes(configs) }

// NewLanes returns an optimizer for several configs of one rule, each with all its values in force.
// Weight i of config k lies at i·n + k, where n is Lanes(len(configs)). A single config needs no such padding.
func NewLanes(configs []param.Values, size int, length Length) *Optimizer {
	period := Lanes(len(configs))
	o := &Optimizer{lanes: configs, size: size, chunk: max(4096/period, 12) * period, length: length}
	r := rules[slices.IndexFunc(rules, func(r rule) bool { return r.name == configs[0]["optimizer"] })]
	o.descent = o.scheduledDescent()
	if !r.ownDecay && o.uses("weight_decay") {
		o.decay = o.param("weight_decay")
	}
	o.update = r.build(o)
	return o
}

// Step updates the weights w, given the mean gradient g, which it may overwrite.
func (o *Optimizer) Step(w, g []float32) {
	if len(w) != o.size || len(g) != o.size {
		panic("optim: weights or gradient of the wrong size")
	}
	o.Skip(1)
	for from := 0; from < o.size; from += o.chunk {
		to := min(from+o.chunk, o.size)
		for i, state := range o.state {
			o.stateChunks[i] = state[from:to]
		}
		if o.decay != nil {
			vec.Decay(g[from:to], o.decay, w[from:to])
		}
		o.update(w[from:to], g[from:to], o.stateChunks)
	}
}

// Skip counts n updates as made. With State, it resumes training from a checkpoint.
func (o *Optimizer) Skip(n int) {
	for range n {
		o.t++
		for _, tick := range o.ticks {
			tick(o.t)
		}
	}
}

// State returns the rule's arrays, each laid out like the weights.
func (o *Optimizer) State() [][]float32 { return o.state }

// keep gives the rule n arrays of state, which start at zero.
func (o *Optimizer) keep(n int) {
	o.stateChunks = make([][]float32, n)
	for range n {
		o.state = append(o.state, vec.New(o.size))
	}
}

package optim

import (
	"fmt"
	"slices"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

// A Coefficient is a number that may differ from config to config, and from step to step.
// It holds one value for each lane. Read it inside the update, with At.
type Coefficient []float32

// At returns the value for weight i of a chunk.
func (c Coefficient) At(i int) float32 { return c[i%len(c)] }

// A Builder gives a rule its state and coefficients. It may be used only during [Rule.Build].
type Builder struct {
	optimizer *Optimizer
	rule      Rule
	params    []param.Def // the rule's, with those that its choices open
	configs   []param.Values
	lanes     int
	length    Length
	descent   Coefficient          // minus the scheduled rate
	arrays    map[string][]float32 // by the names that they have in equations
	err       error                // a mistake of the rule's
}

// State returns a new array with one number for each weight, all zero at first. See [Chunk.Of].
func (b *Builder) State() []float32 {
	state := vec.New(b.optimizer.size)
	b.optimizer.state = append(b.optimizer.state, state)
	return state
}

// Rate returns the learning rate of the current step: lr, after warm-up and the schedule.
func (b *Builder) Rate() Coefficient { return b.product(b.descent, b.constant(-1)) }

// Param returns one of the rule's numeric parameters. For a word or a truth value, use Fixed.
func (b *Builder) Param(name string) Coefficient {
	if !b.hasNumber(name) {
		b.err = fmt.Errorf("rule %s reads %q, which is none of its numeric parameters", b.rule.Name, name)
	}
	return b.Fixed(valueOf(name))
}

// valueOf returns the function that reads a numeric parameter from a config.
func valueOf(name string) func(param.Values) float64 {
	return func(config param.Values) float64 { return config.Float(name) }
}

// hasNumber reports whether the rule has a numeric parameter of that name.
func (b *Builder) hasNumber(name string) bool {
	return slices.ContainsFunc(b.params, func(def param.Def) bool { return def.Name == name && isNumeric(def) })
}

// Fixed returns a coefficient that is worked out once from each config.
func (b *Builder) Fixed(value func(config param.Values) float64) Coefficient {
	c := vec.New(b.lanes)
	for lane := range c {
		c[lane] = float32(value(b.config(lane)))
	}
	return c
}

// Varying returns a coefficient that is worked out from each config before step t = 1, 2, 3 and so on.
func (b *Builder) Varying(value func(config param.Values, t int) float64) Coefficient {
	c := vec.New(b.lanes)
	b.beforeStep(func(t int) {
		for lane, config := range b.configs {
			c[lane] = float32(value(config, t))
		}
		vec.Fill(c[len(b.configs):], c[len(b.configs)-1])
	})
	return c
}

// config returns a lane's config. The lanes that only pad a register repeat the last one.
func (b *Builder) config(lane int) param.Values { return b.configs[min(lane, len(b.configs)-1)] }

// beforeStep has refresh called before each step, after the functions that were added earlier.
func (b *Builder) beforeStep(refresh func(t int)) {
	b.optimizer.beforeStep = append(b.optimizer.beforeStep, refresh)
}

func (b *Builder) anyNonZero(name string) bool {
	return slices.ContainsFunc(b.configs, func(config param.Values) bool { return config.Float(name) != 0 })
}

func (b *Builder) constant(x float32) Coefficient {
	c := vec.New(b.lanes)
	vec.Fill(c, x)
	return c
}

// product returns x·y, and follows their changes.
func (b *Builder) product(x, y Coefficient) Coefficient {
	c := vec.New(b.lanes)
	b.beforeStep(func(int) { vec.Mul(c, x, y) })
	return c
}

// namedState returns new state that equations know by a name, even those that only read it.
func (b *Builder) namedState(name string) []float32 {
	b.arrays[name] = b.State()
	return b.arrays[name]
}

// stateFromWeights is namedState that starts as a copy of the weights.
func (b *Builder) stateFromWeights(name string) []float32 {
	state := b.namedState(name)
	b.optimizer.startAsWeights = append(b.optimizer.startAsWeights, state)
	return state
}

// scalarState adds a coefficient that the update itself changes to the optimizer's Scalars, and returns it.
func (b *Builder) scalarState(c Coefficient) Coefficient {
	b.optimizer.scalars = append(b.optimizer.scalars, c)
	return c
}

// namedScratch returns an array that equations can set and read by a name. It is not kept from step to step.
func (b *Builder) namedScratch(name string) []float32 {
	b.arrays[name] = b.newScratch()
	return b.arrays[name]
}

// newScratch returns an array that is laid out like the weights, with room for what products read beyond them.
func (b *Builder) newScratch() []float32 {
	const overreadRows = 8 // a product that transposes a layer reads up to this far past its end
	slack := vec.Width()
	for _, layer := range b.optimizer.layers {
		if layer.Inputs > 0 {
			slack = max(slack, overreadRows*layer.shape.RowStep)
		}
	}
	return vec.New(b.optimizer.size + slack)[:b.optimizer.size]
}

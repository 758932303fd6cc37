package optim

import (
	"slices"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

// A coefficient is a []float32 with one number for each lane, worked out in float64 and then rounded.
// Lanes past the last config repeat it.

func (o *Optimizer) newCoefficient() []float32 { return vec.New(vec.Lanes(len(o.lanes))) }

func (o *Optimizer) fixed(value func(param.Values) float64) []float32 {
	c := o.newCoefficient()
	for i := range c {
		c[i] = float32(value(o.lanes[min(i, len(o.lanes)-1)]))
	}
	return c
}

func (o *Optimizer) constant(x float64) []float32 {
	return o.fixed(func(param.Values) float64 { return x })
}

func (o *Optimizer) param(name string) []float32 {
	return o.fixed(func(p param.Values) float64 { return p.Float(name) })
}

// memory returns the two weights of a running mean: the parameter, and one minus it.
func (o *Optimizer) memory(name string) (old, fresh []float32) {
	return o.param(name), o.fixed(func(p param.Values) float64 { return 1 - p.Float(name) })
}

// eps returns the terms that go inside and outside the root. In each lane one of them is zero.
func (o *Optimizer) eps() (inside, outside []float32) {
	placed := func(isInside bool) []float32 {
		return o.fixed(func(p param.Values) float64 {
			if p.Bool("eps_inside") != isInside {
				return 0
			}
			return p.Float("eps")
		})
	}
	return placed(true), placed(false)
}

func (o *Optimizer) uses(name string) bool {
	return slices.ContainsFunc(o.lanes, func(p param.Values) bool { return p.Float(name) != 0 })
}

// A sequence gives a value for update 1, 2, 3 and so on. It is called once for each, in order.
type sequence func(t int) float64

// shared returns values that follow a sequence, one for each group of lanes that agree in the named
// parameters, and each lane's group. A grid has few groups, so a step costs few evaluations.
func (o *Optimizer) shared(start func(param.Values) sequence, names ...string) (values []float64, groupOf []int) {
	var sequences []sequence
	groups := map[[4]any]int{}
	for i := range vec.Lanes(len(o.lanes)) {
		p := o.lanes[min(i, len(o.lanes)-1)]
		var key [4]any
		for j, name := range names {
			key[j] = p[name]
		}
		if _, ok := groups[key]; !ok {
			groups[key] = len(sequences)
			sequences = append(sequences, start(p))
		}
		groupOf = append(groupOf, groups[key])
	}
	values = make([]float64, len(sequences))
	o.ticks = append(o.ticks, func(t int) {
		for group, next := range sequences {
			values[group] = next(t)
		}
	})
	return values, groupOf
}

// varying returns a coefficient that follows a sequence, which depends only on the named parameters.
func (o *Optimizer) varying(start func(param.Values) sequence, names ...string) []float32 {
	values, groupOf := o.shared(start, names...)
	c, rounded := o.newCoefficient(), make([]float32, len(values))
	o.ticks = append(o.ticks, func(int) {
		changed := false
		for group, value := range values {
			changed = changed || rounded[group] != float32(value)
			rounded[group] = float32(value)
		}
		if changed {
			for lane, group := range groupOf {
				c[lane] = rounded[group]
			}
		}
	})
	return c
}

// descentTimes returns the coefficient −lr·c.
func (o *Optimizer) descentTimes(c []float32) []float32 {
	product := o.newCoefficient()
	o.ticks = append(o.ticks, func(int) { vec.Mul(product, o.descent, c) })
	return product
}

// unbias returns the coefficient 1/(1 − beta^t), which makes up for a running mean's start at zero.
func (o *Optimizer) unbias(beta string) []float32 {
	return o.varying(func(p param.Values) sequence {
		power := powers(p.Float(beta))
		return func(int) float64 { return 1 / (1 - power()) }
	}, beta)
}

// powers returns a function that gives x, x², x³ and so on, and 0 before they become denormal.
func powers(x float64) func() float64 {
	power := 1.0
	return func() float64 {
		if power *= x; power < 1e-200 {
			power = 0
		}
		return power
	}
}

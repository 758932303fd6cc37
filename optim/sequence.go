package optim

import (
	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

// A sequence gives a value for step 1, 2, 3 and so on. It is called once for each, in order.
type sequence func(t int) float64

// laneSequences follows one sequence for each group of lanes that agree in the parameters that it depends on.
// A grid has few groups, so a step costs far fewer evaluations than with Builder.Varying.
type laneSequences struct {
	values  []float64 // at the current step, by group
	groupOf []int     // by lane
}

func (s laneSequences) at(lane int) float64 { return s.values[s.groupOf[lane]] }

// maxDependencies is the most parameters that a sequence can depend on.
const maxDependencies = 4

// follow starts the sequences, which depend only on the named parameters, and advances them before each step.
func (b *Builder) follow(start func(param.Values) sequence, dependencies ...string) laneSequences {
	var sequences []sequence
	groups := map[[maxDependencies]any]int{}
	groupOf := make([]int, b.lanes)
	for lane := range groupOf {
		config := b.config(lane)
		var key [maxDependencies]any
		for i, name := range dependencies {
			key[i] = config[name]
		}
		if _, ok := groups[key]; !ok {
			groups[key] = len(sequences)
			sequences = append(sequences, start(config))
		}
		groupOf[lane] = groups[key]
	}
	values := make([]float64, len(sequences))
	b.beforeStep(func(t int) {
		for group, next := range sequences {
			values[group] = next(t)
		}
	})
	return laneSequences{values: values, groupOf: groupOf}
}

// fromSequence returns a coefficient that follows a sequence, which depends only on the named parameters.
func (b *Builder) fromSequence(start func(param.Values) sequence, dependencies ...string) Coefficient {
	sequences := b.follow(start, dependencies...)
	c := vec.New(b.lanes)
	rounded := make([]float32, len(sequences.values))
	b.beforeStep(func(int) {
		// Most sequences soon stop changing in float32, and then the lanes need no writing.
		changed := false
		for group, value := range sequences.values {
			changed = changed || rounded[group] != float32(value)
			rounded[group] = float32(value)
		}
		if changed {
			for lane, group := range sequences.groupOf {
				c[lane] = rounded[group]
			}
		}
	})
	return c
}

// shifted returns the start of a sequence that is some steps ahead of another.
func shifted(start func(param.Values) sequence, steps int) func(param.Values) sequence {
	if steps == 0 {
		return start
	}
	return func(config param.Values) sequence {
		next := start(config)
		for t := 1; t <= steps; t++ {
			next(t)
		}
		return func(t int) float64 { return next(t + steps) }
	}
}

// biasCorrection returns 1/(1 − beta^t), which makes up for a moving average's start at zero.
func (b *Builder) biasCorrection(beta string) Coefficient {
	start := func(config param.Values) sequence {
		nextPower := powers(config.Float(beta))
		return func(int) float64 { return 1 / (1 - nextPower()) }
	}
	return b.fromSequence(start, beta)
}

// negligible is where shrinking products stop, well before they become denormal and slow.
const negligible = 1e-200

// powers returns a function that gives x, x², x³ and so on, and 0 once they are negligible.
func powers(x float64) func() float64 {
	power := 1.0
	return func() float64 {
		power *= x
		if power < negligible {
			power = 0
		}
		return power
	}
}

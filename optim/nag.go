package optim

import "github.com/sweep/sweep/internal/maths/vec"

// nag (Nesterov, 1983) takes its gradient at the look-ahead point, and stores that point as w.
//
//	v = momentum·v − lr·g
//	w += momentum·v − lr·g
var nag = rule{
	name: "nag", help: "Nesterov's accelerated gradient",
	params: momentum.params,
	build: func(o *Optimizer) update {
		o.keep(1)
		momentum, one := o.param("momentum"), o.constant(1)
		return func(w, g []float32, state [][]float32) {
			v := state[0]
			vec.Mix(v, momentum, v, o.descent, g)
			vec.Mix(g, momentum, v, o.descent, g)
			vec.AddScaled(w, one, g)
		}
	},
}

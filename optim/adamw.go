package optim

import "github.com/sweep/sweep/internal/maths/vec"

// adamw (Loshchilov and Hutter, 2019):
//
//	w -= lr·weight_decay·w, then adam
var adamw = rule{
	name: "adamw", help: "adam with decoupled weight decay",
	params: adam.params, ownDecay: true,
	build: func(o *Optimizer) update {
		shrink, adam := o.descentTimes(o.param("weight_decay")), adamWithDecay(o, o.constant(0))
		return func(w, g []float32, state [][]float32) {
			vec.AddScaled(w, shrink, w)
			adam(w, g, state)
		}
	},
}

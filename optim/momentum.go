package optim

import (
	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

// momentum (Polyak, 1964) keeps the rate inside the velocity. That equals PyTorch's form only at a constant rate.
//
//	v = momentum·v − lr·g
//	w += v
var momentum = rule{
	name: "momentum", help: "heavy-ball momentum",
	params: []param.Def{rateParam(0.01), memoryParam("momentum", "the velocity", 0.9)},
	build: func(o *Optimizer) update {
		o.keep(1)
		momentum, one := o.param("momentum"), o.constant(1)
		return func(w, g []float32, state [][]float32) {
			v := state[0]
			vec.Mix(v, momentum, v, o.descent, g)
			vec.AddScaled(w, one, v)
		}
	},
}

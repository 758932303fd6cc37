package optim

import (
	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

// sgd:
//
//	w -= lr·g
var sgd = rule{
	name: "sgd", help: "plain gradient descent",
	params:   []param.Def{rateParam(0.01)},
	ownDecay: true,
	build: func(o *Optimizer) update {
		decay := o.param("weight_decay")
		return func(w, g []float32, _ [][]float32) {
			vec.DecayAddScaled(w, o.descent, g, decay)
		}
	},
}

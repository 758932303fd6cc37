package optim

import (
	"github.com/sweep/sweep/internal/vec"
	"github.com/sweep/sweep/param"
)

// sgd:
//
//	w -= lr·g
var sgd = rule{
	name: "sgd", help: "plain gradient descent",
	params: []param.Def{rateParam(0.01)},
	build: func(o *Optimizer) update {
		return func(w, g []float32, _ [][]float32) {
			vec.AddScaled(w, o.descent, g)
		}
	},
}

package optim

import (
	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

// adagrad (Duchi, Hazan and Singer, 2011):
//
//	s += g²
//	w -= lr·g / root(s)
var adagrad = rule{
	name: "adagrad", help: "divides by the root of all squared gradients",
	params: []param.Def{rateParam(0.01), epsParam(1e-7), epsInsideParam},
	build: func(o *Optimizer) update {
		one := o.constant(1)
		return overRootOfSquares(o, one, one)
	},
}

func overRootOfSquares(o *Optimizer, old, fresh []float32) update {
	o.keep(1)
	inside, outside := o.eps()
	one := o.constant(1)
	return func(w, g []float32, state [][]float32) {
		s := state[0]
		vec.MixSquare(s, old, fresh, g)
		vec.AddOverRoot(w, o.descent, g, one, s, inside, outside)
	}
}

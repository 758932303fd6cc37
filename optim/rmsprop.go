package optim

import "github.com/sweep/sweep/param"

// rmsprop (Tieleman and Hinton, 2012) is adagrad with a running mean for the sum:
//
//	s = rho·s + (1−rho)·g²
//	w -= lr·g / root(s)
var rmsprop = rule{
	name: "rmsprop", help: "divides by the root of recent squared gradients",
	params: []param.Def{rateParam(0.001), memoryParam("rho", "the mean square", 0.9), epsParam(1e-7), epsInsideParam},
	build: func(o *Optimizer) update {
		old, fresh := o.memory("rho")
		return overRootOfSquares(o, old, fresh)
	},
}

package optim

import (
	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

// adadelta (Zeiler, 2012) needs no rate; lr only scales its step.
//
//	s = rho·s + (1−rho)·g²
//	u = g·sqrt(d + eps)/sqrt(s + eps)
//	d = rho·d + (1−rho)·u²
//	w -= lr·u
var adadelta = rule{
	name: "adadelta", help: "scales by the size of recent steps",
	params: []param.Def{rateParam(1), memoryParam("rho", "the mean square", 0.9), epsParam(1e-6)},
	build: func(o *Optimizer) update {
		o.keep(2)
		old, fresh := o.memory("rho")
		eps := o.param("eps")
		return func(w, g []float32, state [][]float32) {
			s, d := state[0], state[1]
			vec.MixSquare(s, old, fresh, g)
			vec.MulRootRatio(g, d, s, eps)
			vec.MixSquare(d, old, fresh, g)
			vec.AddScaled(w, o.descent, g)
		}
	},
}

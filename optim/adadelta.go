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
var adadelta = Rule{
	Name:   "adadelta",
	Help:   "scales by the size of recent steps",
	Params: []param.Def{rateParam(1), averageParam("rho", "the mean square", 0.9), epsParam(1e-6)},
	Build: func(b *Builder) Update {
		squares := b.State()
		deltas := b.State()
		old, fresh := b.averageWeights("rho")
		eps := b.Param("eps")
		return func(c Chunk) {
			s := c.Of(squares)
			d := c.Of(deltas)
			vec.MixSquare(s, old, fresh, c.Gradient)
			u := c.Gradient
			vec.MulRootRatio(u, d, s, eps)
			vec.MixSquare(d, old, fresh, u)
			vec.AddScaled(c.Weights, b.descent, u)
		}
	},
}

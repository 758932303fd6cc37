package optim

import (
	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

// adagrad (Duchi, Hazan and Singer, 2011):
//
//	s += g²
//	w -= lr·g / root(s)
var adagrad = Rule{
	Name:   "adagrad",
	Help:   "divides by the root of all squared gradients",
	Params: []param.Def{rateParam(0.01), epsParam(1e-7), epsInsideParam},
	Build: func(b *Builder) Update {
		one := b.constant(1)
		return overRootOfSquares(b, one, one)
	},
}

// overRootOfSquares is adagrad with s = old·s + fresh·g².
func overRootOfSquares(b *Builder, old, fresh Coefficient) Update {
	squares := b.State()
	inside, outside := b.eps()
	one := b.constant(1)
	return func(c Chunk) {
		s := c.Of(squares)
		vec.MixSquare(s, old, fresh, c.Gradient)
		vec.AddOverRoot(c.Weights, b.descent, c.Gradient, one, s, inside, outside)
	}
}

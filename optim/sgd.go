package optim

import (
	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

// sgd:
//
//	w -= lr·g
var sgd = Rule{
	Name:     "sgd",
	Help:     "plain gradient descent",
	Params:   []param.Def{rateParam(0.01)},
	OwnDecay: true,
	Build: func(b *Builder) Update {
		decay := b.Param("weight_decay")
		return func(c Chunk) {
			vec.DecayAddScaled(c.Weights, b.descent, c.Gradient, decay)
		}
	},
}

package optim

import (
	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

// momentum (Polyak, 1964) keeps the rate inside the velocity. That equals PyTorch's form only at a constant rate.
//
//	v = momentum·v − lr·g
//	w += v
var momentum = Rule{
	Name:   "momentum",
	Help:   "heavy-ball momentum",
	Params: []param.Def{rateParam(0.01), averageParam("momentum", "the velocity", 0.9)},
	Build: func(b *Builder) Update {
		velocity := b.State()
		momentum := b.Param("momentum")
		one := b.constant(1)
		return func(c Chunk) {
			v := c.Of(velocity)
			vec.Mix(v, momentum, v, b.descent, c.Gradient)
			vec.AddScaled(c.Weights, one, v)
		}
	},
}

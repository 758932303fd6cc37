package optim

import "github.com/sweep/sweep/internal/maths/vec"

// adamw (Loshchilov and Hutter, 2019):
//
//	w -= lr·weight_decay·w, then adam
var adamw = Rule{
	Name:     "adamw",
	Help:     "adam with decoupled weight decay",
	Params:   adam.Params,
	OwnDecay: true,
	Build: func(b *Builder) Update {
		shrink := b.product(b.descent, b.Param("weight_decay"))
		plainAdam := adamWithDecay(b, b.constant(0))
		return func(c Chunk) {
			vec.AddScaled(c.Weights, shrink, c.Weights)
			plainAdam(c)
		}
	},
}

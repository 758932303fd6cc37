package optim

import "github.com/sweep/sweep/internal/maths/vec"

// nag (Nesterov, 1983) takes its gradient at the look-ahead point, and stores that point as w.
//
//	v = momentum·v − lr·g
//	w += momentum·v − lr·g
var nag = Rule{
	Name:   "nag",
	Help:   "Nesterov's accelerated gradient",
	Params: momentum.Params,
	Build: func(b *Builder) Update {
		velocity := b.State()
		momentum := b.Param("momentum")
		one := b.constant(1)
		return func(c Chunk) {
			v := c.Of(velocity)
			vec.Mix(v, momentum, v, b.descent, c.Gradient)
			u := c.Gradient
			vec.Mix(u, momentum, v, b.descent, c.Gradient)
			vec.AddScaled(c.Weights, one, u)
		}
	},
}

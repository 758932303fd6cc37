package optim

import (
	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

// lion (Chen et al., 2023):
//
//	w -= lr·(sign(beta1·m + (1−beta1)·g) + weight_decay·w)
//	m = beta2·m + (1−beta2)·g
var lion = Rule{
	Name: "lion",
	Help: "steps by the sign of momentum",
	Params: []param.Def{
		rateParam(1e-4),
		averageParam("beta1", "the mean gradient", 0.9),
		averageParam("beta2", "the mean gradient", 0.99),
	},
	OwnDecay: true,
	Build: func(b *Builder) Update {
		means := b.State()
		old1, fresh1 := b.averageWeights("beta1")
		old2, fresh2 := b.averageWeights("beta2")
		decay := b.Param("weight_decay")
		scratch := vec.New(min(b.optimizer.size, b.optimizer.chunkSize))
		return func(c Chunk) {
			m := c.Of(means)
			u := scratch[:len(m)]
			vec.Mix(u, old1, m, fresh1, c.Gradient)
			vec.Sign(u)
			vec.AddScaled(u, decay, c.Weights)
			vec.AddScaled(c.Weights, b.descent, u)
			vec.Mix(m, old2, m, fresh2, c.Gradient)
		}
	},
}

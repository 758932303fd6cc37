package optim

import (
	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

// lion (Chen et al., 2023):
//
//	w -= lr·(sign(beta1·m + (1−beta1)·g) + weight_decay·w)
//	m = beta2·m + (1−beta2)·g
var lion = rule{
	name: "lion", help: "steps by the sign of momentum",
	params:   []param.Def{rateParam(1e-4), memoryParam("beta1", "the mean gradient", 0.9), memoryParam("beta2", "the mean gradient", 0.99)},
	ownDecay: true,
	build: func(o *Optimizer) update {
		o.keep(1)
		old1, fresh1 := o.memory("beta1")
		old2, fresh2 := o.memory("beta2")
		decay, scratch := o.param("weight_decay"), vec.New(min(o.size, o.chunk))
		return func(w, g []float32, state [][]float32) {
			m, u := state[0], scratch[:len(w)]
			vec.Mix(u, old1, m, fresh1, g)
			vec.Sign(u)
			vec.AddScaled(u, decay, w)
			vec.AddScaled(w, o.descent, u)
			vec.Mix(m, old2, m, fresh2, g)
		}
	},
}

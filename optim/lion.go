package optim

import "github.com/sweep/sweep/param"

// lion (Chen et al., 2023) moves every weight by the same distance.
var lion = Rule{
	Name:     "lion",
	Help:     "steps by the sign of momentum",
	Params:   []param.Def{rateParam(1e-4), beta1Param, averageParam("beta2", "the mean gradient", 0.99)},
	OwnDecay: true,
	Build: equations(`
		w -= lr * (sign(beta1*m + (1-beta1)*g) + weight_decay*w)
		m = beta2*m + (1-beta2)*g
	`),
}

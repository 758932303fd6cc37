package optim

import "github.com/sweep/sweep/param"

// momentum (Polyak, 1964) keeps the rate inside the velocity. That equals PyTorch's form only at a constant rate.
var momentum = Rule{
	Name:   "momentum",
	Help:   "heavy-ball momentum",
	Params: []param.Def{rateParam(0.01), averageParam("momentum", "the velocity", 0.9)},
	Build: equations(`
		v = momentum*v - lr*g
		w += v
	`),
}

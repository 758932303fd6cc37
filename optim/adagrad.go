package optim

import "github.com/sweep/sweep/param"

// adagrad (Duchi, Hazan and Singer, 2011) slows each weight by all the gradients that it has had.
var adagrad = Rule{
	Name:   "adagrad",
	Help:   "divides by the root of all squared gradients",
	Params: []param.Def{rateParam(0.01), epsParam(1e-7), epsInsideParam},
	Build: equations(`
		s += g*g
		w -= lr * (g/root(s))
	`),
}

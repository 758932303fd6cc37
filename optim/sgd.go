package optim

import "github.com/sweep/sweep/param"

// sgd is the method of Cauchy (1847), and of Robbins and Monro (1951) on batches.
var sgd = Rule{
	Name:     "sgd",
	Help:     "plain gradient descent",
	Params:   []param.Def{rateParam(0.01)},
	OwnDecay: true,
	Build: equations(`
		g += weight_decay*w
		w -= lr*g
	`),
}

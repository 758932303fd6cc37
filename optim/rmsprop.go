package optim

import "github.com/sweep/sweep/param"

// rmsprop (Tieleman and Hinton, 2012) is adagrad with a running mean for the sum.
var rmsprop = Rule{
	Name:   "rmsprop",
	Help:   "divides by the root of recent squared gradients",
	Params: []param.Def{rateParam(0.001), averageParam("rho", "the mean square", 0.9), epsParam(1e-7), epsInsideParam},
	Build: equations(`
		s = rho*s + (1-rho)*g*g
		w -= lr * (g/root(s))
	`),
}

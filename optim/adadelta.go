package optim

import "github.com/sweep/sweep/param"

// adadelta (Zeiler, 2012) needs no rate; lr only scales its step.
var adadelta = Rule{
	Name:   "adadelta",
	Help:   "scales by the size of recent steps",
	Params: []param.Def{rateParam(1), averageParam("rho", "the mean square", 0.9), epsParam(1e-6)},
	Build: equations(`
		s = rho*s + (1-rho)*g*g
		u = g * sqrt((d+eps)/(s+eps))
		d = rho*d + (1-rho)*u*u
		w -= lr*u
	`),
}

package optim

import "github.com/sweep/sweep/param"

// adam (Kingma and Ba, 2015) adds weight decay to the gradient, as PyTorch does.
var adam = Rule{
	Name:     "adam",
	Help:     "momentum over the root of recent squared gradients",
	Params:   append([]param.Def{epsInsideParam}, momentParams...),
	OwnDecay: true,
	Build:    equations(`g += weight_decay*w` + moments + adamStep),
}

const moments = `
	m = beta1*m + (1-beta1)*g
	s = beta2*s + (1-beta2)*g*g
`

const adamStep = `w -= lr*unbias(beta1) * (m/root(unbias(beta2)*s))`

var momentParams = []param.Def{rateParam(0.001), beta1Param, beta2Param, epsParam(1e-8)}

package optim

import (
	"math"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

// nadam (Dozat, 2016), with PyTorch's momentum schedule μ(t) and its product P = μ(1)···μ(t):
//
//	u = μ(t+1)·m/(1 − P·μ(t+1)) + (1−μ(t))·g/(1−P)
//	w -= lr·u / (sqrt(s/(1−beta2^t)) + eps)
var nadam = rule{
	name: "nadam", help: "adam with Nesterov's look-ahead",
	params: momentParams,
	build: func(o *Optimizer) update {
		o.keep(2)
		ofMean := nadamWeight(o, func(_, next, product float64) float64 { return next / (1 - product*next) })
		ofGradient := nadamWeight(o, func(mu, _, product float64) float64 { return (1 - mu) / (1 - product) })
		track, unbias := moments(o), o.unbias("beta2")
		inside, outside := o.eps()
		return func(w, g []float32, state [][]float32) {
			m, s := state[0], state[1]
			track(m, s, g)
			vec.Mix(g, ofMean, m, ofGradient, g)
			vec.AddOverRoot(w, o.descent, g, unbias, s, inside, outside)
		}
	},
}

func nadamWeight(o *Optimizer, weight func(mu, next, product float64) float64) []float32 {
	return o.varying(func(p param.Values) sequence {
		beta, fade := p.Float("beta1"), powers(math.Pow(0.96, 0.004))
		next, product := beta*(1-fade()/2), 1.0
		return func(int) float64 {
			mu := next
			next, product = beta*(1-fade()/2), max(product*mu, 1e-200)
			return weight(mu, next, product)
		}
	}, "beta1")
}

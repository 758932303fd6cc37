package optim

import (
	"math"

	"github.com/sweep/sweep/param"
)

// nadam (Dozat, 2016) has PyTorch's momentum schedule μ(t), and its product P = μ(1)···μ(t).
var nadam = Rule{
	Name:   "nadam",
	Help:   "adam with Nesterov's look-ahead",
	Params: momentParams,
	Build: func(b *Builder) Update {
		ofMean := nadamCoefficient(b, func(_, nextMu, product float64) float64 {
			return nextMu / (1 - float64(product*nextMu)) // the conversion keeps Go from fusing on arm64
		})
		ofGradient := nadamCoefficient(b, func(mu, _, product float64) float64 { return (1 - mu) / (1 - product) })
		return b.Equations(moments+`
			u = ofMean*m + ofGradient*g
			w -= lr * (u/(sqrt(unbias(beta2)*s) + eps))
		`, Terms{"ofMean": ofMean, "ofGradient": ofGradient})
	},
}

// nadamCoefficient returns a function of μ(t), μ(t+1) and P, where μ(t) = beta1·(1 − 0.96^(0.004·t)/2).
func nadamCoefficient(b *Builder, value func(mu, nextMu, product float64) float64) Coefficient {
	const base, momentumDecay = 0.96, 0.004
	start := func(config param.Values) sequence {
		beta1 := config.Float("beta1")
		nextPower := powers(math.Pow(base, momentumDecay))
		nextMu := beta1 * (1 - nextPower()/2)
		product := 1.0
		return func(int) float64 {
			mu := nextMu
			nextMu = beta1 * (1 - nextPower()/2)
			product = max(product*mu, negligible)
			return value(mu, nextMu, product)
		}
	}
	return b.fromSequence(start, "beta1")
}

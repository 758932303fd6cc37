package optim

import (
	"math"

	"github.com/sweep/sweep/param"
)

// radam (Liu et al., 2020) is plain momentum until s has seen enough gradients, which is when r > 5:
//
//	R = 2/(1−beta2) − 1
//	r = R − 2t·beta2^t/(1−beta2^t)
//	rectifier = sqrt((r−4)(r−2)R / ((R−4)(R−2)r))·sqrt(1−beta2^t)
//
// Until then, the rectifier and the divisor are 1.
var radam = Rule{
	Name:   "radam",
	Help:   "adam that warms itself up",
	Params: momentParams,
	Build: func(b *Builder) Update {
		return b.Equations(moments+`w -= lr*rectifier*unbias(beta1) * (m/(sqrt(ofSquares*s) + floor))`, Terms{
			"rectifier": radamCoefficient(b, 1, func(rectifier, _ float64) float64 { return rectifier }),
			"ofSquares": radamCoefficient(b, 0, func(_, _ float64) float64 { return 1 }),
			"floor":     radamCoefficient(b, 1, func(_, eps float64) float64 { return eps }),
		})
	},
}

// radamCoefficient returns early while r ≤ 5, and after that a function of eps and of the rectifier.
func radamCoefficient(b *Builder, early float64, later func(rectifier, eps float64) float64) Coefficient {
	start := func(config param.Values) sequence {
		eps := config.Float("eps")
		beta2 := config.Float("beta2")
		limit := 2/(1-beta2) - 1
		nextPower := powers(beta2)
		return func(t int) float64 {
			power := nextPower()
			r := limit - 2*float64(t)*power/(1-power)
			if r <= 5 {
				return early
			}
			ratio := (r - 4) * (r - 2) * limit / ((limit - 4) * (limit - 2) * r)
			return later(math.Sqrt(ratio*(1-power)), eps)
		}
	}
	return b.fromSequence(start, "beta2", "eps")
}

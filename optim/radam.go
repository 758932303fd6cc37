package optim

import (
	"math"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

// radam (Liu et al., 2020) is plain momentum until s has seen enough gradients, which is when r > 5:
//
//	R = 2/(1−beta2) − 1
//	r = R − 2t·beta2^t/(1−beta2^t)
//	u = m/(1−beta1^t)
//	if r > 5: u *= sqrt((r−4)(r−2)R / ((R−4)(R−2)r))·sqrt(1−beta2^t) / (sqrt(s) + eps)
//	w -= lr·u
var radam = rule{
	name: "radam", help: "adam that warms itself up",
	params: momentParams,
	build: func(o *Optimizer) update {
		o.keep(2)
		// Early on the divisor is sqrt(0·s) + 1.
		ofSquares := rectified(o, 0, func(_, _ float64) float64 { return 1 })
		outside := rectified(o, 1, func(_, eps float64) float64 { return eps })
		descent := o.descentTimes(rectified(o, 1, func(factor, _ float64) float64 { return factor }))
		track, unbias, zero := moments(o), o.unbias("beta1"), o.constant(0)
		o.ticks = append(o.ticks, func(int) { vec.Mul(descent, descent, unbias) })
		return func(w, g []float32, state [][]float32) {
			m, s := state[0], state[1]
			track(m, s, g)
			vec.AddOverRoot(w, descent, m, ofSquares, s, zero, outside)
		}
	},
}

// rectified returns a coefficient that is `early` while r ≤ 5.
func rectified(o *Optimizer, early float64, later func(factor, eps float64) float64) []float32 {
	return o.varying(func(p param.Values) sequence {
		eps, limit, nextPower := p.Float("eps"), 2/(1-p.Float("beta2"))-1, powers(p.Float("beta2"))
		return func(t int) float64 {
			power := nextPower()
			r := limit - 2*float64(t)*power/(1-power)
			if r <= 5 {
				return early
			}
			return later(math.Sqrt((r-4)*(r-2)*limit/((limit-4)*(limit-2)*r)*(1-power)), eps)
		}
	}, "beta2", "eps")
}

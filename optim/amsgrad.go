package optim

import "github.com/sweep/sweep/internal/maths/vec"

// amsgrad (Reddi, Kale and Kumar, 2018) is adam with the largest s so far under the root.
var amsgrad = rule{
	name: "amsgrad", help: "adam whose divisor never shrinks",
	params: adam.params,
	build: func(o *Optimizer) update {
		o.keep(3)
		track, descent, unbias := moments(o), o.descentTimes(o.unbias("beta1")), o.unbias("beta2")
		inside, outside := o.eps()
		return func(w, g []float32, state [][]float32) {
			m, s, top := state[0], state[1], state[2]
			track(m, s, g)
			vec.Max(top, s)
			vec.AddOverRoot(w, descent, m, unbias, top, inside, outside)
		}
	},
}

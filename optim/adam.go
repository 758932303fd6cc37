package optim

import (
	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

// adam (Kingma and Ba, 2015):
//
//	m = beta1·m + (1−beta1)·g
//	s = beta2·s + (1−beta2)·g²
//	w -= lr·(m/(1−beta1^t)) / root(s/(1−beta2^t))
var adam = rule{
	name: "adam", help: "momentum over the root of recent squared gradients",
	params:   append([]param.Def{epsInsideParam}, momentParams...),
	ownDecay: true,
	build:    func(o *Optimizer) update { return adamWithDecay(o, o.param("weight_decay")) },
}

func adamWithDecay(o *Optimizer, decay []float32) update {
	o.keep(2)
	old1, fresh1 := o.memory("beta1")
	old2, fresh2 := o.memory("beta2")
	descent, unbias := o.descentTimes(o.unbias("beta1")), o.unbias("beta2")
	inside, outside := o.eps()
	return func(w, g []float32, state [][]float32) {
		m, s := state[0], state[1]
		vec.DecayMixAddOverRoot(w, g, m, s, decay, old1, fresh1, old2, fresh2, descent, unbias, inside, outside)
	}
}

var momentParams = []param.Def{
	rateParam(0.001), memoryParam("beta1", "the mean gradient", 0.9), memoryParam("beta2", "the mean square", 0.999), epsParam(1e-8),
}

// moments is the first two lines of adam, for the rules that go on differently.
func moments(o *Optimizer) func(m, s, g []float32) {
	old1, fresh1 := o.memory("beta1")
	old2, fresh2 := o.memory("beta2")
	return func(m, s, g []float32) {
		vec.Mix(m, old1, m, fresh1, g)
		vec.MixSquare(s, old2, fresh2, g)
	}
}

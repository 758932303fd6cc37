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
var adam = Rule{
	Name:     "adam",
	Help:     "momentum over the root of recent squared gradients",
	Params:   append([]param.Def{epsInsideParam}, momentParams...),
	OwnDecay: true,
	Build:    func(b *Builder) Update { return adamWithDecay(b, b.Param("weight_decay")) },
}

var momentParams = []param.Def{
	rateParam(0.001),
	averageParam("beta1", "the mean gradient", 0.9),
	averageParam("beta2", "the mean square", 0.999),
	epsParam(1e-8),
}

// adamWithDecay is adam on the gradient g + decay·w.
func adamWithDecay(b *Builder, decay Coefficient) Update {
	means := b.State()
	squares := b.State()
	old1, fresh1 := b.averageWeights("beta1")
	old2, fresh2 := b.averageWeights("beta2")
	descent := b.product(b.descent, b.biasCorrection("beta1"))
	correction2 := b.biasCorrection("beta2")
	inside, outside := b.eps()
	return func(c Chunk) {
		vec.DecayMixAddOverRoot(c.Weights, c.Gradient, c.Of(means), c.Of(squares),
			decay, old1, fresh1, old2, fresh2, descent, correction2, inside, outside)
	}
}

// moments is the first two lines of adam, for the rules that go on differently. Its result updates m and s.
func moments(b *Builder) func(Chunk) (m, s []float32) {
	means := b.State()
	squares := b.State()
	old1, fresh1 := b.averageWeights("beta1")
	old2, fresh2 := b.averageWeights("beta2")
	return func(c Chunk) (m, s []float32) {
		m = c.Of(means)
		s = c.Of(squares)
		vec.Mix(m, old1, m, fresh1, c.Gradient)
		vec.MixSquare(s, old2, fresh2, c.Gradient)
		return m, s
	}
}

package optim

import "github.com/sweep/sweep/internal/maths/vec"

// amsgrad (Reddi, Kale and Kumar, 2018) is adam with the largest s so far under the root.
var amsgrad = Rule{
	Name:   "amsgrad",
	Help:   "adam whose divisor never shrinks",
	Params: adam.Params,
	Build: func(b *Builder) Update {
		updateMoments := moments(b)
		largestSquares := b.State()
		descent := b.product(b.descent, b.biasCorrection("beta1"))
		correction2 := b.biasCorrection("beta2")
		inside, outside := b.eps()
		return func(c Chunk) {
			m, s := updateMoments(c)
			largest := c.Of(largestSquares)
			vec.Max(largest, s)
			vec.AddOverRoot(c.Weights, descent, m, correction2, largest, inside, outside)
		}
	},
}

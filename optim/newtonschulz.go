package optim

import (
	"math"

	"github.com/sweep/sweep/internal/maths/vec"
)

// Each step of the Newton-Schulz iteration is X = (a + b·A + c·A²)·X, where A = X·Xᵀ.
const (
	newtonSchulzA     = 3.4445
	newtonSchulzB     = -4.7750
	newtonSchulzC     = 2.0315
	newtonSchulzSteps = 5 // odd, so that the result lands in the other matrix
)

// newtonSchulzScale is the factor by which the iteration's input and its result are larger than X. It turns c into 1.
// With the square completed, a step is then three products and two additions to a diagonal: X = ((A + h)² + k)·X.
var newtonSchulzScale = math.Sqrt(math.Sqrt(newtonSchulzC))

// newtonSchulz returns a function that sets dst to src with its singular values moved towards 1. It overwrites src.
func newtonSchulz(dst, src vec.Matrix) func() {
	h := newtonSchulzB / (2 * math.Sqrt(newtonSchulzC))
	k := newtonSchulzA - float64(h*h) // the conversion keeps Go from fusing on arm64

	side := min(src.Rows, src.Cols)
	gram := vec.NewMatrix(side, side, src.Lanes)
	factor := vec.NewMatrix(side, side, src.Lanes)
	square := vec.NewProduct(factor, gram, gram)
	var findGram, applyFactor [2]*vec.Product // from src, and from dst
	for i, pair := range [2][2]vec.Matrix{{src, dst}, {dst, src}} {
		x := pair[0]
		next := pair[1]
		if x.Cols == side { // Xᵀ·X is the smaller, and multiplies from the right
			findGram[i] = vec.NewProduct(gram, x.T(), x)
			applyFactor[i] = vec.NewProduct(next, x, factor)
		} else {
			findGram[i] = vec.NewProduct(gram, x, x.T())
			applyFactor[i] = vec.NewProduct(next, factor, x)
		}
	}
	return func() {
		for step := range newtonSchulzSteps {
			findGram[step%2].Run()
			addToDiagonal(&gram, float32(h))
			square.Run()
			addToDiagonal(&factor, float32(k))
			applyFactor[step%2].Run()
		}
	}
}

func addToDiagonal(m *vec.Matrix, x float32) {
	step := m.RowStep + m.ColStep
	for i := range m.Rows {
		if m.Lanes == 1 {
			m.Data[i*step] += x
		} else {
			vec.Shift(m.Data[i*step:][:m.Lanes], x)
		}
	}
}

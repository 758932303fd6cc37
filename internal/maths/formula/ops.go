package formula

import (
	"math"

	"github.com/sweep/sweep/internal/maths/vec"
)

// MaxArgs is the most arguments that an operation takes.
const MaxArgs = 3

// Apply sets dst to the results of an operation that neither loads nor stores.
func (op Op) Apply(dst []float32, args *[MaxArgs][]float32) {
	x := args[0]
	y := args[1]
	switch op {
	case Add:
		vec.Add(dst, x, y)
	case Sub:
		vec.Sub(dst, x, y)
	case Mul:
		vec.Mul(dst, x, y)
	case Div:
		vec.Div(dst, x, y)
	case MulAdd:
		vec.MulAdd(dst, x, y, args[2])
	case Max:
		copy(dst, x)
		vec.Max(dst, y)
	case Sqrt:
		vec.Sqrt(dst, x)
	case Abs:
		vec.Abs(dst, x)
	case Sign:
		vec.Sign(dst, x)
	default:
		panic("formula: " + op + " computes nothing")
	}
}

// Of is Apply for single numbers, in float64.
func (op Op) Of(args [MaxArgs]float64) float64 {
	x := args[0]
	y := args[1]
	switch op {
	case Add:
		return x + y
	case Sub:
		return x - y
	case Mul:
		return x * y
	case Div:
		return x / y
	case MulAdd:
		return math.FMA(x, y, args[2])
	case Max:
		return max(x, y)
	case Sqrt:
		return math.Sqrt(x)
	case Abs:
		return math.Abs(x)
	case Sign:
		if x == 0 || math.IsNaN(x) {
			return x
		}
		return math.Copysign(1, x)
	default:
		panic("formula: " + op + " computes nothing")
	}
}

// Package formula runs element-wise formulas that are put together while the program runs.
//
// A formula that package vec has a kernel for takes one pass over its arrays. Any other goes through vec's
// primitives, one operation at a time. The results are the same to the bit.
package formula

import (
	"strconv"
	"strings"

	"github.com/sweep/sweep/internal/maths/vec"
)

// An Op is what one step of a formula does. Its text is what the generator of vec's kernels reads.
type Op string

// The first argument of these numbers an array or a coefficient.
const (
	Load  Op = "load"
	Lanes Op = "lanes" // loads a coefficient
	Store Op = "store" // its second argument is the step whose result it stores
)

// Every argument of these numbers an earlier step.
const (
	Add    Op = "add"
	Sub    Op = "sub"
	Mul    Op = "mul"
	Div    Op = "div"
	MulAdd Op = "muladd" // x·y + z
	Max    Op = "max"
	Sqrt   Op = "sqrt"
	Abs    Op = "abs"
	Sign   Op = "sign"
)

// A Step is one operation.
type Step struct {
	Op   Op
	Args []int
}

// A Formula says what to do to each element. It has at least one array and one store.
type Formula []Step

// String lists the steps, as in "load 0; sqrt 0; store 0 1".
func (f Formula) String() string {
	var text strings.Builder
	for i, step := range f {
		if i > 0 {
			text.WriteString("; ")
		}
		text.WriteString(string(step.Op))
		for _, arg := range step.Args {
			text.WriteByte(' ')
			text.WriteString(strconv.Itoa(arg))
		}
	}
	return text.String()
}

// A Pass applies a formula. The first array sets the length, and the coefficients are as vec describes them.
type Pass func(arrays, coefficients [][]float32)

// Fastest returns the formula's kernel if it has one, and otherwise its Stepwise pass.
func (f Formula) Fastest(lanes int) Pass {
	if kernel := vec.Fused(f.String()); kernel != nil {
		return kernel
	}
	return f.Stepwise(lanes)
}

// tileFloats is small enough that the results of all steps stay near the first-level cache.
const tileFloats = 512

// Stepwise returns a pass that makes one call to a primitive for each step. It is for one goroutine.
func (f Formula) Stepwise(lanes int) Pass {
	tile := max(tileFloats/lanes, 1) * lanes
	results := make([][]float32, len(f))
	for i := range results {
		results[i] = vec.New(tile)
	}
	return func(arrays, coefficients [][]float32) {
		size := len(arrays[0])
		for i, step := range f {
			if step.Op == Lanes {
				vec.Repeat(results[i][:min(tile, size)], coefficients[step.Args[0]])
			}
		}
		for from := 0; from < size; from += tile {
			f.runTile(results, arrays, from, min(from+tile, size))
		}
	}
}

func (f Formula) runTile(results, arrays [][]float32, from, to int) {
	for i, step := range f {
		result := results[i][:to-from]
		switch step.Op {
		case Lanes: // it is the same for every tile
		case Load:
			copy(result, arrays[step.Args[0]][from:to])
		case Store:
			copy(arrays[step.Args[0]][from:to], results[step.Args[1]])
		default:
			var args [MaxArgs][]float32
			for j, arg := range step.Args {
				args[j] = results[arg]
			}
			step.Op.Apply(result, &args)
		}
	}
}

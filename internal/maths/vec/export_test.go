//go:build unix

package vec

import (
	"math"
	"math/rand/v2"
	"slices"
)

// anyBits draws from all floats but NaN, so that many results overflow or underflow.
func anyBits(rng *rand.Rand, n int) []float32 {
	floats := make([]float32, n)
	for i := range floats {
		floats[i] = math.Float32frombits(rng.Uint32())
		if math.IsNaN(float64(floats[i])) {
			floats[i] = 0
		}
	}
	return floats
}

// ordinary draws from -8 to 8, in a way that no architecture rounds.
func ordinary(rng *rand.Rand, n int) []float32 {
	floats := make([]float32, n)
	for i := range floats {
		floats[i] = float32(rng.IntN(1<<24)-1<<23) / (1 << 20)
	}
	return floats
}

// RunEveryKernel gives the kernels and products inputs that do not depend on the kernel set, and records their results.
func RunEveryKernel(record func(name string, floats []float32)) {
	draws := map[string]distribution{"ordinary": ordinary, "quarters": quarters, "extremes": extremes, "any": anyBits}
	for kind, draw := range draws {
		rng := rand.New(rand.NewPCG(11, 11))
		for _, k := range elementwiseKernels {
			for _, n := range awkwardLengths() {
				record(k.name+" of "+kind, k.call(k.inputs(rng, draw, n, 2*line), slices.Clone))
			}
		}
		matrix := func(rows, cols, lanes int) Matrix {
			m := Shape(rows, cols, lanes)
			m.Data = draw(rng, m.Size())
			return m
		}
		for range 20 {
			shape := randomProductShape(rng)
			shape.widenFor(line)
			a := matrix(shape.rows, shape.depth, shape.lanesOfA)
			b := matrix(shape.cols, shape.depth, shape.lanes).T()
			c := matrix(shape.rows, shape.cols, shape.lanes)
			NewProduct(c, a, b).Add()
			record("products of "+kind, c.elements())
		}
	}
}

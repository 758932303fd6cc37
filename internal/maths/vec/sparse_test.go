//go:build unix

package vec

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

// randomSparse returns one matrix in both forms. Some of its rows are short.
func randomSparse(rng *rand.Rand, rows, cols int) (sparse, dense Matrix) {
	entries := 1 + rng.IntN(min(cols, 12))
	sparse = NewMatrix(rows, entries*EntryFloats, 1)
	dense = NewMatrix(rows, cols, 1)
	for i := range rows {
		row := sparse.RowRange(i, 1).Data[:0]
		for col := range cols {
			if len(row) < sparse.Cols && rng.IntN(cols) < entries {
				dense.At(i, col)[0] = float32(rng.NormFloat64())
				row = AppendEntry(row, int32(col), dense.At(i, col)[0])
			}
		}
	}
	return sparse, dense
}

// withNoise gives a shape numbers whose sums are rounded, so that the order of their terms shows.
func withNoise(rng *rand.Rand, m Matrix, size int) Matrix {
	m.Data = randomFloats(rng, size, -1)
	return m
}

func TestSparseProductsEqualDenseOnes(t *testing.T) {
	rng := rand.New(rand.NewPCG(11, 11))
	g := &guard{t: t}
	EachSet(func(Set) {
		for range 300 {
			rows := 1 + rng.IntN(20)
			cols := 1 + rng.IntN(120)
			units := 1 + rng.IntN(12)
			lanes := rng.IntN(10) * Width()
			if lanes == 0 {
				lanes = 1
				units = 1 + rng.IntN(140)
			}
			sparse, dense := randomSparse(rng, rows, cols)
			layer := layerShape(cols-1, units, lanes)
			layer = withNoise(rng, layer, layerSize(layer))
			outputs := withNoise(rng, Shape(rows, units, lanes), Shape(rows, units, lanes).Size())
			if rng.IntN(2) == 0 {
				outputs = withNoise(rng, Shape(units, rows, lanes), Shape(units, rows, lanes).Size()).T()
			}

			name := fmt.Sprintf("%d×%d, %d units, %d lanes", rows, cols, units, lanes)
			g.check(name, func() (got, want []float32) {
				result := outputs.guardedBy(g)
				NewSparseProduct(result, sparse.guardedBy(g), layer.guardedBy(g)).Run()
				expected := outputs.clone()
				NewProduct(expected, dense, layer).Run()
				return result.elements(), expected.elements()
			}, 0)
			g.check(name+", transposed", func() (got, want []float32) {
				result := layer.guardedBy(g)
				product := NewTransposedSparseProduct(result, sparse.guardedBy(g), outputs.guardedBy(g))
				product.Run()
				product.Add()
				expected := layer.clone()
				denseProduct := NewProduct(expected, dense.T(), outputs)
				denseProduct.Run()
				denseProduct.Add()
				return result.elements(), expected.elements()
			}, 0)
		}
	})
}

func TestSparseProductRefusesAColumnOutside(t *testing.T) {
	for _, column := range []int32{-1, 3} {
		a := NewMatrix(1, EntryFloats, 1)
		AppendEntry(a.Data[:0], column, 1)
		product := NewSparseProduct(NewMatrix(1, 1, 1), a, NewMatrix(3, 1, 1))
		if fault := new(guard).bothEnds(product.Run); fault == nil {
			t.Errorf("column %d of 3 was multiplied", column)
		}
	}
}

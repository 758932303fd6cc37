//go:build unix

package vec

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomMatrix(rng *rand.Rand, rows, cols, lanes int) Matrix {
	m := Shape(rows, cols, lanes)
	m.Data = quarters(rng, m.Size())
	return m
}

func (m Matrix) guardedBy(g *guard) Matrix {
	m.Data = guarded(g, m.Data)
	return m
}

func (m Matrix) clone() Matrix {
	m.Data = slices.Clone(m.Data)
	return m
}

func TestProductsMatchPortable(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	g := &guard{t: t}
	eitherWay := func(rows, cols, lanes int) Matrix {
		if rng.IntN(2) == 0 {
			return randomMatrix(rng, cols, rows, lanes).T()
		}
		return randomMatrix(rng, rows, cols, lanes)
	}
	EachSet(func(Set) {
		for range 150 {
			shape := randomProductShape(rng)
			shape.widenFor(max(Width(), portableWidth))
			a := eitherWay(shape.rows, shape.depth, shape.lanesOfA)
			b := eitherWay(shape.depth, shape.cols, shape.lanes)
			c := eitherWay(shape.rows, shape.cols, shape.lanes)
			portable := c.clone()
			onSet(Portable, func() { NewProduct(portable, a, b).Run() })
			g.check(fmt.Sprintf("%+v", shape), func() (got, want []float32) {
				result := c.guardedBy(g)
				NewProduct(result, a.guardedBy(g), b.guardedBy(g)).Run()
				return result.elements(), portable.elements()
			}, 0)
		}
	})
}

// widenFor rounds the lanes up to whole registers.
func (s *productShape) widenFor(width int) {
	if s.lanes > 1 {
		s.lanes = roundUp(s.lanes, width)
	}
	if s.lanesOfA > 1 {
		s.lanesOfA = s.lanes
	}
}

func TestTransposeMatchesPortable(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	g := &guard{t: t}
	sizes := []int{1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 33}
	EachSet(func(Set) {
		for _, rows := range sizes {
			for _, cols := range sizes {
				src := randomMatrix(rng, rows, cols, 1)
				dst := randomMatrix(rng, cols, rows, 1).T()
				portable := dst.clone()
				transposePortable(portable, src)
				g.check(fmt.Sprintf("%d×%d", rows, cols), func() (got, want []float32) {
					result := dst.guardedBy(g)
					transpose(result, src.guardedBy(g))
					return result.elements(), portable.elements()
				}, 0)
			}
		}
	})
}

func TestGatherMatchesPortable(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 7))
	g := &guard{t: t}
	EachSet(func(Set) {
		for _, lanes := range []int{1, Width()} {
			for _, cols := range []int{1, 2, 15, 16, 17, 37, 130} {
				for n := range 16 {
					src := randomMatrix(rng, 8, cols, lanes)
					dst := Shape(n, cols, lanes)
					dst.Data = quarters(rng, n*dst.RowStep)
					rows := make([]int32, n)
					for i := range rows {
						rows[i] = rng.Int32N(int32(src.Rows))
					}
					portable := dst.clone()
					gatherPortable(portable, src, rows)
					g.check(fmt.Sprintf("%d×%d in %d lanes", n, cols, lanes), func() (got, want []float32) {
						result := dst.guardedBy(g)
						Gather(result, src.guardedBy(g), guarded(g, rows))
						return result.Data, portable.Data
					}, 0)
				}
			}
		}
	})
}

func TestSpreadMatchesPortable(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	g := &guard{t: t}
	EachSet(func(Set) {
		for registers := 1; registers <= 5; registers++ {
			for n := range 10 {
				lanes := registers * Width()
				src := quarters(rng, n)
				portable := make([]float32, n*lanes)
				spreadPortable(portable, src, lanes)
				g.check(fmt.Sprintf("%d floats to %d lanes", n, lanes), func() (got, want []float32) {
					result := guarded(g, quarters(rng, n*lanes))
					Spread(result, guarded(g, src), lanes)
					return result, portable
				}, 0)
			}
		}
	})
}

func TestPrefetchChangesNothing(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 9))
	g := &guard{t: t}
	for _, n := range awkwardLengths() {
		floats := quarters(rng, n)
		g.check(fmt.Sprintf("%d floats", n), func() (got, want []float32) {
			result := guarded(g, floats)
			Prefetch(result)
			return result, floats
		}, 0)
	}
}

func TestVeryDeepProductsAreExact(t *testing.T) {
	rng := rand.New(rand.NewPCG(12, 12))
	g := &guard{t: t}
	EachSet(func(Set) {
		for _, lanes := range []int{1, line, 3 * line} {
			a := randomMatrix(rng, 7, veryDeep+1, 1)
			b := randomMatrix(rng, veryDeep+1, 2, lanes)
			c := randomMatrix(rng, 7, 2, lanes)
			var exact []float32
			for _, sum := range productInFloat64(a, b) {
				exact = append(exact, float32(sum))
			}
			g.check(fmt.Sprintf("%d lanes", lanes), func() (got, want []float32) {
				result := c.guardedBy(g)
				NewProduct(result, a.guardedBy(g), b.guardedBy(g)).Run()
				return result.elements(), exact
			}, 0)
		}
	})
}

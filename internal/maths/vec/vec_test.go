package vec

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

// randomFloats draws from low to 1.
func randomFloats(rng *rand.Rand, n int, low float32) []float32 {
	floats := New(n)
	for i := range floats {
		floats[i] = low + (1-low)*rng.Float32()
	}
	return floats
}

func near(got float32, want, tolerance float64) bool {
	return math.Abs(float64(got)-want) <= tolerance*max(1, math.Abs(want))
}

type productShape struct{ rows, depth, cols, lanes, lanesOfA int }

// randomProductShape favours the shapes with kernels of their own: one row, and one lane.
func randomProductShape(rng *rand.Rand) productShape {
	s := productShape{
		rows:     max(1, rng.IntN(24)-3),
		depth:    1 + rng.IntN(230),
		cols:     1 + rng.IntN(11),
		lanes:    []int{1, 1, 1, 4, 8, 12, 16, 24, 48, 80}[rng.IntN(10)],
		lanesOfA: 1,
	}
	if s.lanes == 1 {
		s.cols = 1 + rng.IntN(90)
	}
	if rng.IntN(2) == 1 {
		s.lanesOfA = s.lanes
	}
	return s
}

// elements returns the matrix without its padding, which kernels may fill with anything.
func (m Matrix) elements() []float32 {
	var floats []float32
	for row := range m.Rows {
		for col := range m.Cols {
			floats = append(floats, m.At(row, col)...)
		}
	}
	return floats
}

// productInFloat64 returns the elements of a·b.
func productInFloat64(a, b Matrix) []float64 {
	var elements []float64
	for row := range a.Rows {
		for col := range b.Cols {
			for lane := range b.Lanes {
				sum := 0.0
				for k := range a.Cols {
					sum += float64(a.At(row, k)[lane%a.Lanes]) * float64(b.At(k, col)[lane])
				}
				elements = append(elements, sum)
			}
		}
	}
	return elements
}

func TestProductMatchesFloat64InEveryLayout(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	matrix := func(rows, cols, lanes int) Matrix {
		m := Shape(rows, cols, lanes)
		if rng.IntN(2) == 0 {
			m = Shape(cols, rows, lanes)
			m.Data = randomFloats(rng, m.Size(), -1)
			return m.T()
		}
		m.Data = randomFloats(rng, m.Size(), -1)
		return m
	}
	for range 300 {
		shape := randomProductShape(rng)
		a := matrix(shape.rows, shape.depth, shape.lanesOfA)
		b := matrix(shape.depth, shape.cols, shape.lanes)
		c := matrix(shape.rows, shape.cols, shape.lanes)
		want := productInFloat64(a, b)
		var narrower []float32
		EachSet(func(set Set) {
			if shape.lanes > 1 && shape.lanes != Lanes(shape.lanes) {
				return
			}
			Fill(c.Data, 7)
			NewProduct(c, a, b).Run()
			got := c.elements()
			for i := range want {
				if !near(got[i], want[i], 2e-5) {
					t.Fatalf("%v, %+v: got %v, want %v", set, shape, got[i], want[i])
				}
			}
			if set == AVX512 && !slices.Equal(got, narrower) {
				t.Fatal("AVX2 and AVX-512 differ")
			}
			narrower = got
		})
	}
}

func TestProductAdds(t *testing.T) {
	single := func(x float32) Matrix {
		m := NewMatrix(1, 1, 1)
		m.Data[0] = x
		return m
	}
	EachSet(func(set Set) {
		c := single(4)
		NewProduct(c, single(2), single(3)).Add()
		if c.Data[0] != 10 {
			t.Errorf("%v: 4 + 2·3 = %v", set, c.Data[0])
		}
	})
}

func TestDecayFollowsItsFormulaInEachLane(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	EachSet(func(set Set) {
		for n := range 130 {
			period := Width() * (1 + n%3)
			padded := randomFloats(rng, n+2*line, 0)
			before := slices.Clone(padded)
			dst := padded[line : line+n]
			x := randomFloats(rng, n, -1)
			a := randomFloats(rng, period, -1)
			Decay(dst, a, x)
			for i, got := range padded {
				want := float64(before[i])
				if j := i - line; j >= 0 && j < n {
					lane := j % period
					want += float64(a[lane] * x[j])
				}
				if !near(got, want, 1e-6) {
					t.Fatalf("%v, length %d: element %d is %v, want %v", set, n, i-line, got, want)
				}
			}
		}
	})
}

func TestLogitLossIsAccurateOverItsWholeRange(t *testing.T) {
	EachSet(func(set Set) {
		for x := float32(-80); x < 80; x += 0.037 {
			z := []float32{x}
			y := []float32{0}
			loss := []float32{0}
			excess := []float32{0}
			hits := []float32{0}
			odds := []float32{0}
			LogitOdds(odds, z)
			LogitScore(z, odds, y, loss, excess, hits)
			LogitSlope(z, odds, y, loss, excess, 1)
			AddLog1p(loss, excess)
			e := math.Exp(float64(x))
			lossIsRight := near(loss[0]/float32(2*math.Log1p(e)), 1, 1e-6)
			slopeIsRight := near(z[0]/float32(e/(1+e)), 1, 1e-6)
			if !lossIsRight || !slopeIsRight || (hits[0] == 1) != (x <= 0) {
				t.Fatalf("%v at %v: loss %v, slope %v, hits %v", set, x, loss, z, hits)
			}
		}
	})
}

func TestLogitLossHoldsBack127Terms(t *testing.T) {
	EachSet(func(set Set) {
		for _, x := range []float32{0, -0.3, -4, -9, -30} {
			odds := []float32{0}
			loss := []float32{0}
			excess := []float32{0}
			LogitOdds(odds, []float32{x})
			for range 127 {
				LogitSlope([]float32{x}, odds, []float32{0}, loss, excess, 1)
			}
			AddLog1p(loss, excess)
			if want := 127 * math.Log1p(math.Exp(float64(x))); !near(loss[0]/float32(want), 1, 5e-6) || excess[0] != 0 {
				t.Errorf("%v at %v: loss %v, want %v; %v left over", set, x, loss, want, excess)
			}
		}
	})
}

func TestSoftmaxLogIsAccurateAndPassesNaNOn(t *testing.T) {
	EachSet(func(set Set) {
		logOf := func(x float32) float32 {
			loss := []float32{0}
			zero := []float32{0}
			SoftmaxLog([]float32{x}, zero, zero, loss, []float32{0})
			return loss[0]
		}
		for x := float32(1); x < 5000; x *= 1.01 {
			if got := logOf(x); !near(got, math.Log(float64(x)), 5e-7) {
				t.Fatalf("%v: log(%v) = %v", set, x, got)
			}
		}
		if got := logOf(float32(math.NaN())); !math.IsNaN(float64(got)) {
			t.Errorf("%v: log(NaN) = %v", set, got)
		}
	})
}

func TestNewArraysOfAnySizeAreZerosOnACacheLine(t *testing.T) {
	for _, n := range []int{1, 1023, 1024, 1<<20 - line - 1, 1 << 20, 3<<19 + 1} {
		for _, floats := range [][]float32{New(n), Reserve(n)} {
			if len(floats) != n || cap(floats) != n || slices.Min(floats) != 0 || slices.Max(floats) != 0 {
				t.Errorf("%d floats: got %d with room for %d, or some that are not 0", n, len(floats), cap(floats))
			}
			if offset := reflect.ValueOf(floats).Pointer() % lineBytes; offset != 0 {
				t.Errorf("%d floats start %d bytes into a line", n, offset)
			}
		}
	}
}

func TestNewClearsWhatWasReleased(t *testing.T) {
	const n = 2 * minSpareFloats
	for range 100 {
		first := New(n)
		second := New(n)
		if len(first) != n || slices.Max(first) != 0 {
			t.Fatalf("got %d floats, up to %v", len(first), slices.Max(first))
		}
		Fill(first, 1)
		if slices.Max(second) != 0 {
			t.Fatal("the second array is not clear, or is the first")
		}
		Release(first[:n/2], second)
	}
}

func TestGather(t *testing.T) {
	src := NewMatrix(20, 37, 1)
	copy(src.Data, randomFloats(rand.New(rand.NewPCG(3, 3)), len(src.Data), 0))
	EachSet(func(set Set) {
		dst := NewMatrix(8, 37, 1)
		rows := []int32{19, 0, 7, 7, 3, 12}
		Gather(dst, src, rows)
		for i, row := range rows {
			if !slices.Equal(dst.Data[i*dst.RowStep:][:37], src.Data[int(row)*src.RowStep:][:37]) {
				t.Errorf("%v: row %d differs", set, i)
			}
		}
		if slices.Max(dst.Data[len(rows)*dst.RowStep:]) != 0 {
			t.Errorf("%v wrote past the last row", set)
		}
	})
}

func TestSpread(t *testing.T) {
	EachSet(func(set Set) {
		lanes := 3 * Width()
		dst := New(3 * lanes)
		Spread(dst, []float32{7, -2}, lanes)
		want := slices.Concat(slices.Repeat([]float32{7}, lanes), slices.Repeat([]float32{-2}, lanes), New(lanes))
		if !slices.Equal(dst, want) {
			t.Errorf("%v: got %v", set, dst)
		}
	})
}

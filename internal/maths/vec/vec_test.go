package vec

import (
	"math"
	"math/rand/v2"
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

func TestProductMatchesFloat64InEveryLayout(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	matrix := func(rows, cols, lanes int) Matrix {
		if rng.IntN(2) == 0 {
			return NewMatrix(cols, rows, lanes).T()
		}
		return NewMatrix(rows, cols, lanes)
	}
	for range 300 {
		rows, depth, cols := max(1, rng.IntN(24)-3), 1+rng.IntN(230), 1+rng.IntN(11)
		lanes := []int{1, 1, 8, 16, 24, 48, 80}[rng.IntN(7)]
		if lanes == 1 {
			cols = 1 + rng.IntN(90)
		}
		a, b, c := matrix(rows, depth, []int{1, lanes}[rng.IntN(2)]), matrix(depth, cols, lanes), matrix(rows, cols, lanes)
		copy(a.Data, randomFloats(rng, len(a.Data), -1))
		copy(b.Data, randomFloats(rng, len(b.Data), -1))
		var narrower []float32
		EachSet(func(set Set) {
			if lanes > 1 && lanes != Lanes(lanes) {
				return
			}
			Fill(c.Data, 7)
			NewProduct(c, a, b).Run()
			var got []float32
			for i := range rows * cols * lanes {
				row, col, lane := i/lanes/cols, i/lanes%cols, i%lanes
				want := 0.0
				for k := range depth {
					want += float64(a.At(row, k)[lane%a.Lanes]) * float64(b.At(k, col)[lane])
				}
				if got = append(got, c.At(row, col)[lane]); !near(got[i], want, 2e-5) {
					t.Fatalf("%v, %d×%d×%d in %d lanes: got %v, want %v", set, rows, depth, cols, lanes, got[i], want)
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
	EachSet(func(set Set) {
		a, b, c := NewMatrix(1, 1, 1), NewMatrix(1, 1, 1), NewMatrix(1, 1, 1)
		a.Data[0], b.Data[0], c.Data[0] = 2, 3, 4
		if NewProduct(c, a, b).Add(); c.Data[0] != 10 {
			t.Errorf("%v: 4 + 2·3 = %v", set, c.Data[0])
		}
	})
}

func TestElementwiseStaysInsideItsSlices(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	EachSet(func(set Set) {
		for n := range 130 {
			period := Width() * (1 + n%3)
			guarded := randomFloats(rng, n+2*line, 0)
			before, dst := slices.Clone(guarded), guarded[line:line+n]
			x, y := randomFloats(rng, n, -1), randomFloats(rng, n, 0)
			a, b := randomFloats(rng, period, -1), randomFloats(rng, period, 0.1)
			AddOverRoot(dst, a, x, b, y, b, b)
			for i, got := range guarded {
				want := float64(before[i])
				if j := i - line; j >= 0 && j < n {
					lane := j % period
					want += float64(a[lane]*x[j]) / (math.Sqrt(float64(b[lane]*y[j]+b[lane])) + float64(b[lane]))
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
			z, y, loss, excess, hits := []float32{x}, []float32{0}, []float32{0}, []float32{0}, []float32{0}
			odds := []float32{0}
			LogitOdds(odds, z)
			LogitScore(z, odds, y, loss, excess, hits)
			LogitSlope(z, odds, y, loss, excess, 1)
			AddLog1p(loss, excess)
			e := math.Exp(float64(x))
			if !near(loss[0]/float32(2*math.Log1p(e)), 1, 1e-6) || !near(z[0]/float32(e/(1+e)), 1, 1e-6) || (hits[0] == 1) != (x <= 0) {
				t.Fatalf("%v at %v: loss %v, slope %v, hits %v", set, x, loss, z, hits)
			}
		}
	})
}

func TestLogitLossHoldsBack127Terms(t *testing.T) {
	EachSet(func(set Set) {
		for _, x := range []float32{0, -0.3, -4, -9, -30} {
			odds, loss, excess := []float32{0}, []float32{0}, []float32{0}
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
			loss, zero := []float32{0}, []float32{0}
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

func TestGather(t *testing.T) {
	src := NewMatrix(20, 37, 1)
	copy(src.Data, randomFloats(rand.New(rand.NewPCG(3, 3)), len(src.Data), 0))
	EachSet(func(set Set) {
		dst, rows := NewMatrix(8, 37, 1), []int32{19, 0, 7, 7, 3, 12}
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
		if want := slices.Concat(slices.Repeat([]float32{7}, lanes), slices.Repeat([]float32{-2}, lanes), make([]float32, lanes)); !slices.Equal(dst, want) {
			t.Errorf("%v: got %v", set, dst)
		}
	})
}

package pareto

import (
	"flag"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func init() { _ = flag.Set("rapid.seed", "1") }

func drawPoints(t *rapid.T) (points [][]float64, point *rapid.Generator[[]float64]) {
	losses := rapid.IntRange(1, 3).Draw(t, "losses")
	point = rapid.SliceOfN(rapid.SampledFrom([]float64{0, 1, 2, 3, 4}), losses, losses)
	return rapid.SliceOf(point).Draw(t, "points"), point
}

// isDominated reports whether some point is nowhere worse than p, and somewhere better.
func isDominated(p []float64, points [][]float64) bool {
	return slices.ContainsFunc(points, func(other []float64) bool {
		for i := range p {
			if other[i] > p[i] {
				return false
			}
		}
		return !slices.Equal(other, p)
	})
}

func TestTheFrontHoldsJustTheUndominatedPoints(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		points, _ := drawPoints(t)
		front := Front(points)
		for i, p := range points {
			if slices.Contains(front, i) == isDominated(p, points) {
				t.Fatalf("the front %v is wrong about point %d", front, i)
			}
		}
	})
}

func TestAnUndominatedPointIsInJustOneBox(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		points, point := drawPoints(t)
		probe := point.Draw(t, "probe")
		for i := range probe {
			probe[i] -= 0.5 // off every edge
		}
		holding := 0
		for _, box := range Undominated(points, slices.Repeat([]float64{4}, len(probe))) {
			inside := true
			for i, x := range probe {
				inside = inside && box.Low[i] < x && x < box.High[i]
			}
			if inside {
				holding++
			}
		}
		if holding > 1 || (holding == 0) != isDominated(probe, points) {
			t.Fatalf("%d boxes hold %v", holding, probe)
		}
	})
}

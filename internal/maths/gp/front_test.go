package gp

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
)

// observedFront has seen n random points of a cube, whose results all conflict. One in ten gave none.
func observedFront(n, dimensions, losses, limits int) *FrontOptimizer {
	region := Region{Chance: 1, Snap: slices.Clone[[]float64]}
	region.Draw = func(rng *rand.Rand) []float64 {
		x := make([]float64, dimensions)
		for d := range x {
			x[d] = rng.Float64()
		}
		return x
	}
	for d := range dimensions {
		region.Free = append(region.Free, d)
	}
	o := NewFrontOptimizer(make([]bool, dimensions), []Region{region})
	rng := rand.New(rand.NewPCG(1, 2))
	var centres [][]float64
	for range losses + limits {
		centres = append(centres, region.Draw(rng))
	}
	for i := range n {
		x := region.Draw(rng)
		var results []float64
		for _, centre := range centres {
			results = append(results, floats.Distance(x, centre, 2)-math.Sqrt(float64(dimensions))/2)
		}
		if i%10 == 0 {
			floats.AddConst(math.Inf(1), results)
		}
		o.Observe(Point{X: x}, results[:losses], results[losses:])
	}
	return o
}

func TestTheGradientOfTheHypervolumeImprovement(t *testing.T) {
	for losses := 1; losses <= 3; losses++ {
		o := observedFront(12, 3, losses, 1)
		o.refit()
		a := o.newAcquisition(o.trainingSet(len(o.points)), rand.New(rand.NewPCG(1, 2)))
		x := a.candidates()[20].X
		got := make([]float64, len(x))
		a.logImprovement(got, x)
		value := func(x []float64) float64 { return a.logImprovement(nil, x) }
		want := fd.Gradient(nil, value, x, &fd.Settings{Formula: fd.Central})
		if !floats.EqualApprox(got, want, 1e-4) {
			t.Errorf("with %d losses the gradient is %v, not %v", losses, got, want)
		}
	}
}

func TestAProposalDependsOnlyOnTheObservations(t *testing.T) {
	whole := observedFront(300, 2, 2, 1)
	resumed := observedFront(0, 2, 2, 1)
	for i, p := range whole.points {
		resumed.Observe(p, whole.results[i][:2], whole.results[i][2:])
		if i%140 == 0 {
			resumed.Propose(nil, rand.New(rand.NewPCG(0, 0)))
		}
	}
	got := resumed.Propose(nil, rand.New(rand.NewPCG(1, 2)))[0].X
	want := whole.Propose(nil, rand.New(rand.NewPCG(1, 2)))[0].X
	if !slices.Equal(got, want) {
		t.Errorf("proposed %v, not %v", got, want)
	}
}

// BenchmarkFrontProposal times the slowest kind of proposal, which fits the kernels.
func BenchmarkFrontProposal(b *testing.B) {
	for _, c := range [][3]int{{110, 2, 0}, {10_000, 2, 0}, {10_000, 3, 0}, {10_000, 3, 8}} {
		b.Run(fmt.Sprintf("points=%d,losses=%d,limits=%d", c[0], c[1], c[2]), func(b *testing.B) {
			o := observedFront(c[0], 7, c[1], c[2])
			for b.Loop() {
				o.fittedTo = 0
				o.Propose(nil, rand.New(rand.NewPCG(1, 2)))
			}
		})
	}
}

package gp

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func newTestOptimizer() *Optimizer {
	whole := Region{Chance: 1, Free: []int{0, 1}, Draw: randomX, Snap: slices.Clone[[]float64]}
	return NewOptimizer(testUnordered, []Region{whole})
}

// bowl is lowest, at 0, at (0.3, 0.7) with label 1. It gives no result in a strip along one edge.
func bowl(x []float64) float64 {
	if x[0] > 0.85 {
		return math.Inf(1)
	}
	return square(x[0]-0.3) + square(x[1]-0.7) + 0.2*math.Abs(x[2]-1)
}

func observeAtRandom(o *Optimizer, n int, rng *rand.Rand) {
	for range n {
		x := randomX(rng)
		o.Observe(Point{X: x}, bowl(x))
	}
}

func TestProposalsStayInTheCubeAndFindTheMinimum(t *testing.T) {
	for seed := range uint64(3) {
		rng := rand.New(rand.NewPCG(seed, 5))
		o := newTestOptimizer()
		observeAtRandom(o, 10, rng)
		lowest := math.Inf(1)
		for range 30 {
			proposals := o.Propose(nil, rng)
			for _, p := range proposals {
				if min(p.X[0], p.X[1]) < 0 || max(p.X[0], p.X[1]) > 1 || !slices.Contains([]float64{0, 1, 2}, p.X[2]) {
					t.Fatalf("proposed %v", p.X)
				}
			}
			result := bowl(proposals[0].X)
			o.Observe(proposals[0], result)
			lowest = min(lowest, result)
		}
		if lowest > 5e-4 { // 40 random draws get there one time in fifty
			t.Errorf("seed %d: the lowest result is %v", seed, lowest)
		}
	}
}

func TestAResumedOptimizerProposesTheSame(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	running := newTestOptimizer()
	for range 9 {
		observeAtRandom(running, 5, rng)
		resumed := newTestOptimizer()
		for _, o := range running.observations {
			resumed.Observe(o.Point, o.result)
		}
		want := running.Propose(nil, rand.New(rand.NewPCG(7, 7)))
		got := resumed.Propose(nil, rand.New(rand.NewPCG(7, 7)))
		if len(want) == 0 || !reflect.DeepEqual(got, want) {
			t.Fatalf("the proposals differ after %d observations", len(running.observations))
		}
	}
}

func TestAPendingPointIsNotProposedAgain(t *testing.T) {
	o := newTestOptimizer()
	observeAtRandom(o, 12, rand.New(rand.NewPCG(8, 8)))
	first := o.Propose(nil, rand.New(rand.NewPCG(9, 9)))[0]
	second := o.Propose([]Point{first}, rand.New(rand.NewPCG(9, 9)))[0]
	if floats.Distance(first.X, second.X, 2) < 0.02 {
		t.Errorf("proposed %v while %v is pending", second.X, first.X)
	}
}

func TestResultsThatAreAllAlikeGiveNoProposal(t *testing.T) {
	rng := rand.New(rand.NewPCG(10, 10))
	for _, results := range [][]float64{nil, {3}, {3, 3, 3}, {math.Inf(1), math.Inf(1)}} {
		o := newTestOptimizer()
		for _, result := range results {
			o.Observe(Point{X: randomX(rng)}, result)
		}
		if proposals := o.Propose(nil, rng); proposals != nil {
			t.Errorf("%v gave %d proposals", results, len(proposals))
		}
	}
}

func TestSubsampleKeepsTheBestAndTheLatest(t *testing.T) {
	var all []observation
	for _, result := range rand.New(rand.NewPCG(11, 11)).Perm(1000) {
		all = append(all, observation{result: float64(result)})
	}
	kept := map[float64]bool{}
	for _, o := range subsample(all) {
		kept[o.result] = true
	}
	if len(kept) != maxModelled {
		t.Errorf("kept %d different observations", len(kept))
	}
	for i, o := range all {
		if (o.result < 40 || i >= len(all)-40) && !kept[o.result] {
			t.Errorf("dropped observation %d, whose result is %v", i, o.result)
		}
	}
}

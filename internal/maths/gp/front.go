package gp

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/sweep/sweep/internal/support/lists"
	"github.com/sweep/sweep/internal/support/pareto"
)

// A FrontOptimizer proposes points that are likely to meet some limits, and to extend the Pareto front of one, two or
// three losses. Each loss and limit has its own Gaussian process. A proposal depends only on the observations, their
// order and the random numbers.
type FrontOptimizer struct {
	unordered []bool
	regions   []Region
	losses    int // how many of an observation's results are losses
	points    []Point
	results   [][]float64 // of each point: its losses, then its excess over each limit

	kernels  []*kernel // one for each result
	fittedTo int
}

// NewFrontOptimizer returns an optimizer for a cube whose unordered dimensions hold labels.
func NewFrontOptimizer(unordered []bool, regions []Region) *FrontOptimizer {
	return &FrontOptimizer{unordered: unordered, regions: regions}
}

// Observe adds a point's results. An excess above 0 breaks its limit, and +Inf marks a point that gave no result.
func (o *FrontOptimizer) Observe(p Point, losses, excesses []float64) {
	o.losses = len(losses)
	o.points = append(o.points, p)
	o.results = append(o.results, slices.Concat(losses, excesses))
}

// Propose returns candidates, best first, or none if no point has given results. Pending points are under way.
func (o *FrontOptimizer) Propose(pending []Point, rng *rand.Rand) []Point {
	set := o.trainingSet(len(o.points))
	if set == nil || len(o.unordered) == 0 {
		return nil
	}
	o.refit()
	a := o.newAcquisition(set, rng)
	for _, p := range pending[max(0, len(pending)-o.capacity()/2):] {
		a.believe(p)
	}
	return a.candidates()
}

func (o *FrontOptimizer) newAcquisition(set *frontSet, rng *rand.Rand) *frontAcquisition {
	a := &frontAcquisition{acquisition: acquisition{regions: o.regions, rng: rng}, frontSet: set}
	for i, k := range o.kernels {
		a.posteriors = append(a.posteriors, newPosterior(k, coordinates(set.points), column(set.ys, i)))
	}
	return a
}

// capacity is the most points in the models. The more models there are, the fewer, so that a proposal costs the same.
func (o *FrontOptimizer) capacity() int {
	return int(maxModelled / math.Sqrt(float64(len(o.results[0]))))
}

// refit fits the kernels if that is due.
func (o *FrontOptimizer) refit() {
	due := lastFitAt(len(o.points))
	if due == o.fittedTo {
		return
	}
	set := o.trainingSet(due)
	if set == nil {
		set = &frontSet{}
	}
	o.kernels = nil
	for i := range o.results[0] {
		o.kernels = append(o.kernels, fitSearchKernel(o.unordered, coordinates(set.points), column(set.ys, i)))
	}
	o.fittedTo = due
}

// A frontSet holds the points to model, with their warped and standardized results.
type frontSet struct {
	points   []Point
	ys       [][]float64
	losses   int
	ordinary []float64 // for each loss, the y of a config that is drawn at random
	bounds   []float64 // for each limit, the y above which it is broken
}

// trainingSet chooses among the first n observations. It returns nil if none of them gave results.
func (o *FrontOptimizer) trainingSet(n int) *frontSet {
	finite := slices.DeleteFunc(slices.Clone(o.results[:n]), func(results []float64) bool {
		return slices.Contains(results, math.Inf(1))
	})
	if len(finite) == 0 {
		return nil
	}
	chosen := o.choose(n)
	set := &frontSet{losses: o.losses, ys: make([][]float64, len(chosen))}
	for _, i := range chosen {
		set.points = append(set.points, o.points[i])
	}
	for r := range finite[0] {
		warp := excessWarp(column(finite, r))
		if r < o.losses {
			warp = outputWarp(column(finite, r), false)
		}
		warped := make([]float64, len(chosen))
		for place, i := range chosen {
			warped[place] = warp(o.results[i][r])
		}
		mean, stdDev := stat.PopMeanStdDev(warped, nil)
		if stdDev < minVariance || math.IsNaN(stdDev) { // the results are all alike
			stdDev = 1
		}
		for place, y := range warped {
			set.ys[place] = append(set.ys[place], (y-mean)/stdDev)
		}
		if r < o.losses {
			set.ordinary = append(set.ordinary, (warp(ordinaryResult(column(finite, r)))-mean)/stdDev)
		} else {
			set.bounds = append(set.bounds, -mean/stdDev)
		}
	}
	return set
}

// ordinaryResult is a little worse than the median of the first results, which were drawn at random. So few may all be
// lucky, and a bar that is too strict would cut off a part of the knee.
func ordinaryResult(results []float64) float64 {
	const earlyResults = 8
	early := slices.Sorted(slices.Values(results[:min(len(results), earlyResults)]))
	return early[len(early)*5/8]
}

// choose returns the indexes of the observations to model: the leaders, the latest, and an even sample of all.
func (o *FrontOptimizer) choose(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	room := o.capacity()
	if n <= room {
		return all
	}
	front, nearest := leaders(o.results[:n], o.losses, make([]float64, len(o.results[0])-o.losses))
	chosen := slices.Concat(lists.Spread(front, room/2), nearest, all[n-room/4:])
	chosen = append(chosen, lists.Spread(all, room-len(chosen))...)
	slices.Sort(chosen)
	return slices.Compact(chosen)
}

// leaders returns the indexes of the front among the results that keep within the bounds. If none does, it returns
// the one that comes nearest.
func leaders(results [][]float64, losses int, bounds []float64) (front, nearest []int) {
	var feasible []int
	var points [][]float64
	leastExcess := math.Inf(1)
	for i, result := range results {
		excess := 0.0
		for limit, bound := range bounds {
			excess += max(result[losses+limit]-bound, 0)
		}
		if excess == 0 {
			feasible = append(feasible, i)
			points = append(points, result[:losses])
		} else if excess < leastExcess {
			leastExcess = excess
			nearest = []int{i}
		}
	}
	if feasible == nil {
		return nil, nearest
	}
	for _, place := range pareto.Front(points) {
		front = append(front, feasible[place])
	}
	return front, nil
}

func column(rows [][]float64, i int) []float64 {
	values := make([]float64, len(rows))
	for r, row := range rows {
		values[r] = row[i]
	}
	return values
}

// excessWarp returns a monotone map that keeps 0, and is close to linear near it and logarithmic far from it.
// A point without a result counts as breaking the limit.
func excessWarp(excesses []float64) func(float64) float64 {
	const maxCeiling = 100 // in units of the scale
	sizes := make([]float64, len(excesses))
	for i, excess := range excesses {
		sizes[i] = math.Abs(excess)
	}
	slices.Sort(sizes)
	scale := cmp.Or(sizes[len(sizes)/3], sizes[len(sizes)-1], 1)
	ceiling := min(max(slices.Max(excesses)/scale, 1), maxCeiling)
	return func(excess float64) float64 { return math.Asinh(max(min(excess/scale, ceiling), -maxCeiling)) }
}

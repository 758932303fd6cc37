package gp

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// A Region is a part of the cube in which valid points lie.
type Region struct {
	Chance float64 // of being drawn from, relative to the others
	Free   []int   // the dimensions along which a point may slide
	Draw   func(*rand.Rand) []float64
	Snap   func([]float64) []float64 // to the nearest valid point
}

// A Point is a place in a region.
type Point struct {
	Region int
	X      []float64
}

type observation struct {
	Point
	result float64
}

// An Optimizer proposes points. A proposal depends only on the observations, their order and the random numbers.
type Optimizer struct {
	unordered    []bool
	regions      []Region
	observations []observation

	kernel *kernel
	fitted int // observations that the kernel was fitted to
}

// maxModelled bounds the cost of a proposal, which grows with the cube of the points in the model.
const maxModelled = 160

// NewOptimizer returns an optimizer for a cube whose unordered dimensions hold labels.
func NewOptimizer(unordered []bool, regions []Region) *Optimizer {
	return &Optimizer{unordered: unordered, regions: regions}
}

// Observe adds a result. Lower is better, and +Inf marks a point that gave none.
func (o *Optimizer) Observe(p Point, result float64) {
	o.observations = append(o.observations, observation{p, result})
}

// Propose returns candidates, the most promising first. Pending points are still being evaluated.
func (o *Optimizer) Propose(pending []Point, rng *rand.Rand) []Point {
	points, ys := o.prepare(o.observations)
	if ys == nil || len(o.unordered) == 0 {
		return nil
	}
	o.refit()
	s := &scout{model: newModel(o.kernel, coordinates(points), ys), regions: o.regions, rng: rng, points: points, ys: ys}
	// Believing the model about pending points takes away their uncertainty, so others look elsewhere.
	for _, p := range pending[max(0, len(pending)-maxModelled/2):] {
		mean, _ := s.predict(p.X)
		s.observe(p.X, mean)
		s.points, s.ys = append(s.points, p), append(s.ys, mean)
	}
	return s.candidates()
}

// refit fits the kernel when the observations have grown by a tenth. The schedule is fixed, so a restart fits the same.
func (o *Optimizer) refit() {
	due := 1
	for next := 1; next <= len(o.observations); next += max(1, min(next/10, 50)) {
		due = next
	}
	if due == o.fitted {
		return
	}
	points, ys := o.prepare(o.observations[:due])
	o.kernel, o.fitted = fit(o.unordered, coordinates(points), ys), due
}

func coordinates(points []Point) [][]float64 {
	xs := make([][]float64, len(points))
	for i, p := range points {
		xs[i] = p.X
	}
	return xs
}

// prepare chooses the observations to model, and standardizes their results. It returns nil if they are all alike.
func (o *Optimizer) prepare(all []observation) (points []Point, ys []float64) {
	var finite []float64
	for _, seen := range all {
		if !math.IsInf(seen.result, 0) {
			finite = append(finite, seen.result)
		}
	}
	if len(finite) == 0 {
		return nil, nil
	}
	tame := taming(finite, len(all) < 10*len(o.unordered))
	for _, seen := range thin(all) {
		points, ys = append(points, seen.Point), append(ys, tame(seen.result))
	}
	mean, spread := stat.PopMeanStdDev(ys, nil)
	if !(spread > 0) || math.IsInf(spread, 0) {
		return nil, nil
	}
	for i, y := range ys {
		ys[i] = (y - mean) / spread
	}
	return points, ys
}

// taming returns a monotone map that is close to linear among good results and logarithmic among bad ones,
// with a ceiling, so that a huge loss says "bad" and nothing more.
func taming(results []float64, few bool) func(float64) float64 {
	lowest, highest := slices.Min(results), slices.Max(results)
	// The first results were drawn blindly, so they show how far an ordinary point is from the best.
	early := slices.Sorted(slices.Values(results[:min(len(results), 12)]))
	scale := cmp.Or(early[len(early)/3]-lowest, highest-lowest, 1)
	if few { // the model has to tell good regions from fair ones; polishing, which wants a smooth bottom, comes later
		scale /= 4
	}
	ceiling := min(max(highest-lowest, scale), 100*scale)
	return func(y float64) float64 { return math.Log1p(min(y-lowest, ceiling) / scale) }
}

// thin keeps the best observations, the latest, and an even sample of the rest.
func thin(all []observation) []observation {
	if len(all) <= maxModelled {
		return all
	}
	const latest, best = maxModelled / 4, maxModelled / 4
	older := slices.Clone(all[:len(all)-latest])
	slices.SortStableFunc(older, func(a, b observation) int { return cmp.Compare(a.result, b.result) })
	kept, rest := slices.Concat(older[:best], all[len(older):]), older[best:]
	for i, n := 0, maxModelled-len(kept); i < n; i++ {
		kept = append(kept, rest[i*len(rest)/n])
	}
	return kept
}

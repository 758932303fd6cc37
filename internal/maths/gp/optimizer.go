// Package gp minimizes a costly function on the unit cube with a Gaussian process and expected improvement.
package gp

import "math/rand/v2"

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

	kernel   *kernel
	fittedTo int // the number of observations when the kernel was due to be fitted
}

// These bound the cost of a proposal, which grows with the cube of the number of points in the model.
const (
	maxModelled = 160
	maxPending  = maxModelled / 2
)

// NewOptimizer returns an optimizer for a cube whose unordered dimensions hold labels.
func NewOptimizer(unordered []bool, regions []Region) *Optimizer {
	return &Optimizer{unordered: unordered, regions: regions}
}

// Observe adds a result. Lower is better, and +Inf marks a point that gave none.
func (o *Optimizer) Observe(p Point, result float64) {
	o.observations = append(o.observations, observation{Point: p, result: result})
}

// Propose returns candidates, highest expected improvement first, or none if the results so far are all alike.
// Pending points are still being evaluated.
func (o *Optimizer) Propose(pending []Point, rng *rand.Rand) []Point {
	points, ys := trainingSet(o.observations, len(o.unordered))
	if ys == nil || len(o.unordered) == 0 {
		return nil
	}
	o.refit()
	a := &acquisition{
		posterior: newPosterior(o.kernel, coordinates(points), ys),
		points:    points,
		ys:        ys,
		regions:   o.regions,
		rng:       rng,

		minImprovement: minResultImprovement,
	}
	for _, p := range pending[max(0, len(pending)-maxPending):] {
		a.addPending(p)
	}
	return a.propose()
}

// refit fits the kernel if that is due.
func (o *Optimizer) refit() {
	due := lastFitAt(len(o.observations))
	if due == o.fittedTo {
		return
	}
	points, ys := trainingSet(o.observations[:due], len(o.unordered))
	o.kernel = fitSearchKernel(o.unordered, coordinates(points), ys)
	o.fittedTo = due
}

// lastFitAt returns the number of observations at which a fit was last due: whenever they have grown by a tenth.
// The schedule is fixed, so a sweep that is resumed fits the same kernel.
func lastFitAt(observations int) int {
	const maxInterval = 50
	due := 1
	for next := 1; next <= observations; next += max(1, min(next/10, maxInterval)) {
		due = next
	}
	return due
}

func coordinates(points []Point) [][]float64 {
	xs := make([][]float64, len(points))
	for i, p := range points {
		xs[i] = p.X
	}
	return xs
}

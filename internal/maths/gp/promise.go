package gp

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// minCurveImprovement is in standard deviations of the samples. Below it a basin is exhausted.
	minCurveImprovement = 4e-3
	// worthwhileGain is the least by which a proposal must hope to beat the best result, in the same unit.
	worthwhileGain = 0.01
	// sameConfigDistance is the share of each range within which a proposal would only repeat a run.
	sameConfigDistance = 0.005
	// maxWrittenOff bounds the cost of writeOffStopped.
	maxWrittenOff = 16
)

// Propose returns candidates, highest expected improvement of the result first, or none if there is too little to
// learn from. Pending points are still in training. A scout is to stop after a few steps, however good it is.
func (f *Forecaster) Propose(pending []Point, scout bool, rng *rand.Rand) []Point {
	model := f.currentModel()
	if model == nil {
		return nil
	}
	a := f.newAcquisition(model, rng)
	if model.results > 0 {
		// A run's own luck is no reason to try its neighbour, and a forecast is no result to rest on.
		a.ownVariance = f.kernel.curve.offset
		a.bar = model.best - worthwhileGain
		a.hasBar = true
	}
	if model.results > 0 || scout { // the first whole run had better be the safest
		writeOffStopped(a, model.curves)
	}
	addPendingCurves(a, pending)
	points := a.propose()
	for i, p := range points {
		points[i].X = p.X[:len(p.X)-1]
	}
	for len(points) > 0 && f.repeats(points[0]) {
		points = points[1:]
	}
	return points
}

// repeats reports whether a point is all but the same as that of a curve, even one that the model has no room for.
func (f *Forecaster) repeats(p Point) bool {
	return slices.ContainsFunc(f.history.curves, func(c Curve) bool {
		return c.Region == p.Region && floats.Distance(c.X, p.X, math.Inf(1)) < sameConfigDistance
	})
}

// Choose returns the index of the point with the highest expected improvement, or 0 if there is too little to go by.
func (f *Forecaster) Choose(points, pending []Point) int {
	model := f.currentModel()
	if model == nil {
		return 0
	}
	a := f.newAcquisition(model, nil)
	addPendingCurves(a, pending)
	best := slices.Min(a.ys)
	improvements := make([]float64, len(points))
	for i, p := range points {
		mean, variance := a.posterior.predict(atTime(p.X, 1))
		improvements[i], _, _ = logExpectedImprovement(best, mean, variance)
	}
	return floats.MaxIdx(improvements)
}

// newAcquisition sees every curve at its end.
func (f *Forecaster) newAcquisition(model *curveModel, rng *rand.Rand) *acquisition {
	a := &acquisition{
		posterior: model.posterior.clone(), regions: f.regions, rng: rng, minImprovement: minCurveImprovement,
	}
	for _, c := range model.curves {
		end := Point{Region: c.Region, X: atTime(c.X, 1)}
		mean, _ := a.posterior.predict(end.X)
		a.points = append(a.points, end)
		a.ys = append(a.ys, mean)
	}
	return a
}

// writeOffStopped takes the forecasts of the latest stopped runs for their results. Their ends stay unknown, and that
// doubt would draw one proposal after another to the same place, each to be stopped in its turn.
func writeOffStopped(a *acquisition, curves []Curve) {
	for i := max(0, len(curves)-maxWrittenOff); i < len(curves); i++ {
		if !curves[i].Ended {
			a.posterior.observe(a.points[i].X, a.ys[i])
		}
	}
}

func addPendingCurves(a *acquisition, pending []Point) {
	for _, p := range pending[max(0, len(pending)-maxPending):] {
		a.addPending(Point{Region: p.Region, X: atTime(p.X, 1)})
	}
}

package gp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/sweep/sweep/internal/support/lists"
	"github.com/sweep/sweep/internal/support/pareto"
)

const (
	// maxCorners is the most points of the front that the hypervolume is measured against.
	maxCorners = 48
	// referenceMargin is how far the reference point lies beyond the front, in standard deviations of the results.
	referenceMargin = 0.5
	// Volume in which every loss is better than an ordinary config's counts kneeWeight more times. Otherwise most runs
	// would go to the front's ends, where a little of one metric costs all of another.
	kneeWeight = 20
)

// A frontAcquisition is one search for the points of highest expected hypervolume improvement (Emmerich et al., 2006),
// times the probability that they meet the limits (Gardner et al., 2014).
type frontAcquisition struct {
	acquisition acquisition // only draws and moves points
	*frontSet
	posteriors []*posterior

	// Of the space that the front does not dominate. There are no boxes while no point meets the limits.
	edges [][]float64 // by loss, sorted
	boxes []indexBox
}

// An indexBox names the edges of a box by their places.
type indexBox struct {
	low, high []int
	weight    float64
}

// believe takes the predicted means for the results of a pending point, so that proposals go elsewhere.
func (a *frontAcquisition) believe(p Point) {
	var means []float64
	for _, model := range a.posteriors {
		mean, _ := model.predict(p.X)
		model.observe(p.X, mean)
		means = append(means, mean)
	}
	a.points = append(a.points, p)
	a.ys = append(a.ys, means)
}

// candidates returns points drawn at random, points near the front, and the local maxima above the best of both.
func (a *frontAcquisition) candidates() []Point {
	front, nearest := leaders(a.ys, a.losses, a.bounds)
	if front != nil {
		a.cutBoxes(lists.Spread(front, maxCorners))
	}
	centres := slices.Concat(front, nearest)
	var random, nearby []Point
	for range randomDraws {
		random = append(random, a.acquisition.draw())
		centre := centres[a.acquisition.rng.IntN(len(centres))]
		nearby = append(nearby, a.acquisition.perturb(a.points[centre]))
	}
	candidates := slices.Concat(a.scoreAndAscend(random), a.scoreAndAscend(nearby))
	sortCandidates(candidates)
	return pointsOf(candidates)
}

func (a *frontAcquisition) scoreAndAscend(points []Point) []candidate {
	var candidates []candidate
	for _, p := range points {
		candidates = append(candidates, candidate{Point: p, logImprovement: a.logImprovement(nil, p.X)})
	}
	sortCandidates(candidates)
	for _, start := range candidates[:ascents] {
		p := a.acquisition.climb(start.Point, a.logImprovement)
		candidates = append(candidates, candidate{Point: p, logImprovement: a.logImprovement(nil, p.X)})
	}
	return candidates
}

func (a *frontAcquisition) cutBoxes(front []int) {
	var corners [][]float64
	for _, i := range front {
		corners = append(corners, a.ys[i][:a.losses])
	}
	var reference []float64
	for loss := range a.losses {
		values := column(corners, loss)
		// The results have the mean 0, so the reference is worse than an ordinary one.
		reference = append(reference, max(slices.Max(values), 0)+referenceMargin)
		edges := append(values, math.Inf(-1), reference[loss], a.ordinary[loss])
		slices.Sort(edges)
		a.edges = append(a.edges, slices.Compact(edges))
	}
	places := func(corner []float64) []int {
		found := make([]int, len(corner))
		for loss, edge := range corner {
			found[loss], _ = slices.BinarySearch(a.edges[loss], edge)
		}
		return found
	}
	addBoxes := func(below []float64, weight float64) {
		for _, box := range pareto.Undominated(corners, below) {
			a.boxes = append(a.boxes, indexBox{low: places(box.Low), high: places(box.High), weight: weight})
		}
	}
	addBoxes(reference, 1)
	if a.losses > 1 {
		addBoxes(a.ordinary, kneeWeight)
	}
}

// A sloped is a value with its derivatives by the mean and variance of one prediction.
type sloped struct{ value, byMean, byVariance float64 }

// logImprovement returns the log of what the acquisition maximizes, and sets its gradient unless that is nil.
func (a *frontAcquisition) logImprovement(gradient, x []float64) float64 {
	shortfalls := make([][]sloped, len(a.edges))
	slopes := make([]sloped, len(a.posteriors))
	total := 0.0
	for i, model := range a.posteriors {
		mean, variance := model.predict(x)
		switch {
		case i >= a.losses:
			slopes[i] = logProbabilityBelow(a.bounds[i-a.losses], mean, variance)
			total += slopes[i].value
		case a.boxes != nil:
			shortfalls[i] = expectedShortfalls(a.edges[i], mean, variance)
		}
	}
	if a.boxes != nil {
		total += a.logVolume(shortfalls, slopes)
	}
	if gradient == nil {
		return total
	}
	clear(gradient)
	part := make([]float64, len(x))
	for i, model := range a.posteriors {
		model.gradient(part, x, slopes[i].byMean, slopes[i].byVariance)
		floats.Add(gradient, part)
	}
	return total
}

// logVolume returns the log of the expected volume that a point adds, and sets its slopes for each loss.
// Within a box, that volume is the product of the expected lengths of its sides.
func (a *frontAcquisition) logVolume(shortfalls [][]sloped, slopes []sloped) float64 {
	volume := 1e-300 // keeps the log finite
	sides := make([]float64, a.losses)
	for _, box := range a.boxes {
		for i := range sides {
			sides[i] = shortfalls[i][box.high[i]].value - shortfalls[i][box.low[i]].value
		}
		product := box.weight * floats.Prod(sides)
		if product <= 0 {
			continue
		}
		volume += product
		for i, side := range sides {
			high := shortfalls[i][box.high[i]]
			low := shortfalls[i][box.low[i]]
			slopes[i].byMean += product / side * (high.byMean - low.byMean)
			slopes[i].byVariance += product / side * (high.byVariance - low.byVariance)
		}
	}
	for i := range sides {
		slopes[i].byMean /= volume
		slopes[i].byVariance /= volume
	}
	return math.Log(volume)
}

// expectedShortfalls returns the expected improvement on each edge. The first is −Inf, on which there is none.
func expectedShortfalls(edges []float64, mean, variance float64) []sloped {
	shortfalls := make([]sloped, len(edges))
	for i := 1; i < len(edges); i++ {
		log, byMean, byVariance := logExpectedImprovement(edges[i], mean, variance)
		value := math.Exp(log)
		shortfalls[i] = sloped{value: value, byMean: value * byMean, byVariance: value * byVariance}
	}
	return shortfalls
}

// logProbabilityBelow returns log Φ(z), which is the log of the standard improvement plus the log of its slope.
func logProbabilityBelow(bound, mean, variance float64) sloped {
	stdDev := math.Sqrt(variance)
	z := (bound - mean) / stdDev
	improvement, slope := logStandardImprovement(z)
	value := improvement + math.Log(slope)
	byZ := -z // the limit of φ/Φ, where their logs are too large to subtract
	if z > -1e3 {
		byZ = math.Exp(distuv.UnitNormal.LogProb(z) - value)
	}
	return sloped{value: value, byMean: -byZ / stdDev, byVariance: -byZ * z / (2 * variance)}
}

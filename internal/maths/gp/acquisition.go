package gp

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	randomDraws = 128
	nearbyDraws = 64
	ascents     = 2 // from the best draws of each of those kinds

	// A basin is the points whose correlation with its lowest point is above basinCorrelation.
	// It is exhausted once the expected improvement is below minResultImprovement standard deviations of the results.
	basinCorrelation     = 0.5
	minResultImprovement = 2e-3
	maxExcluded          = 2 // basins
	stayOneIn            = 5 // one proposal in so many stays in an exhausted basin all the same

	// knownVariance is that of a prediction below which trying the point would tell nothing new.
	knownVariance = 1e-4
)

var ascentLimits = limits{evaluations: 40, tolerance: 1e-3}

// An acquisition is one search for the points of highest expected improvement.
type acquisition struct {
	posterior *posterior
	points    []Point   // that the posterior has observed
	ys        []float64 // their standardized results
	regions   []Region
	rng       *rand.Rand

	bar         float64 // is to be improved on in place of the lowest of ys, until a basin is excluded
	hasBar      bool
	ownVariance float64 // the part of a prediction's variance that promises no improvement

	minImprovement float64     // below it a basin is exhausted
	excluded       [][]float64 // the lowest points of exhausted basins
}

type candidate struct {
	Point
	logImprovement float64
}

// addPending takes the predicted mean for a point's result (the "kriging believer").
// That removes the uncertainty there, so proposals go elsewhere.
func (a *acquisition) addPending(p Point) {
	mean, _ := a.posterior.predict(p.X)
	a.posterior.observe(p.X, mean)
	a.points = append(a.points, p)
	a.ys = append(a.ys, mean)
}

// propose improves on the best result until its basin is exhausted. After that it mostly turns to the best
// result outside that basin, since plain expected improvement would refine a local minimum for ever.
// It turns back if the best that it finds there is already known, as on the sides of a single bowl.
func (a *acquisition) propose() []Point {
	inside := a.maximize()
	candidates := inside
	for len(a.excluded) < maxExcluded && a.isExhausted(candidates) {
		if a.rng.IntN(stayOneIn) == 0 {
			break
		}
		incumbent := a.points[a.ranking()[0]]
		a.excluded = append(a.excluded, incumbent.X)
		outside := a.maximize()
		if len(outside) == 0 {
			break
		}
		candidates = outside
	}
	if _, variance := a.posterior.predict(candidates[0].X); variance < knownVariance {
		return pointsOf(inside)
	}
	return pointsOf(candidates)
}

func pointsOf(candidates []candidate) []Point {
	points := make([]Point, len(candidates))
	for i, c := range candidates {
		points[i] = c.Point
	}
	return points
}

func (a *acquisition) isExhausted(sorted []candidate) bool {
	return len(sorted) > 0 && sorted[0].logImprovement < math.Log(a.minImprovement)
}

func (a *acquisition) isExcluded(x []float64) bool {
	k := a.posterior.kernel
	return slices.ContainsFunc(a.excluded, func(centre []float64) bool {
		covariance, _ := k.covariance(x, centre)
		return covariance > basinCorrelation*k.variance
	})
}

// ranking returns the indexes of the observed points that are not excluded, best first.
func (a *acquisition) ranking() []int {
	var indexes []int
	for i, p := range a.points {
		if !a.isExcluded(p.X) {
			indexes = append(indexes, i)
		}
	}
	slices.SortStableFunc(indexes, func(i, j int) int { return cmp.Compare(a.ys[i], a.ys[j]) })
	return indexes
}

// maximize returns candidates, best first: points drawn at random, points near the best observations,
// and the local maxima above the best of both.
func (a *acquisition) maximize() []candidate {
	ranking := a.ranking()
	if len(ranking) == 0 {
		return nil
	}
	random := make([]Point, randomDraws)
	for i := range random {
		random[i] = a.draw()
	}
	nearby := make([]Point, nearbyDraws)
	for i := range nearby {
		rank := max(0, i%8-3) // half go to the best observation, and an eighth to each of the next four
		nearby[i] = a.perturb(a.points[ranking[rank%len(ranking)]])
	}
	best := a.ys[ranking[0]]
	if a.hasBar && len(a.excluded) == 0 {
		best = a.bar
	}
	candidates := slices.Concat(a.scoreAndAscend(random, best), a.scoreAndAscend(nearby, best))
	sortCandidates(candidates)
	return candidates
}

func (a *acquisition) scoreAndAscend(points []Point, best float64) []candidate {
	candidates := a.score(points, best)
	sortCandidates(candidates)
	var maxima []Point
	for _, start := range candidates[:min(ascents, len(candidates))] {
		maxima = append(maxima, a.ascend(start.Point, best))
	}
	return append(candidates, a.score(maxima, best)...)
}

// score makes candidates of the points that are not excluded.
func (a *acquisition) score(points []Point, best float64) []candidate {
	candidates := make([]candidate, 0, len(points)+ascents)
	for _, p := range points {
		if a.isExcluded(p.X) {
			continue
		}
		mean, variance := a.predict(p.X)
		value, _, _ := logExpectedImprovement(best, mean, variance)
		candidates = append(candidates, candidate{Point: p, logImprovement: value})
	}
	return candidates
}

func (a *acquisition) predict(x []float64) (mean, variance float64) {
	mean, variance = a.posterior.predict(x)
	return mean, max(variance-a.ownVariance, minVariance)
}

func sortCandidates(candidates []candidate) {
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Compare(b.logImprovement, a.logImprovement)
	})
}

// draw returns a random point of a random region.
func (a *acquisition) draw() Point {
	region := a.drawRegion()
	return Point{Region: region, X: a.regions[region].Draw(a.rng)}
}

func (a *acquisition) drawRegion() int {
	total := 0.0
	for _, region := range a.regions {
		total += region.Chance
	}
	left := total * a.rng.Float64()
	for i, region := range a.regions {
		left -= region.Chance
		if left < 0 {
			return i
		}
	}
	return 0
}

// perturb moves a point a little. Now and then it takes its region and labels from a random draw.
func (a *acquisition) perturb(p Point) Point {
	const (
		relabelOneIn = 4
		maxStdDev    = 0.3
		minShare     = 0.03 // of maxStdDev; the share is drawn log-uniformly
	)
	moved := Point{Region: p.Region, X: slices.Clone(p.X)}
	if a.rng.IntN(relabelOneIn) == 0 {
		moved = a.draw()
	}
	region := a.regions[moved.Region]
	stdDev := maxStdDev * math.Pow(minShare, a.rng.Float64())
	for _, d := range region.Free {
		moved.X[d] = min(max(p.X[d]+stdDev*a.rng.NormFloat64(), 0), 1)
	}
	moved.X = region.Snap(moved.X)
	return moved
}

// ascend follows the gradient of the log expected improvement to a local maximum.
func (a *acquisition) ascend(from Point, best float64) Point {
	return a.climb(from, func(gradient, x []float64) float64 {
		mean, variance := a.predict(x)
		value, byMean, byVariance := logExpectedImprovement(best, mean, variance)
		a.posterior.gradient(gradient, x, byMean, byVariance)
		return value
	})
}

// climb finds a local maximum of f within a point's region.
// It works on angles θ with x = (1 + sin θ)/2, which keeps x in the cube without constraints.
func (a *acquisition) climb(from Point, f differentiable) Point {
	const offTheEdge = 0.999 // on the cube's edge the gradient by θ is zero
	region := a.regions[from.Region]
	if len(region.Free) == 0 {
		return from
	}
	x := slices.Clone(from.X)
	start := make([]float64, len(region.Free))
	for i, d := range region.Free {
		start[i] = math.Asin(offTheEdge * (2*x[d] - 1))
	}
	moveTo := func(angles []float64) {
		for i, d := range region.Free {
			x[d] = (1 + math.Sin(angles[i])) / 2
		}
	}
	byX := make([]float64, len(x))
	negated := func(gradient, angles []float64) float64 {
		moveTo(angles)
		value := f(byX, x)
		for i, d := range region.Free {
			gradient[i] = -byX[d] * math.Cos(angles[i]) / 2
		}
		return -value
	}
	moveTo(minimize(negated, start, ascentLimits))
	return Point{Region: from.Region, X: region.Snap(x)}
}

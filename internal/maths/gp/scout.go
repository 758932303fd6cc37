package gp

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	blindDraws  = 128
	nearbyDraws = 64
	climbs      = 4

	// A basin is the points whose correlation with its lowest is above basinCorrelation.
	// It is used up once the expected improvement is below usedUp standard deviations of the results.
	basinCorrelation = 0.5
	usedUp           = 2e-3
)

// A scout looks for the points of highest expected improvement.
type scout struct {
	*model
	regions []Region
	rng     *rand.Rand
	points  []Point
	ys      []float64

	avoided [][]float64 // the lowest points of basins that are used up
}

type candidate struct {
	Point
	promise float64
}

// candidates improves on the best result while that promises anything. After that it mostly turns to the best
// result outside that basin, since plain expected improvement would polish a local minimum for ever.
func (s *scout) candidates() []Point {
	found := s.search()
	for len(s.avoided) < 2 && len(found) > 0 && found[0].promise < math.Log(usedUp) && s.rng.IntN(5) > 0 {
		s.avoided = append(s.avoided, s.points[s.leaders()[0]].X)
		other := s.search()
		if len(other) == 0 {
			break
		}
		found = other
	}
	points := make([]Point, len(found))
	for i, c := range found {
		points[i] = c.Point
	}
	return points
}

func (s *scout) allowed(x []float64) bool {
	return !slices.ContainsFunc(s.avoided, func(centre []float64) bool {
		covariance, _ := s.between(x, centre)
		return covariance > basinCorrelation*s.variance
	})
}

// leaders returns the indexes of the allowed points, best first.
func (s *scout) leaders() (order []int) {
	for i, p := range s.points {
		if s.allowed(p.X) {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(s.ys[a], s.ys[b]) })
	return order
}

// search scores points drawn blindly and near the leaders, and climbs from the best of them.
func (s *scout) search() []candidate {
	leaders := s.leaders()
	if len(leaders) == 0 {
		return nil
	}
	best := s.ys[leaders[0]]
	var found []candidate
	try := func(region int, x []float64) {
		if s.allowed(x) {
			mean, variance := s.predict(x)
			promise, _, _ := logImprovement(best, mean, variance)
			found = append(found, candidate{Point{region, x}, promise})
		}
	}
	sortFrom := func(from int) {
		slices.SortStableFunc(found[from:], func(a, b candidate) int { return cmp.Compare(b.promise, a.promise) })
	}
	climbFrom := func(from int) {
		sortFrom(from)
		for _, start := range slices.Clone(found[from:min(from+climbs/2, len(found))]) {
			try(start.Region, s.climb(start.Point, best))
		}
	}
	for range blindDraws {
		region := s.drawRegion()
		try(region, s.regions[region].Draw(s.rng))
	}
	climbFrom(0)
	blind := len(found)
	for i := range nearbyDraws {
		try(s.near(s.points[leaders[max(0, i%8-3)%len(leaders)]]))
	}
	climbFrom(blind)
	sortFrom(0)
	return found
}

func (s *scout) drawRegion() int {
	total := 0.0
	for _, r := range s.regions {
		total += r.Chance
	}
	left := total * s.rng.Float64()
	for i, r := range s.regions {
		if left -= r.Chance; left < 0 {
			return i
		}
	}
	return 0
}

// near moves a point a little. Now and then it takes its labels from a blind draw.
func (s *scout) near(p Point) (region int, x []float64) {
	if region, x = p.Region, slices.Clone(p.X); s.rng.IntN(4) == 0 {
		region = s.drawRegion()
		x = s.regions[region].Draw(s.rng)
	}
	reach := 0.3 * math.Pow(0.03, s.rng.Float64())
	for _, d := range s.regions[region].Free {
		x[d] = min(max(p.X[d]+reach*s.rng.NormFloat64(), 0), 1)
	}
	return region, s.regions[region].Snap(x)
}

// climb follows the gradient of the expected improvement. Writing x as (1 + sin θ)/2 keeps it in the cube.
func (s *scout) climb(from Point, best float64) []float64 {
	region := s.regions[from.Region]
	if len(region.Free) == 0 {
		return from.X
	}
	x, byX, angles := slices.Clone(from.X), make([]float64, len(from.X)), make([]float64, len(region.Free))
	for i, d := range region.Free {
		angles[i] = math.Asin(0.999 * (2*x[d] - 1))
	}
	place := func(angles []float64) {
		for i, d := range region.Free {
			x[d] = (1 + math.Sin(angles[i])) / 2
		}
	}
	angles = minimize(angles, 40, 1e-3, func(gradient, angles []float64) float64 {
		place(angles)
		mean, variance := s.predict(x)
		promise, byMean, byVariance := logImprovement(best, mean, variance)
		s.gradient(byX, x, byMean, byVariance)
		for i, d := range region.Free {
			gradient[i] = -byX[d] * math.Cos(angles[i]) / 2
		}
		return -promise
	})
	place(angles)
	return region.Snap(x)
}

package gp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// A kernel is the Matérn 5/2 covariance function, with its own length scale for each dimension.
type kernel struct {
	unordered []bool    // such a dimension only tells equal from different
	weights   []float64 // 1 / length scale², by dimension
	variance  float64   // of the function
	noise     float64   // variance of an observation around the function

	curve *curveTerms // nil unless the last dimension is a training's time
}

// difference returns a − b along one dimension. Any two different labels are 1 apart.
func (k *kernel) difference(a, b []float64, dimension int) float64 {
	difference := a[dimension] - b[dimension]
	if difference != 0 && k.unordered[dimension] {
		return 1
	}
	return difference
}

// covariance returns the covariance of two points, and its derivative by their weighted squared distance.
func (k *kernel) covariance(a, b []float64) (value, slope float64) {
	correlation, slope := k.correlation(a, b)
	shared, own := k.amplitudes(a, b)
	return shared*correlation + own, shared * slope
}

// amplitudes returns what the correlation of two points is multiplied by, and what is then added to it.
func (k *kernel) amplitudes(a, b []float64) (shared, own float64) {
	if k.curve == nil {
		return k.variance, 0
	}
	left, sameCurve := overlap(a, b)
	return k.variance + k.curve.sharedDrift*left, sameCurve * (k.curve.offset + k.curve.ownDrift*left)
}

// varianceAt is the covariance of a point with itself.
func (k *kernel) varianceAt(x []float64) float64 {
	shared, own := k.amplitudes(x, x)
	return shared + own
}

// correlation is the Matérn function itself, with its slope.
func (k *kernel) correlation(a, b []float64) (value, slope float64) {
	squaredDistance := 0.0
	for d, weight := range k.weights {
		difference := k.difference(a, b, d)
		squaredDistance += weight * difference * difference
	}
	r := math.Sqrt(5 * squaredDistance)
	decay := math.Exp(-r)
	value = (1 + r + r*r/3) * decay
	slope = -5.0 / 6 * (1 + r) * decay
	return value, slope
}

// matrix returns the covariance matrix of observations at xs, and the slope of each pair i < j in order.
func (k *kernel) matrix(xs [][]float64) (covariances *mat.SymDense, slopes []float64) {
	n := len(xs)
	covariances = mat.NewSymDense(n, nil)
	slopes = make([]float64, 0, n*n/2)
	for i := range n {
		covariances.SetSym(i, i, k.varianceAt(xs[i])+k.noise)
		for j := i + 1; j < n; j++ {
			value, slope := k.covariance(xs[i], xs[j])
			covariances.SetSym(i, j, value)
			slopes = append(slopes, slope)
		}
	}
	return covariances, slopes
}

// curveTerms are the variances of what a smooth function of the point and the time leaves out of a learning curve.
// A drift is a random walk back from the curve's end: what a warm-up, a schedule or overfitting has yet to undo.
type curveTerms struct {
	sharedDrift float64 // is alike at points that are alike
	ownDrift    float64 // belongs to one curve
	offset      float64 // belongs to one curve, and stays to its end
}

// overlap returns the time that is left after the later of two samples, and 1 if they are of one curve or else 0.
func overlap(a, b []float64) (left, sameCurve float64) {
	last := len(a) - 1
	if slices.Equal(a[:last], b[:last]) {
		sameCurve = 1
	}
	return math.Sqrt(1 - max(a[last], b[last])), sameCurve // the root undoes atTime
}

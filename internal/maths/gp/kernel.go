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

	curve *curveTerms // nil unless a training's time follows the dimensions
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
	pair := k.pairInTime(a, b)
	shared = pair.correlation * (k.variance*pair.size + k.curve.sharedDrift*pair.left)
	return shared, pair.sameCurve * (k.curve.offset + k.curve.ownDrift*pair.left)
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
		var correlation, slope float64
		for j := i + 1; j < n; j++ {
			if j == i+1 || !k.samePlace(xs[j], xs[j-1]) {
				correlation, slope = k.correlation(xs[i], xs[j])
			}
			shared, own := k.amplitudes(xs[i], xs[j])
			covariances.SetSym(i, j, shared*correlation+own)
			slopes = append(slopes, shared*slope)
		}
	}
	return covariances, slopes
}

// samePlace reports whether two points differ in nothing but their time, and so have the same correlation with a third.
func (k *kernel) samePlace(a, b []float64) bool {
	return slices.Equal(a[:len(k.weights)], b[:len(k.weights)])
}

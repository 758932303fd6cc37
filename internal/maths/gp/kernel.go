package gp

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// A kernel is the Matérn 5/2 covariance function, with its own length scale for each dimension.
type kernel struct {
	unordered []bool    // such a dimension only tells equal from different
	weights   []float64 // 1 / length scale², by dimension
	variance  float64   // of the function
	noise     float64   // variance of an observation around the function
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
	squaredDistance := 0.0
	for d, weight := range k.weights {
		difference := k.difference(a, b, d)
		squaredDistance += weight * difference * difference
	}
	r := math.Sqrt(5 * squaredDistance)
	decay := k.variance * math.Exp(-r)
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
		covariances.SetSym(i, i, k.variance+k.noise)
		for j := i + 1; j < n; j++ {
			value, slope := k.covariance(xs[i], xs[j])
			covariances.SetSym(i, j, value)
			slopes = append(slopes, slope)
		}
	}
	return covariances, slopes
}

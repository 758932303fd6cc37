// Package gp minimizes a costly function on the unit cube with a Gaussian process and expected improvement.
package gp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A kernel is the Matérn 5/2 covariance, with its own length for each dimension.
type kernel struct {
	unordered       []bool    // such a dimension only tells equal from different
	weights         []float64 // 1 / length², by dimension
	variance, noise float64
}

func (k *kernel) gap(a, b []float64, dimension int) float64 {
	gap := a[dimension] - b[dimension]
	if gap != 0 && k.unordered[dimension] {
		return 1
	}
	return gap
}

// between returns the covariance of two points, and its derivative by their squared distance.
func (k *kernel) between(a, b []float64) (covariance, slope float64) {
	squared := 0.0
	for d, weight := range k.weights {
		gap := k.gap(a, b, d)
		squared += weight * gap * gap
	}
	r := math.Sqrt(5 * squared)
	decay := k.variance * math.Exp(-r)
	return (1 + r + r*r/3) * decay, -5. / 6 * (1 + r) * decay
}

// factor returns the Cholesky factorization of the points' covariance, or nil if rounding has spoiled it.
// If slopes is not nil, it gets the derivatives from between, for each pair i < j in order.
func (k *kernel) factor(xs [][]float64, slopes *[]float64) (*mat.SymDense, *mat.Cholesky) {
	covariance := mat.NewSymDense(len(xs), nil)
	for i, a := range xs {
		covariance.SetSym(i, i, k.variance+k.noise)
		for j := i + 1; j < len(xs); j++ {
			value, slope := k.between(a, xs[j])
			if covariance.SetSym(i, j, value); slopes != nil {
				*slopes = append(*slopes, slope)
			}
		}
	}
	var factors mat.Cholesky
	if !factors.Factorize(covariance) {
		return nil, nil
	}
	return covariance, &factors
}

// A model is a Gaussian process with mean 0, given some observations.
type model struct {
	*kernel
	xs      [][]float64
	lower   [][]float64 // rows of the covariance's Cholesky factor
	reduced []float64   // the observations, solved by lower

	covariances, slopes, solved []float64 // scratch
}

func newModel(k *kernel, xs [][]float64, ys []float64) *model {
	m := &model{kernel: k}
	for i, x := range xs {
		m.observe(x, ys[i])
	}
	return m
}

// observe extends the factorization by one row.
func (m *model) observe(x []float64, y float64) {
	mean, variance := m.predict(x)
	pivot := math.Sqrt(variance + m.noise)
	m.xs, m.lower = append(m.xs, x), append(m.lower, append(slices.Clone(m.solved), pivot))
	m.reduced = append(m.reduced, (y-mean)/pivot)
}

func (m *model) predict(x []float64) (mean, variance float64) {
	m.slopes, m.solved = m.slopes[:0], m.solved[:0]
	for i, row := range m.lower {
		covariance, slope := m.between(x, m.xs[i])
		m.slopes, m.solved = append(m.slopes, slope), append(m.solved, (covariance-floats.Dot(row[:i], m.solved))/row[i])
	}
	return floats.Dot(m.solved, m.reduced), max(m.variance-floats.Dot(m.solved, m.solved), 1e-14)
}

// gradient sets the derivative by x of byMean·mean + byVariance·variance, just after predict(x).
func (m *model) gradient(gradient, x []float64, byMean, byVariance float64) {
	shares := append(m.covariances[:0], m.reduced...)
	floats.Scale(byMean, shares)
	floats.AddScaled(shares, -2*byVariance, m.solved)
	clear(gradient)
	for i, row := range slices.Backward(m.lower) {
		shares[i] /= row[i]
		floats.AddScaled(shares[:i], -shares[i], row[:i])
		for d, weight := range m.weights {
			gradient[d] += shares[i] * m.slopes[i] * 2 * weight * m.gap(x, m.xs[i], d)
		}
	}
	m.covariances = shares
}

// logImprovement returns the log of the expected improvement on best, and its derivatives by mean and variance.
// The log keeps a slope where the improvement itself rounds to zero (Ament et al., 2023).
func logImprovement(best, mean, variance float64) (value, byMean, byVariance float64) {
	spread := math.Sqrt(variance)
	z := (best - mean) / spread
	logDensity := -z*z/2 - math.Log(2*math.Pi)/2
	var logGain, slope float64 // of z·Φ(z) + φ(z)
	if z > -20 {
		chance := math.Erfc(-z/math.Sqrt2) / 2
		gain := z*chance + math.Exp(logDensity)
		logGain, slope = math.Log(gain), chance/gain
	} else {
		logGain, slope = logDensity-math.Log(z*z+3), -z-2*z/(z*z+3)
	}
	return logGain + math.Log(spread), -slope / spread, (1 - slope*z) / (2 * variance)
}

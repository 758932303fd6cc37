package gp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// minVariance keeps a predicted variance positive in spite of rounding.
const minVariance = 1e-14

// A posterior is a Gaussian process with prior mean 0, given some observations.
// It keeps the Cholesky factor L of their covariance matrix, which grows by a row with each one.
type posterior struct {
	kernel   *kernel
	xs       [][]float64
	cholesky [][]float64 // the rows of L
	solvedY  []float64   // L⁻¹·y

	// Of the point last given to predict, where k holds its covariance with each of xs:
	solvedK []float64 // L⁻¹·k
	slopes  []float64 // the slopes that go with k

	scratch []float64
}

func newPosterior(k *kernel, xs [][]float64, ys []float64) *posterior {
	p := &posterior{kernel: k}
	for i, x := range xs {
		p.observe(x, ys[i])
	}
	return p
}

func (p *posterior) observe(x []float64, y float64) {
	mean, variance := p.predict(x)
	diagonal := math.Sqrt(variance + p.kernel.noise)
	row := append(slices.Clone(p.solvedK), diagonal)
	p.xs = append(p.xs, x)
	p.cholesky = append(p.cholesky, row)
	p.solvedY = append(p.solvedY, (y-mean)/diagonal)
}

// predict returns the mean and variance of the function at x, without the noise.
func (p *posterior) predict(x []float64) (mean, variance float64) {
	p.slopes = p.slopes[:0]
	p.solvedK = p.solvedK[:0]
	var correlation, byDistance float64
	for i, row := range p.cholesky { // forward substitution
		if i == 0 || !p.kernel.samePlace(p.xs[i], p.xs[i-1]) {
			correlation, byDistance = p.kernel.correlation(x, p.xs[i])
		}
		shared, own := p.kernel.amplitudes(x, p.xs[i])
		covariance := shared*correlation + own
		slope := shared * byDistance
		solved := (covariance - floats.Dot(row[:i], p.solvedK)) / row[i]
		p.slopes = append(p.slopes, slope)
		p.solvedK = append(p.solvedK, solved)
	}
	mean = floats.Dot(p.solvedK, p.solvedY)
	variance = p.kernel.varianceAt(x) - floats.Dot(p.solvedK, p.solvedK)
	return mean, max(variance, minVariance)
}

// gradient sets dst to the derivative by x of byMean·mean + byVariance·variance. It must follow predict(x).
func (p *posterior) gradient(dst, x []float64, byMean, byVariance float64) {
	// The derivative by k is L⁻ᵀ·(byMean·L⁻¹·y − 2·byVariance·L⁻¹·k).
	p.scratch = append(p.scratch[:0], p.solvedY...)
	byK := p.scratch
	floats.Scale(byMean, byK)
	floats.AddScaled(byK, -2*byVariance, p.solvedK)
	clear(dst)
	for i, row := range slices.Backward(p.cholesky) { // back substitution
		byK[i] /= row[i]
		floats.AddScaled(byK[:i], -byK[i], row[:i])
		for d, weight := range p.kernel.weights {
			dst[d] += byK[i] * p.slopes[i] * 2 * weight * p.kernel.difference(x, p.xs[i], d)
		}
	}
}

// logExpectedImprovement returns the log of the expected improvement on best, and its derivatives by mean and
// variance. The log keeps a slope where the improvement itself rounds to zero (Ament et al., 2023).
func logExpectedImprovement(best, mean, variance float64) (value, byMean, byVariance float64) {
	stdDev := math.Sqrt(variance)
	z := (best - mean) / stdDev
	standard, slope := logStandardImprovement(z)
	value = standard + math.Log(stdDev)
	byMean = -slope / stdDev
	byVariance = (1 - slope*z) / (2 * variance)
	return value, byMean, byVariance
}

// logStandardImprovement returns log(z·Φ(z) + φ(z)) and its derivative, for the standard normal Φ and φ.
func logStandardImprovement(z float64) (value, slope float64) {
	const farTail = -20 // below it the two terms cancel, and an asymptotic form takes over
	logDensity := -z*z/2 - math.Log(2*math.Pi)/2
	if z > farTail {
		probability := math.Erfc(-z/math.Sqrt2) / 2
		improvement := z*probability + math.Exp(logDensity)
		return math.Log(improvement), probability / improvement
	}
	return logDensity - math.Log(z*z+3), -z - 2*z/(z*z+3)
}

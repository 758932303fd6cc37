package gp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// A kernel is fitted by the logs of its hyperparameters, in this order: each weight, the variance, the noise,
// and any curveTerms.

const (
	minNoise = 1e-8 // keeps the covariance matrix of near-equal points invertible

	// The logs are clamped, since a line search may try any value.
	minLog = -30
	maxLog = 12

	// unlikely is the negative log-likelihood of a kernel whose covariance matrix cannot be inverted.
	unlikely = 1e12
)

var fitLimits = limits{evaluations: 25, tolerance: 1e-2}

// A prior is a normal distribution for the log of a hyperparameter.
type prior struct{ mean, stdDev float64 }

// The priors are for standardized results.
var (
	labelWeightPrior = prior{mean: -1, stdDev: 1.5}
	variancePrior    = prior{mean: 0, stdDev: 1.5}
	noisePrior       = prior{mean: -7, stdDev: 4}
)

// orderedWeightPrior expects a length scale of a quarter of the cube's diagonal.
func orderedWeightPrior(dimensions int) prior {
	return prior{mean: math.Log(16 / float64(dimensions)), stdDev: 1.5}
}

// smoothWeightPrior expects a length scale of over half the diagonal, and is surer of it.
func smoothWeightPrior(dimensions int) prior {
	return prior{mean: math.Log(3 / float64(dimensions)), stdDev: 1}
}

// weightPriors returns a prior for each dimension, given that of the ordered ones.
func weightPriors(unordered []bool, ordered prior) []prior {
	var priors []prior
	for _, isUnordered := range unordered {
		if isUnordered {
			priors = append(priors, labelWeightPrior)
		} else {
			priors = append(priors, ordered)
		}
	}
	return priors
}

func kernelFromLogs(unordered []bool, logs []float64) *kernel {
	values := make([]float64, len(logs))
	for i, log := range logs {
		values[i] = math.Exp(min(max(log, minLog), maxLog))
	}
	n := len(unordered)
	k := &kernel{unordered: unordered, weights: values[:n], variance: values[n], noise: minNoise + values[n+1]}
	if terms := values[n+2:]; len(terms) > 0 {
		k.curve = &curveTerms{
			sharedDrift: terms[0], ownDrift: terms[1], offset: terms[2], timeWeight: terms[3], growth: terms[4],
		}
	}
	return k
}

// fitKernel returns the kernel that is most probable given the observations: the maximum a posteriori estimate.
func fitKernel(unordered []bool, xs [][]float64, ys []float64) *kernel {
	priors := weightPriors(unordered, orderedWeightPrior(len(unordered)))
	return fitKernelUnder(append(priors, variancePrior, noisePrior), unordered, xs, ys)
}

// fitSearchKernel is like fitKernel, but expects a smoother function while there are few observations.
// They can show a trend across the cube, and a kernel that chased their details would miss it.
// Labels get no such benefit of the doubt: under each of them the best values lie elsewhere, so there is no one trend.
func fitSearchKernel(unordered []bool, xs [][]float64, ys []float64) *kernel {
	const fewPerDimension = 6
	if len(xs) >= fewPerDimension*len(unordered) || slices.Contains(unordered, true) {
		return fitKernel(unordered, xs, ys)
	}
	priors := weightPriors(unordered, smoothWeightPrior(len(unordered)))
	return fitKernelUnder(append(priors, variancePrior, noisePrior), unordered, xs, ys)
}

func fitKernelUnder(priors []prior, unordered []bool, xs [][]float64, ys []float64) *kernel {
	start := make([]float64, len(priors))
	for i, prior := range priors {
		start[i] = prior.mean
	}
	if len(xs) == 0 {
		return kernelFromLogs(unordered, start)
	}
	negativeLogPosterior := func(gradient, logs []float64) float64 {
		value := kernelFromLogs(unordered, logs).negativeLogLikelihood(gradient, xs, ys)
		for i, prior := range priors {
			z := (logs[i] - prior.mean) / prior.stdDev
			value += z * z / 2
			gradient[i] += z / prior.stdDev
		}
		return value
	}
	return kernelFromLogs(unordered, minimize(negativeLogPosterior, start, fitLimits))
}

// negativeLogLikelihood returns (yᵀ·K⁻¹·y + log det K)/2 for the covariance matrix K, leaving out the constant
// term. It sets the gradient by the logs of the hyperparameters, which is trace((K⁻¹ − α·αᵀ)·∂K)/2 for α = K⁻¹·y.
func (k *kernel) negativeLogLikelihood(gradient []float64, xs [][]float64, ys []float64) float64 {
	clear(gradient)
	covariances, slopes := k.matrix(xs)
	var cholesky mat.Cholesky
	if !cholesky.Factorize(covariances) {
		return unlikely
	}
	var inverse mat.SymDense
	if err := cholesky.InverseTo(&inverse); err != nil {
		return unlikely
	}
	y := mat.NewVecDense(len(ys), ys)
	var alpha mat.VecDense
	alpha.MulVec(&inverse, y)

	var byNoise float64
	pair := 0
	for i := range xs {
		onDiagonal := (inverse.At(i, i) - alpha.AtVec(i)*alpha.AtVec(i)) / 2
		k.addAmplitudeGradient(gradient, onDiagonal, k.varianceAt(xs[i]), xs[i], xs[i])
		byNoise += onDiagonal * (k.noise - minNoise)
		for j := i + 1; j < len(xs); j++ {
			offDiagonal := inverse.At(i, j) - alpha.AtVec(i)*alpha.AtVec(j) // counts for (j, i) too
			k.addAmplitudeGradient(gradient, offDiagonal, covariances.At(i, j), xs[i], xs[j])
			for d, weight := range k.weights {
				difference := k.difference(xs[i], xs[j], d)
				gradient[d] += offDiagonal * slopes[pair] * weight * difference * difference
			}
			pair++
		}
	}
	gradient[len(k.weights)+1] = byNoise
	return (mat.Dot(y, &alpha) + cholesky.LogDet()) / 2
}

// addAmplitudeGradient adds a multiple of the derivatives of one covariance by the logs of the variance and of any
// curveTerms.
func (k *kernel) addAmplitudeGradient(gradient []float64, multiple, covariance float64, a, b []float64) {
	n := len(k.weights)
	if k.curve == nil {
		gradient[n] += multiple * covariance
		return
	}
	shared, own := k.amplitudes(a, b)
	pair := k.pairInTime(a, b)
	correlated := multiple * pair.correlation * (covariance - own) / shared
	byVariance := correlated * k.variance * pair.size
	gradient[n] += byVariance
	byTerms := gradient[n+2:]
	byTerms[0] += correlated * k.curve.sharedDrift * pair.left
	byTerms[1] += multiple * k.curve.ownDrift * pair.left * pair.sameCurve
	byTerms[2] += multiple * k.curve.offset * pair.sameCurve
	byTerms[3] += multiple * (covariance - own) * (pair.correlation - 1)
	byTerms[4] += byVariance * pair.sizeSlope
}

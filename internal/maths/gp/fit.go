package gp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
)

// leastNoise keeps the covariance of near-equal points invertible.
const leastNoise = 1e-8

// A belief is a normal prior on the log of one of a kernel's settings.
type belief struct{ centre, spread float64 }

// beliefs returns the priors of each weight, the variance and the noise, for standardized results.
func beliefs(unordered []bool) []belief {
	var all []belief
	for _, isUnordered := range unordered {
		if isUnordered {
			all = append(all, belief{-1, 1.5})
		} else {
			all = append(all, belief{math.Log(16 / float64(len(unordered))), 1.5})
		}
	}
	return append(all, belief{0, 1.5}, belief{-7, 4})
}

func kernelAt(unordered []bool, logs []float64) *kernel {
	values := make([]float64, len(logs))
	for i, log := range logs {
		values[i] = math.Exp(min(max(log, -30), 12))
	}
	n := len(unordered)
	return &kernel{unordered, values[:n], values[n], leastNoise + values[n+1]}
}

// fit returns the kernel that is most probable given the observations.
func fit(unordered []bool, xs [][]float64, ys []float64) *kernel {
	priors := beliefs(unordered)
	start := make([]float64, len(priors))
	for i, prior := range priors {
		start[i] = prior.centre
	}
	if len(xs) == 0 {
		return kernelAt(unordered, start)
	}
	best := minimize(start, 25, 1e-2, func(gradient, logs []float64) float64 {
		surprise := kernelAt(unordered, logs).surprise(gradient, xs, ys)
		for i, prior := range priors {
			z := (logs[i] - prior.centre) / prior.spread
			surprise, gradient[i] = surprise+z*z/2, gradient[i]+z/prior.spread
		}
		return surprise
	})
	return kernelAt(unordered, best)
}

// surprise is the negative log likelihood of the observations. It sets the gradient by the logs of the kernel's settings.
func (k *kernel) surprise(gradient []float64, xs [][]float64, ys []float64) float64 {
	clear(gradient)
	n := len(xs)
	slopes := make([]float64, 0, n*n/2)
	covariance, factors := k.factor(xs, &slopes)
	var inverse mat.SymDense
	if factors == nil || factors.InverseTo(&inverse) != nil {
		return 1e12
	}
	var solved mat.VecDense
	y := mat.NewVecDense(n, ys)
	solved.MulVec(&inverse, y)
	byWeight, byVariance, byNoise := gradient[:len(k.weights)], &gradient[len(k.weights)], &gradient[len(k.weights)+1]
	for i, a := range xs {
		own := (inverse.At(i, i) - solved.AtVec(i)*solved.AtVec(i)) / 2
		*byVariance += own * k.variance
		*byNoise += own * (k.noise - leastNoise)
		for j := i + 1; j < n; j++ {
			pair := inverse.At(i, j) - solved.AtVec(i)*solved.AtVec(j)
			*byVariance += pair * covariance.At(i, j)
			for d, weight := range k.weights {
				gap := k.gap(a, xs[j], d)
				byWeight[d] += pair * slopes[0] * weight * gap * gap
			}
			slopes = slopes[1:]
		}
	}
	return (mat.Dot(y, &solved) + factors.LogDet()) / 2
}

// minimize runs L-BFGS on a function that gives its value and gradient together, and returns the best point it saw.
func minimize(start []float64, evaluations int, tolerance float64, f func(gradient, x []float64) float64) []float64 {
	var at []float64
	var value float64
	gradient := make([]float64, len(start))
	best, lowest := start, math.Inf(1)
	evaluate := func(x []float64) float64 {
		if !slices.Equal(x, at) {
			at = slices.Clone(x)
			if value = f(gradient, at); value < lowest {
				best, lowest = at, value
			}
		}
		return value
	}
	// A line search that stalls is an error to gonum, but the best point so far still serves.
	_, _ = optimize.Minimize(
		optimize.Problem{Func: evaluate, Grad: func(dst, x []float64) { evaluate(x); copy(dst, gradient) }},
		start,
		&optimize.Settings{FuncEvaluations: evaluations, Converger: &optimize.FunctionConverge{Absolute: tolerance, Iterations: 2}},
		&optimize.LBFGS{},
	)
	return best
}

package tasks

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/sweep/sweep/internal/tasks/table"
	"github.com/sweep/sweep/param"
)

var syntheticSettings = []param.Def{
	rowsSetting,
	{Name: "features", Help: "columns", Default: 20.0, Numbers: param.Integers(1, table.MaxColumns)},
	classesSetting,
	{
		Name:    "condition",
		Help:    "of the features' covariance",
		Default: 100.0,
		Numbers: param.Interval{Min: 1, Max: 1e9},
	},
	signalNoiseSetting,
}

var classesSetting = param.Def{
	Name:    "classes",
	Help:    "for softmax and mlp; logistic has 2",
	Default: 3.0,
	Numbers: param.Integers(2, table.MaxCategories),
}

var signalNoiseSetting = param.Def{
	Name:    "noise",
	Help:    "as a share of the signal's spread",
	Default: 0.3,
	Numbers: param.Interval{Max: 1e6},
}

// synthetic draws each row's features as a first-order autoregressive series, so each is correlated with the one
// before. The target is a linear score plus noise, or the class with the highest such score.
func synthetic(task *Task, settings param.Values) (*table.Table, error) {
	features := settings.Int("features")
	noise := settings.Float("noise")
	correlation := correlationForCondition(features, settings.Float("condition"))

	weightRNG := newRandom(1, dataStream)
	trueWeights := make([][]float64, scoreCount(task, settings))
	for i := range trueWeights {
		trueWeights[i] = drawUnitVarianceWeights(weightRNG, features, correlation)
	}

	scores := make([]float64, len(trueWeights))
	return generate(numberedFeatures(settings), settings, func(rng *rand.Rand, x []float32) float64 {
		drawAutoregressive(rng, x, correlation)
		for class, weights := range trueWeights {
			scores[class] = noise * rng.NormFloat64()
			for i, weight := range weights {
				scores[class] += float64(weight * float64(x[i]))
			}
		}
		return targetOf(task, scores)
	})
}

// targetOf returns a regression's one score, or the class with the highest.
func targetOf(task *Task, scores []float64) float64 {
	if task.target == numericTarget {
		return scores[0]
	}
	return float64(floats.MaxIdx(scores))
}

// scoreCount returns the number of linear scores: one for each class, or one for a regression.
func scoreCount(task *Task, settings param.Values) int {
	switch task.target {
	case numericTarget:
		return 1
	case binaryTarget:
		return 2
	default:
		return settings.Int("classes")
	}
}

// drawAutoregressive fills x with standard normal numbers, of which neighbours have the given correlation.
func drawAutoregressive(rng *rand.Rand, x []float32, correlation float64) {
	innovation := math.Sqrt(1 - float64(correlation*correlation))
	value := rng.NormFloat64()
	for i := range x {
		x[i] = float32(value)
		value = float64(correlation*value) + float64(innovation*rng.NormFloat64())
	}
}

// drawUnitVarianceWeights draws weights whose score has variance 1 on features from drawAutoregressive.
func drawUnitVarianceWeights(rng *rand.Rand, features int, correlation float64) []float64 {
	weights := make([]float64, features)
	variance := 0.0   // of the score so far
	covariance := 0.0 // of the score so far with the next feature
	for i := range weights {
		weight := rng.NormFloat64()
		weights[i] = weight
		variance = variance + float64(weight*weight) + float64(2*weight*covariance)
		covariance = correlation * (covariance + weight)
	}
	for i := range weights {
		weights[i] /= math.Sqrt(variance)
	}
	return weights
}

// correlationForCondition finds the r for which the covariance r^|i−j| of n features has the given condition number.
func correlationForCondition(n int, condition float64) float64 {
	if n == 1 {
		return 0
	}
	return bisect(0, 1, func(r float64) bool {
		return eigenvalueDenominator(n, n, r) > condition*eigenvalueDenominator(n, 1, r)
	})
}

// eigenvalueDenominator returns 1 − 2r·cos θ + r², where (n+1)θ + 2·atan2(r·sin θ, 1 − r·cos θ) = kπ.
// The k-th largest eigenvalue of the covariance r^|i−j| of n features is 1 − r² over that.
func eigenvalueDenominator(n, k int, r float64) float64 {
	theta := bisect(0, math.Pi, func(theta float64) bool {
		phase := math.Atan2(r*math.Sin(theta), 1-float64(r*math.Cos(theta)))
		return float64(float64(n+1)*theta)+2*phase > float64(k)*math.Pi
	})
	return 1 - float64(2*r*math.Cos(theta)) + float64(r*r)
}

// bisect returns the point between low and high at which tooHigh turns true.
func bisect(low, high float64, tooHigh func(float64) bool) float64 {
	const halvings = 40
	for range halvings {
		middle := (low + high) / 2
		if tooHigh(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	return low
}

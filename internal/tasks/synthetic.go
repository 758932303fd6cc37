package tasks

import (
	"math"
	"math/rand/v2"

	"github.com/sweep/sweep/internal/tasks/table"
	"github.com/sweep/sweep/param"
)

// synthetic draws features in a chain, each correlated with the one before. The target is a linear
// score plus noise, or the class with the highest such score.
func synthetic(task *Task, settings param.Values) (*table.Table, error) {
	features, noise := settings.Int("features"), settings.Float("noise")
	link := chainCorrelation(features, settings.Float("condition"))
	scores := map[targetKind]int{number: 1, twoClasses: 2, classes: settings.Int("classes")}[task.target]
	truth, rng := make([][]float64, scores), newRandom(1, dataStream)
	for i := range truth {
		truth[i] = unitScore(rng, features, link)
	}
	return generate(settings, func(rng *rand.Rand, x []float32) float64 {
		value := rng.NormFloat64()
		for i := range x {
			x[i], value = float32(value), link*value+math.Sqrt(1-link*link)*rng.NormFloat64()
		}
		top, class := math.Inf(-1), 0
		for i, weights := range truth {
			score := noise * rng.NormFloat64()
			for j, w := range weights {
				score += w * float64(x[j])
			}
			if score > top {
				top, class = score, i
			}
		}
		if task.target == number {
			return top
		}
		return float64(class)
	})
}

// unitScore draws weights whose score has variance 1 on the chain.
func unitScore(rng *rand.Rand, features int, link float64) []float64 {
	weights, variance, carried := make([]float64, features), 0.0, 0.0
	for i := range weights {
		w := rng.NormFloat64()
		weights[i], variance, carried = w, variance+w*w+2*w*carried, link*(carried+w)
	}
	for i := range weights {
		weights[i] /= math.Sqrt(variance)
	}
	return weights
}

// chainCorrelation finds the r for which the covariance r^|i−j| of n features has the given condition number.
// Its k-th eigenvalue is (1−r²)/(1 − 2r·cos θ + r²), where (n+1)θ + 2·atan2(r·sin θ, 1 − r·cos θ) = kπ.
func chainCorrelation(n int, condition float64) float64 {
	if n == 1 {
		return 0
	}
	return bisect(0, 1, func(r float64) bool {
		inverse := func(k int) float64 {
			theta := bisect(0, math.Pi, func(theta float64) bool {
				return float64(n+1)*theta+2*math.Atan2(r*math.Sin(theta), 1-r*math.Cos(theta)) > float64(k)*math.Pi
			})
			return 1 - 2*r*math.Cos(theta) + r*r
		}
		return inverse(n) > condition*inverse(1)
	})
}

func bisect(low, high float64, tooHigh func(float64) bool) float64 {
	for range 40 {
		if middle := (low + high) / 2; tooHigh(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	return low
}

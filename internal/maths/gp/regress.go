package gp

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"
)

// Simulator fits a Gaussian process to results that are not all alike, and returns a function that makes up the result
// at any point: the model's mean there, plus as much noise as the results had.
func Simulator(unordered []bool, xs [][]float64, results []float64, rng *rand.Rand) func(x []float64) float64 {
	centre, spread := stat.PopMeanStdDev(results, nil)
	ys := make([]float64, len(results))
	for i, result := range results {
		ys[i] = (result - centre) / spread
	}
	model := newPosterior(fitKernel(unordered, xs, ys), xs, ys)
	return func(x []float64) float64 {
		mean, _ := model.predict(x)
		return centre + spread*(mean+math.Sqrt(model.kernel.noise)*rng.NormFloat64())
	}
}

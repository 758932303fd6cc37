package tasks

import (
	"math"
	"slices"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

var mlpParams = slices.Concat(batchParams, []param.Def{
	{Name: "hidden", Help: "units in each hidden layer", Default: 64.0, Numbers: param.Integers(1, 1<<16)},
	{Name: "layers", Help: "hidden layers", Default: 1.0, Numbers: param.Integers(1, 100)},
})

var mlpOptionalParams = []param.Def{activationParam, Dropout}

var mlp = &Task{
	Name:     "mlp",
	Help:     "a dense network for classes, by cross-entropy",
	Params:   mlpParams,
	optional: mlpOptionalParams,
	Data:     "digits",
	target:   multiclassTarget,
	newLoss:  newCrossEntropy,
}

var mlpRegression = &Task{
	Name:     "mlp-regression",
	Help:     "a dense network for a number, by mean squared error",
	Params:   mlpParams,
	optional: mlpOptionalParams,
	Data:     "friedman",
	target:   numericTarget,
	newLoss:  newSquaredError,
}

// drawWeights starts every lane from the same weights, uniform in ±1/sqrt(inputs). Biases, in row 0, stay zero.
func drawWeights(layers []vec.Matrix, seed int64) {
	rng := newRandom(seed, weightStream)
	for _, layer := range layers {
		inputs := layer.Rows - 1
		bound := 1 / math.Sqrt(float64(inputs))
		for row := 1; row < layer.Rows; row++ {
			for col := range layer.Cols {
				weight := (2*rng.Float64() - 1) * bound
				vec.Fill(layer.At(row, col), float32(weight))
			}
		}
	}
}

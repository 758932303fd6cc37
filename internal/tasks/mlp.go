package tasks

import (
	"math"
	"slices"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

var mlpParams = append(slices.Clone(batchParams),
	param.Def{Name: "hidden", Help: "units in each hidden layer", Default: 64.0, Numbers: param.Integers(1, 1<<16)},
	param.Def{Name: "layers", Help: "hidden layers", Default: 1.0, Numbers: param.Integers(1, 100)},
)

var mlp = &Task{
	Name: "mlp", Help: "a ReLU network for classes, by cross-entropy",
	Params: mlpParams, Data: "digits", target: classes, loss: crossEntropy,
}

var mlpRegression = &Task{
	Name: "mlp-regression", Help: "a ReLU network for a number, by mean squared error",
	Params: mlpParams, Data: "friedman", target: number, loss: squaredError,
}

// drawWeights starts every lane from the same weights, uniform in ±1/sqrt(inputs). Biases stay zero.
func drawWeights(layers []vec.Matrix, seed int64) {
	rng := newRandom(seed, weightStream)
	for _, layer := range layers {
		bound := 1 / math.Sqrt(float64(layer.Rows-1))
		for row := 1; row < layer.Rows; row++ {
			for col := range layer.Cols {
				vec.Fill(layer.At(row, col), float32((2*rng.Float64()-1)*bound))
			}
		}
	}
}

package tasks

import "github.com/sweep/sweep/internal/vec"

var linear = &Task{
	Name: "linear", Help: "linear regression, by mean squared error",
	Params: batchParams, Data: "synthetic", target: number, loss: squaredError,
}

func squaredError(n *network) lossFunc {
	return func(size int, scale float32) {
		vec.SquaredError(n.outputs.Data[:size], n.labels, n.losses, scale)
	}
}

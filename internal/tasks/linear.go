package tasks

import "github.com/sweep/sweep/internal/maths/vec"

var linear = &Task{
	Name: "linear", Help: "linear regression, by mean squared error",
	Params: batchParams, Data: "synthetic", target: number, loss: squaredError,
}

func squaredError(n *network) loss {
	train := func(size int, scale float32) { vec.SquaredError(n.outputs.Data[:size], n.labels, n.losses, scale) }
	return loss{train: train, score: func(size int) { train(size, 0) }}
}

package tasks

import "github.com/sweep/sweep/internal/maths/vec"

var linear = &Task{
	Name:    "linear",
	Help:    "linear regression, by mean squared error",
	Params:  batchParams,
	Data:    "synthetic",
	target:  numericTarget,
	newLoss: newSquaredError,
}

// squaredError is the loss of a regression.
type squaredError struct{ lossBuffers }

func newSquaredError(buffers lossBuffers) lossFunction {
	return &squaredError{lossBuffers: buffers}
}

func (l *squaredError) train(size int, scale float32) {
	vec.SquaredError(l.outputs.Data[:size], l.labels, l.losses, scale)
}

func (l *squaredError) evaluate(size int) { l.train(size, 0) }

func (l *squaredError) flush(int) {}

func (l *squaredError) release() {}

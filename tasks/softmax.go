package tasks

import "github.com/sweep/sweep/internal/vec"

var softmax = &Task{
	Name: "softmax", Help: "softmax regression for any number of classes, by cross-entropy",
	Params: batchParams, Data: "digits", target: classes, loss: crossEntropy,
}

func crossEntropy(n *network) lossFunc {
	top, guess, total := vec.New(len(n.labels)), vec.New(len(n.labels)), vec.New(len(n.labels))
	return func(size int, scale float32) {
		logits := func(class int) []float32 { return n.outputs.Data[class*n.outputs.ColStep:][:size] }
		copy(top, logits(0))
		clear(guess[:size])
		clear(total[:size])
		for class := 1; class < n.outputs.Cols; class++ {
			vec.SoftmaxTop(logits(class), top, guess, float32(class))
		}
		for class := range n.outputs.Cols {
			vec.SoftmaxExp(logits(class), n.labels, top, total, n.losses, float32(class))
		}
		vec.SoftmaxLog(total[:size], n.labels, guess, n.losses, n.hits)
		for class := 0; class < n.outputs.Cols && scale != 0; class++ {
			vec.SoftmaxSlope(logits(class), n.labels, total, float32(class), scale)
		}
	}
}

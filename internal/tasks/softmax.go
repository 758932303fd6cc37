package tasks

import "github.com/sweep/sweep/internal/maths/vec"

var softmax = &Task{
	Name: "softmax", Help: "softmax regression for any number of classes, by cross-entropy",
	Params: batchParams, Data: "digits", target: classes, loss: crossEntropy,
}

// slab is how many logits of each class go through the passes together, so that they stay in the first-level cache.
const slab = 512

func crossEntropy(n *network) loss {
	top, guess, total := vec.New(slab), vec.New(slab), vec.New(slab)
	passes := func(size int, scale float32, scoring bool) {
		for from := 0; from < size; from += slab {
			width := min(slab, size-from)
			logits := func(class int) []float32 { return n.outputs.Data[class*n.outputs.ColStep+from:][:width] }
			labels, losses := n.labels[from:], n.losses[from:]
			copy(top, logits(0))
			clear(guess[:width])
			clear(total[:width])
			for class := 1; class < n.outputs.Cols; class++ {
				if scoring {
					vec.SoftmaxTop(logits(class), top, guess, float32(class))
				} else {
					vec.Max(top[:width], logits(class))
				}
			}
			for class := range n.outputs.Cols {
				vec.SoftmaxExp(logits(class), labels, top, total, losses, float32(class))
			}
			vec.SoftmaxLog(total[:width], labels, guess, losses, n.hits[from:])
			for class := 0; class < n.outputs.Cols && !scoring; class++ {
				vec.SoftmaxSlope(logits(class), labels, total, float32(class), scale)
			}
		}
	}
	return loss{
		train: func(size int, scale float32) { passes(size, scale, false) },
		score: func(size int) { passes(size, 0, true) },
	}
}

package tasks

import "github.com/sweep/sweep/internal/maths/vec"

var softmax = &Task{
	Name:    "softmax",
	Help:    "softmax regression for any number of classes, by cross-entropy",
	Params:  batchParams,
	Data:    "digits",
	target:  multiclassTarget,
	newLoss: newCrossEntropy,
}

// crossEntropy is the loss of one logit for each class. Its own slices hold one tile.
type crossEntropy struct {
	lossBuffers
	maxLogit   []float32 // subtracted before the exponential, so that it cannot overflow
	prediction []float32 // the class with the highest logit; found only by evaluate
	normalizer []float32 // the sum of the exponentials, and then its inverse
}

func newCrossEntropy(buffers lossBuffers) lossFunction {
	return &crossEntropy{
		lossBuffers: buffers,
		maxLogit:    vec.New(tileSize),
		prediction:  vec.New(tileSize),
		normalizer:  vec.New(tileSize),
	}
}

func (l *crossEntropy) train(size int, scale float32) {
	classes := l.outputs.Cols
	for from := 0; from < size; from += tileSize {
		width := min(tileSize, size-from)
		l.startTile(from, width)
		for class := 1; class < classes; class++ {
			vec.Max(l.maxLogit[:width], l.logits(class, from, width))
		}
		l.addLosses(from, width)
		for class := range classes {
			vec.SoftmaxSlope(l.logits(class, from, width), l.labels[from:], l.normalizer, float32(class), scale)
		}
	}
}

func (l *crossEntropy) evaluate(size int) {
	for from := 0; from < size; from += tileSize {
		width := min(tileSize, size-from)
		l.startTile(from, width)
		for class := 1; class < l.outputs.Cols; class++ {
			vec.SoftmaxTop(l.logits(class, from, width), l.maxLogit, l.prediction, float32(class))
		}
		l.addLosses(from, width)
	}
}

func (l *crossEntropy) flush(int) {}

func (l *crossEntropy) release() { vec.Release(l.maxLogit, l.prediction, l.normalizer) }

// logits returns one class's part of a tile.
func (l *crossEntropy) logits(class, from, width int) []float32 {
	start := class*l.outputs.ColStep + from
	return l.outputs.Data[start : start+width]
}

// startTile takes class 0 as the highest so far.
func (l *crossEntropy) startTile(from, width int) {
	copy(l.maxLogit, l.logits(0, from, width))
	clear(l.prediction[:width])
	clear(l.normalizer[:width])
}

// addLosses needs maxLogit. It replaces the logits with their exponentials.
func (l *crossEntropy) addLosses(from, width int) {
	labels := l.labels[from:]
	losses := l.losses[from:]
	for class := range l.outputs.Cols {
		vec.SoftmaxExp(l.logits(class, from, width), labels, l.maxLogit, l.normalizer, losses, float32(class))
	}
	vec.SoftmaxLog(l.normalizer[:width], labels, l.prediction, losses, l.hits[from:])
}

package tasks

import "github.com/sweep/sweep/internal/maths/vec"

var logistic = &Task{
	Name:    "logistic",
	Help:    "logistic regression for two classes, by cross-entropy",
	Params:  batchParams,
	Data:    "breast-cancer",
	target:  binaryTarget,
	newLoss: newBinaryCrossEntropy,
}

// binaryCrossEntropy is the loss of one logit. To save a logarithm for each row, it keeps each running sum as
// losses + log(1 + excess), and takes the logarithm in flush.
type binaryCrossEntropy struct {
	lossBuffers
	odds   []float32 // of the less likely label, for one tile
	excess []float32
}

func newBinaryCrossEntropy(buffers lossBuffers) lossFunction {
	return &binaryCrossEntropy{lossBuffers: buffers, odds: vec.New(tileSize), excess: vec.New(len(buffers.losses))}
}

func (l *binaryCrossEntropy) train(size int, scale float32) {
	for from := 0; from < size; from += tileSize {
		logits := l.outputs.Data[from:min(from+tileSize, size)]
		vec.LogitOdds(l.odds[:len(logits)], logits)
		vec.LogitSlope(logits, l.odds, l.labels[from:], l.losses[from:], l.excess[from:], scale)
	}
}

func (l *binaryCrossEntropy) evaluate(size int) {
	for from := 0; from < size; from += tileSize {
		logits := l.outputs.Data[from:min(from+tileSize, size)]
		vec.LogitOdds(l.odds[:len(logits)], logits)
		vec.LogitScore(logits, l.odds, l.labels[from:], l.losses[from:], l.excess[from:], l.hits[from:])
	}
}

func (l *binaryCrossEntropy) flush(size int) {
	vec.AddLog1p(l.losses[:size], l.excess)
}

func (l *binaryCrossEntropy) release() { vec.Release(l.odds, l.excess) }

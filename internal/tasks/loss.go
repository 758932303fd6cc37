package tasks

import "github.com/sweep/sweep/internal/maths/vec"

// A lossFunction adds the losses of a chunk of rows to the running sums in its lossBuffers.
// Each method takes the size of the chunk, as rows times lanes.
type lossFunction interface {
	// train also replaces the outputs with scale times the loss's derivative.
	train(size int, scale float32)
	// evaluate also counts the right answers, if there are classes.
	evaluate(size int)
	// flush adds to the running sums any part of the losses that the other two have deferred.
	flush(size int)
	// release gives the function's own arrays to vec.Release.
	release()
}

// lossBuffers are what a network shares with its loss function. The slices are indexed by row of the chunk, then lane.
type lossBuffers struct {
	outputs vec.Matrix // each output's rows lie together, so that a loss is computed by flat passes over them
	labels  []float32
	losses  []float32 // running sums
	hits    []float32 // running counts of right answers
}

// tileSize is how many logits of each class go through a loss's passes together, to stay in the first-level cache.
const tileSize = 512

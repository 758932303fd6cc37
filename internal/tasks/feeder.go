package tasks

import "github.com/sweep/sweep/internal/maths/vec"

// A feeder brings the rows of a pass to a network's first layer, a chunk at a time. It gathers several small chunks
// at once, so that their waits for memory overlap.
type feeder struct {
	split  *Split
	inputs vec.Matrix // the current chunk comes first; it is sparse if the split is
	labels []float32  // of the gathered rows

	upcoming []int32 // the rows of the pass that are yet to be gathered
	atOnce   int     // the rows that are gathered together, unless a chunk has more
	gathered int
	used     int // of the gathered rows
}

// maxGatheredFloats bounds the chunks that are gathered together, which wait in the first-level cache.
const maxGatheredFloats = 1024

func newFeeder(split *Split) *feeder {
	return &feeder{
		split:  split,
		inputs: vec.NewMatrix(chunkRows, split.RowFloats(len(split.Inputs)), 1),
		labels: make([]float32, chunkRows),
	}
}

// start begins a pass over some rows, in batches of a size.
func (f *feeder) start(rows []int32, batchSize int) {
	room := min(chunkRows, maxGatheredFloats/f.inputs.RowStep)
	f.upcoming = rows
	f.atOnce = room - room%batchSize
	f.gathered = 0
	f.used = 0
}

// next brings the next rows of the pass to the start of f.inputs, and returns their labels.
func (f *feeder) next(rows int) []float32 {
	if f.used == f.gathered {
		f.gather(max(rows, f.atOnce))
	} else {
		step := f.inputs.RowStep
		copy(f.inputs.Data, f.inputs.Data[f.used*step:][:rows*step])
	}
	labels := f.labels[f.used:][:rows]
	f.used += rows
	return labels
}

func (f *feeder) gather(rows int) {
	f.gathered = min(rows, len(f.upcoming))
	f.used = 0
	f.split.gather(f.inputs, f.labels, f.upcoming[:f.gathered])
	f.upcoming = f.upcoming[f.gathered:]
}

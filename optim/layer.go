package optim

import "github.com/sweep/sweep/internal/maths/vec"

// A Layer says where one layer of a network lies among the weights, the gradient or a rule's state.
// Weights that form no matrix, as on a surface, are the biases of one layer without inputs.
type Layer struct {
	Inputs, Units int
	Lanes         int // the runs that lie side by side, some of which may only be padding

	start int
	shape vec.Matrix // a row of biases, then a row for each input
}

// Bias returns the index of a unit's bias in one lane.
func (l Layer) Bias(unit, lane int) int { return l.start + unit*l.shape.ColStep + lane }

// Weight returns the index of the weight from an input to a unit, in one lane.
func (l Layer) Weight(input, unit, lane int) int {
	return l.Bias(unit, lane) + (1+input)*l.shape.RowStep
}

// Layers returns the model's layers. The update of a rule that asks for them gets all the weights in one chunk,
// so it may take sums, norms and products, as long as it keeps the lanes apart.
func (b *Builder) Layers() []Layer {
	b.optimizer.chunkSize = b.optimizer.size
	return b.optimizer.Layers()
}

// networkLayers takes the number of inputs, and then of each layer's units.
func networkLayers(sizes []int, lanes int) (layers []Layer, size int) {
	layout := vec.NewLayout(sizes[0], sizes[1:], lanes)
	for i, shape := range layout {
		layer := Layer{Inputs: sizes[i], Units: sizes[i+1], Lanes: lanes, start: layout[:i].Size(), shape: shape}
		layers = append(layers, layer)
	}
	return layers, layout.Size()
}

// flatLayers describes weights that have no shape.
func flatLayers(size, lanes int) []Layer {
	return []Layer{{Units: size / lanes, Lanes: lanes, shape: vec.Shape(1, size/lanes, lanes)}}
}

// A part says how much of a layer is meant.
type part bool

const (
	withBiases    part = true
	withoutBiases part = false
)

// matrix returns a view of the layer in an array from Builder.scratch.
func (l Layer) matrix(array []float32, p part) vec.Matrix {
	m := l.shape
	m.Data = array[l.start:cap(array)]
	if p == withoutBiases {
		return m.RowRange(1, l.Inputs)
	}
	return m
}

// A stretch is a range of indexes that starts in the first lane.
type stretch struct{ from, to int }

// biases returns where the layer's biases lie.
func (l Layer) biases() []stretch {
	if l.shape.ColStep == l.Lanes {
		return []stretch{{from: l.start, to: l.Bias(l.Units, 0)}}
	}
	stretches := make([]stretch, l.Units)
	for unit := range stretches {
		stretches[unit] = stretch{from: l.Bias(unit, 0), to: l.Bias(unit, l.Lanes)}
	}
	return stretches
}

// weights returns where the rest of the layer lies, with any padding in between.
func (l Layer) weights() []stretch {
	if l.Lanes == 1 {
		return []stretch{{from: l.Weight(0, 0, 0), to: l.Weight(l.Inputs, 0, 0)}}
	}
	stretches := make([]stretch, l.Units)
	for unit := range stretches {
		stretches[unit] = stretch{from: l.Weight(0, unit, 0), to: l.Weight(l.Inputs, unit, 0)}
	}
	return stretches
}

// inStretches returns an update that takes all the weights, and applies another to some of them, chunk by chunk.
func (b *Builder) inStretches(stretches []stretch, update Update) Update {
	size := chunkSize(b.lanes)
	return func(c Chunk) {
		for _, s := range stretches {
			for from := s.from; from < s.to; from += size {
				to := min(from+size, s.to)
				update(Chunk{Weights: c.Weights[from:to], Gradient: c.Gradient[from:to], offset: from})
			}
		}
	}
}

// inChunks is inStretches for every weight.
func (b *Builder) inChunks(update Update) Update {
	return b.inStretches([]stretch{{to: b.optimizer.size}}, update)
}

// scratch returns an array that equations can set and read by a name. It is not kept from step to step.
func (b *Builder) scratch(name string) []float32 {
	b.arrays[name] = b.newScratch()
	return b.arrays[name]
}

func (b *Builder) newScratch() []float32 {
	const overreadRows = 8 // a product that transposes a layer reads up to this far past its end
	slack := vec.Width()
	for _, layer := range b.optimizer.layers {
		if layer.Inputs > 0 {
			slack = max(slack, overreadRows*layer.shape.RowStep)
		}
	}
	return vec.New(b.optimizer.size + slack)[:b.optimizer.size]
}

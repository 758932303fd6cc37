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

// An extent says how much of a layer is meant.
type extent bool

const (
	withBiases    extent = true
	withoutBiases extent = false
)

// matrix returns a view of the layer in a scratch array.
func (l Layer) matrix(array []float32, e extent) vec.Matrix {
	m := l.shape
	m.Data = array[l.start:cap(array)]
	if e == withoutBiases {
		return m.RowRange(1, l.Inputs)
	}
	return m
}

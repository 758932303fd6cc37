package vec

// A Layout says where each run's weights lie in a network's weights, or in any array of the same shape.
// It has one matrix a layer: a row of biases, then a row for each input.
type Layout []Matrix

// NewLayout lays out a network with so many units in each layer.
func NewLayout(inputs int, layerUnits []int, lanes int) Layout {
	var layout Layout
	for _, units := range layerUnits {
		layout = append(layout, layerShape(inputs, units, lanes))
		inputs = units
	}
	return layout
}

// layerShape keeps each unit's weights together if registers run across runs, since a product reads them in that order.
func layerShape(inputs, units, lanes int) Matrix {
	if lanes == 1 {
		return Shape(1+inputs, units, 1)
	}
	return Shape(units, 1+inputs, lanes).T()
}

// layerSize returns the floats that a layer takes with its padding, whether or not it is transposed.
func layerSize(layer Matrix) int {
	return max(layer.Rows*layer.RowStep, layer.Cols*layer.ColStep)
}

// Size returns the floats that all layers take, with their padding.
func (l Layout) Size() int {
	size := 0
	for _, layer := range l {
		size += layerSize(layer)
	}
	return size
}

// Views returns the layers as views of data.
func (l Layout) Views(data []float32) []Matrix {
	views := make([]Matrix, len(l))
	for i, layer := range l {
		layer.Data = data
		views[i] = layer
		data = data[layerSize(layer):]
	}
	return views
}

// Ones returns a row of n ones, which all lanes share. A product with it adds up the rows of a matrix.
func Ones(n int) Matrix {
	return Matrix{Data: []float32{1}, Rows: 1, Cols: n, Lanes: 1} // its steps are 0, so it repeats the 1
}

// Extract returns one run's numbers from data: layer by layer, row by row, without padding.
func (l Layout) Extract(data []float32, lane int) []float32 {
	numbers := make([]float32, 0, l.Size()/l[0].Lanes)
	for _, layer := range l.Views(data) {
		for row := range layer.Rows {
			for col := range layer.Cols {
				numbers = append(numbers, layer.Data[row*layer.RowStep+col*layer.ColStep+lane])
			}
		}
	}
	return numbers
}

// Insert reverses Extract.
func (l Layout) Insert(data []float32, lane int, numbers []float32) {
	for _, layer := range l.Views(data) {
		for row := range layer.Rows {
			for col, number := range numbers[:layer.Cols] {
				layer.Data[row*layer.RowStep+col*layer.ColStep+lane] = number
			}
			numbers = numbers[layer.Cols:]
		}
	}
}

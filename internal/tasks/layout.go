package tasks

import "github.com/sweep/sweep/internal/maths/vec"

// A Layout says where each run's weights lie in a Model's weights, or in any array of the same shape.
// It has one matrix a layer: a row of biases, then a row for each input.
type Layout []vec.Matrix

// layerShape keeps each unit's weights together if registers run across runs, since a product reads them in that order.
func layerShape(inputs, units, lanes int) vec.Matrix {
	if lanes == 1 {
		return vec.Shape(1+inputs, units, 1)
	}
	return vec.Shape(units, 1+inputs, lanes).T()
}

func span(layer vec.Matrix) int { return max(layer.Rows*layer.RowStep, layer.Cols*layer.ColStep) }

// on returns the layers as views of data.
func (l Layout) on(data []float32) []vec.Matrix {
	views := make([]vec.Matrix, len(l))
	for i, layer := range l {
		layer.Data, data = data, data[span(layer):]
		views[i] = layer
	}
	return views
}

func (l Layout) size() (n int) {
	for _, layer := range l {
		n += span(layer)
	}
	return n
}

// Extract returns one run's numbers from data: layer by layer, row by row, without padding.
func (l Layout) Extract(data []float32, lane int) []float32 {
	run := make([]float32, 0, l.size()/l[0].Lanes)
	for _, layer := range l.on(data) {
		for row := range layer.Rows {
			for col := range layer.Cols {
				run = append(run, layer.Data[row*layer.RowStep+col*layer.ColStep+lane])
			}
		}
	}
	return run
}

// Insert reverses Extract.
func (l Layout) Insert(data []float32, lane int, run []float32) {
	for _, layer := range l.on(data) {
		for row := range layer.Rows {
			for col, x := range run[:layer.Cols] {
				layer.Data[row*layer.RowStep+col*layer.ColStep+lane] = x
			}
			run = run[layer.Cols:]
		}
	}
}

package optim

import (
	"math"

	"github.com/sweep/sweep/internal/maths/vec"
)

// newSum returns a function that adds up each run's numbers in some layers of a scratch array. It adds each unit's
// numbers and then the units, all in order, so a run gets the same sum alone and in any lane.
func (b *Builder) newSum(array []float32, layers []Layer, e extent) func() Coefficient {
	lanes := layers[0].Lanes
	total := b.constant(0)
	totalMatrix := vec.Matrix{Data: total, Rows: 1, Cols: 1, ColStep: 1, Lanes: lanes}
	type layerSum struct{ byUnit, all *vec.Product }
	var sums []layerSum
	for _, layer := range layers {
		m := layer.matrix(array, e)
		units := vec.NewMatrix(1, layer.Units, lanes)
		column := vec.Matrix{Data: units.Data, Rows: layer.Units, Cols: 1, RowStep: lanes, ColStep: 1, Lanes: lanes}
		if lanes == 1 {
			column.Data = vec.New(vec.Pad(layer.Units) + vec.Width()) // its product reads a register from each unit on
			units.Data = column.Data
		}
		sums = append(sums, layerSum{
			byUnit: vec.NewProduct(units, vec.Ones(m.Rows), m),
			all:    vec.NewProduct(totalMatrix, vec.Ones(layer.Units), column),
		})
	}
	return func() Coefficient {
		clear(total)
		for _, sum := range sums {
			sum.byUnit.Run()
			sum.all.Add()
		}
		if lanes == 1 {
			vec.Fill(total, total[0])
		}
		return total
	}
}

// newNorm returns a function that gives each run's Euclidean norm in some layers of an array.
// It keeps the squares in a scratch array.
func (b *Builder) newNorm(squares []float32, layers []Layer, e extent) func(array []float32) []float64 {
	sumSquares := b.newSum(squares, layers, e)
	last := layers[len(layers)-1]
	from := layers[0].start
	to := last.Weight(last.Inputs-1, last.Units-1, last.Lanes)
	norms := make([]float64, b.lanes)
	return func(array []float32) []float64 {
		vec.Mul(squares[from:to], array[from:], array[from:])
		for lane, sum := range sumSquares() {
			norms[lane] = math.Sqrt(float64(sum))
			if sum > math.MaxFloat32 {
				norms[lane] = largeNorm(array, layers, e, lane%last.Lanes)
			}
		}
		return norms
	}
}

// largeNorm is for numbers whose squares a float32 cannot hold.
func largeNorm(array []float32, layers []Layer, e extent, lane int) float64 {
	norm := 0.0
	for _, layer := range layers {
		for unit := range layer.Units {
			if e == withBiases {
				norm = math.Hypot(norm, float64(array[layer.Bias(unit, lane)]))
			}
			for input := range layer.Inputs {
				norm = math.Hypot(norm, float64(array[layer.Weight(input, unit, lane)]))
			}
		}
	}
	return norm
}

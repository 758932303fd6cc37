package tasks

import (
	"math/rand/v2"
	"slices"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

// Dropout is a parameter of the tasks with hidden layers.
var Dropout = param.Def{
	Name:    "dropout",
	Help:    "share of the hidden units that each training row goes without",
	Default: 0.0,
	Numbers: param.Fraction,
}

// A dropout draws one uniform number for each row and hidden unit, from the seed and the epoch.
// All lanes see the same numbers, and each drops the units whose number is below its own share.
type dropout struct {
	share, scale []float32 // by lane
	source       *rand.PCG // of the current epoch

	firstUnit, units int
	columns, lanes   int
	uniform          []float32   // by row and column, before it is copied to every lane
	draws            [][]float32 // by hidden layer, laid out like its activations
}

// newDropout returns nil if no config drops anything.
func (n *network) newDropout(configs []param.Values) *dropout {
	drops := func(config param.Values) bool { return config.Float(Dropout.Name) > 0 }
	if n.shape.Layers == 0 || !slices.ContainsFunc(configs, drops) {
		return nil
	}
	d := &dropout{
		share:     vec.New(vec.Lanes(n.lanes)),
		scale:     vec.New(vec.Lanes(n.lanes)),
		firstUnit: n.firstUnit(),
		units:     n.shape.Hidden,
		columns:   n.activations[0].RowStep / n.lanes,
		lanes:     n.lanes,
	}
	for lane := range d.share {
		share := configs[min(lane, len(configs)-1)].Float(Dropout.Name)
		d.share[lane] = float32(share)
		d.scale[lane] = float32(1 / (1 - share))
	}
	d.uniform = vec.New(chunkRows * d.columns)
	for _, activations := range n.activations {
		d.draws = append(d.draws, vec.New(len(activations.Data)))
	}
	return d
}

// draw makes the numbers for the first rows of a layer.
func (d *dropout) draw(layer, rows int) {
	uniform := d.uniform
	if d.lanes == 1 {
		uniform = d.draws[layer]
	}
	for row := range rows {
		drawUniform(uniform[row*d.columns+d.firstUnit:][:d.units], d.source)
	}
	if d.lanes > 1 {
		vec.Spread(d.draws[layer], uniform[:rows*d.columns], d.lanes)
	}
}

// drawUniform gets two numbers in [0, 1) from each draw: its highest 24 bits, and then its lowest.
func drawUniform(numbers []float32, source *rand.PCG) {
	const (
		bits  = 24
		count = 1 << bits
	)
	for i := 0; i < len(numbers); i += 2 {
		draw := source.Uint64()
		numbers[i] = float32(int32(draw>>(64-bits))) / count
		if i+1 < len(numbers) {
			numbers[i+1] = float32(int32(draw%count)) / count
		}
	}
}

// apply drops units from a layer's values or their derivatives, and scales the rest up to keep the mean.
func (d *dropout) apply(layer int, values []float32) {
	vec.Drop(values, d.draws[layer], d.share, d.scale)
}

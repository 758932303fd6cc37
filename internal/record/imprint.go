package record

import (
	"math"
	"slices"
)

// An Imprint is how far an update rule moves each weight of a fixed problem. It tells when a rule in Go has been
// edited, which its name cannot.
type Imprint []float64

// NewImprint makes the moves finite, as JSON needs them.
func NewImprint(moves []float64) Imprint {
	var imprint Imprint
	for _, move := range moves {
		if math.IsNaN(move) || math.IsInf(move, 0) {
			move = math.MaxFloat32
		}
		imprint = append(imprint, move)
	}
	return imprint
}

// Matches allows for processors that round in different ways.
func (i Imprint) Matches(other Imprint) bool {
	const (
		relative = 1e-4
		absolute = 1e-6 // some last digits of a weight near 1
	)
	return slices.EqualFunc(i, other, func(a, b float64) bool { return math.Abs(a-b) <= absolute+relative*math.Abs(a) })
}

package record

import (
	"math"
	"slices"
)

// A Probe is how far an update rule moves each weight of a fixed problem. It tells when a rule in Go has been edited,
// which its name cannot.
type Probe []float64

// NewProbe makes the moves finite, as JSON needs them.
func NewProbe(moves []float64) Probe {
	var probe Probe
	for _, move := range moves {
		if math.IsNaN(move) || math.IsInf(move, 0) {
			move = math.MaxFloat32
		}
		probe = append(probe, move)
	}
	return probe
}

// Matches allows for processors that round in different ways.
func (p Probe) Matches(other Probe) bool {
	const (
		relative = 1e-4
		absolute = 1e-6 // some last digits of a weight near 1
	)
	return slices.EqualFunc(p, other, func(a, b float64) bool { return math.Abs(a-b) <= absolute+relative*math.Abs(a) })
}

package space

import "math"

// A Scale says how a range's points are spaced.
type Scale int

// LogOfRest spaces 1 − x logarithmically, which suits momentum.
const (
	Linear Scale = iota
	Log
	LogOfRest
)

// Forward maps x to the coordinate in which the scale is even.
func (s Scale) Forward(x float64) float64 {
	switch s {
	case Log:
		return math.Log(x)
	case LogOfRest:
		return -math.Log1p(-x)
	}
	return x
}

// Back reverses Forward.
func (s Scale) Back(t float64) float64 {
	switch s {
	case Log:
		return math.Exp(t)
	case LogOfRest:
		return -math.Expm1(-t)
	}
	return t
}

package sweep

import (
	"math"
	"slices"

	"github.com/sweep/sweep/internal/support/scalar"
)

// An Axis holds the values that one parameter can take: a list, or a range.
type Axis struct {
	Name   string
	Values []any
	Range  *Range
}

// A Range includes both ends. With a Count or a Step it holds only those points.
type Range struct {
	Min, Max    float64
	Scale       Scale
	Whole       bool
	Count, Step float64
}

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

// hasPoints reports whether the axis is a list, or a range with a count or step.
func (a Axis) hasPoints() bool {
	return a.Range == nil || a.Range.Count > 0 || a.Range.Step > 0 || a.Range.Min == a.Range.Max
}

// size is the number of values, +Inf for a continuous range. Rounding can make some of them equal.
func (a Axis) size() float64 {
	switch r := a.Range; {
	case r == nil:
		return float64(len(a.Values))
	case r.Min == r.Max:
		return 1
	case r.Count > 0:
		return r.Count
	case r.Step > 0:
		return math.Ceil(scalar.Round((r.Max-r.Min)/r.Step, 10)) + 1
	case r.Whole:
		return r.Max - r.Min + 1
	}
	return math.Inf(1)
}

// at returns the i-th value of an axis of finite size.
func (a Axis) at(i int) any {
	r, last := a.Range, a.size()-1
	switch {
	case r == nil:
		return a.Values[i]
	case i == 0:
		return r.Min
	case float64(i) == last:
		return r.Max
	case r.Count > 0:
		return r.between(r.Min, r.Max, float64(i)/last)
	case r.Step > 0:
		return r.round(r.Min + float64(i)*r.Step)
	}
	return r.Min + float64(i)
}

func (r *Range) between(low, high, share float64) float64 {
	from, to := r.Scale.Forward(low), r.Scale.Forward(high)
	return r.round(r.Scale.Back(from + share*(to-from)))
}

// round keeps 12 digits, so that 0.1 + 0.2 is 0.3, and −0.3 + 3·0.1 is 0.
func (r *Range) round(x float64) float64 {
	switch {
	case r.Whole:
		x = math.Round(x) + 0
	case r.Scale != Log && math.Abs(x) < (r.Max-r.Min)*1e-14:
		x = 0
	default:
		x = scalar.Round(x, 12)
	}
	return min(max(x, r.Min), r.Max)
}

// ends widens a range of whole numbers by a half, which gives its first and last their full share.
func (r *Range) ends() (low, high float64) {
	if r.Whole && r.Scale != LogOfRest {
		return r.Min - 0.5, r.Max + 0.5
	}
	return r.Min, r.Max
}

// fromUnit maps [0, 1] evenly onto the axis.
func (a Axis) fromUnit(u float64) any {
	if size := min(a.size(), 1<<53); a.hasPoints() {
		return a.at(int(min(u*size, size-1)))
	}
	low, high := a.Range.ends()
	return a.Range.between(low, high, u)
}

// toUnit reverses fromUnit, and reports whether the value is listed or within the range.
func (a Axis) toUnit(value any) (float64, bool) {
	r, size := a.Range, a.size()
	if r == nil {
		i := slices.Index(a.Values, value)
		return (float64(i) + 0.5) / size, i >= 0
	}
	x, ok := value.(float64)
	if !ok || x < r.Min || x > r.Max || r.Min == r.Max {
		return 0.5, ok && x == r.Min
	}
	share := func(low, high float64) float64 {
		return (r.Scale.Forward(x) - r.Scale.Forward(low)) / (r.Scale.Forward(high) - r.Scale.Forward(low))
	}
	if a.hasPoints() {
		return (share(r.Min, r.Max)*(size-1) + 0.5) / size, true
	}
	return share(r.ends()), true
}

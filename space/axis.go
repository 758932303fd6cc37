package space

import (
	"math"
	"slices"

	"github.com/sweep/sweep/internal/support/scalar"
)

// An Axis holds the values that one parameter can take: a list, or else a range.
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

// List returns the axis of a parameter with the given values.
func List(name string, values ...any) Axis {
	return Axis{Name: name, Values: values}
}

// Between returns the axis of a parameter with a range.
func Between(name string, r Range) Axis {
	return Axis{Name: name, Range: &r}
}

// HasPoints reports whether the axis is a list, or a range with a count or step. A grid needs that.
func (a Axis) HasPoints() bool {
	return a.Range == nil || a.Range.Count > 0 || a.Range.Step > 0 || a.Range.Min == a.Range.Max
}

// Size is the number of values, or +Inf for a continuous range. Rounding can make some of them equal.
func (a Axis) Size() float64 {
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

// At returns the i-th value of an axis of finite size.
func (a Axis) At(i int) any {
	r := a.Range
	last := a.Size() - 1
	switch {
	case r == nil:
		return a.Values[i]
	case i == 0:
		return r.Min
	case float64(i) == last:
		return r.Max
	case r.Count > 0:
		return r.interpolate(r.Min, r.Max, float64(i)/last)
	case r.Step > 0:
		return r.round(r.Min + float64(i)*r.Step)
	}
	return r.Min + float64(i)
}

// FromUnit maps [0, 1] evenly onto the axis.
func (a Axis) FromUnit(u float64) any {
	u = min(max(u, 0), 1)
	if a.HasPoints() {
		size := min(a.Size(), 1<<53)
		return a.At(int(min(u*size, size-1)))
	}
	low, high := a.Range.drawingEnds()
	return a.Range.interpolate(low, high, u)
}

// ToUnit reverses FromUnit, and reports whether the value is listed or within the range.
func (a Axis) ToUnit(value any) (u float64, ok bool) {
	r := a.Range
	size := a.Size()
	if r == nil {
		i := slices.Index(a.Values, value)
		return (float64(i) + 0.5) / size, i >= 0
	}
	x, isNumber := value.(float64)
	switch {
	case !isNumber || x < r.Min || x > r.Max:
		return 0.5, false
	case r.Min == r.Max:
		return 0.5, true
	case a.HasPoints():
		return (r.share(r.Min, r.Max, x)*(size-1) + 0.5) / size, true
	}
	low, high := r.drawingEnds()
	return r.share(low, high, x), true
}

// interpolate returns the point that lies a share of the way from low to high.
func (r *Range) interpolate(low, high, share float64) float64 {
	from := r.Scale.Forward(low)
	to := r.Scale.Forward(high)
	return r.round(r.Scale.Back(from + share*(to-from)))
}

// share reverses interpolate.
func (r *Range) share(low, high, x float64) float64 {
	from := r.Scale.Forward(low)
	to := r.Scale.Forward(high)
	return (r.Scale.Forward(x) - from) / (to - from)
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

// drawingEnds widens a range of whole numbers by a half, which gives its first and last their full share of draws.
func (r *Range) drawingEnds() (low, high float64) {
	if r.Whole && r.Scale != LogOfRest {
		return r.Min - 0.5, r.Max + 0.5
	}
	return r.Min, r.Max
}

package figure

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/sweep/sweep/internal/present/answer"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/space"
)

// An axis is a plot.Normalizer and a plot.Ticker.
type axis struct {
	label     string
	scale     space.Scale // linear, unless set
	low, high float64
	vertical  bool
	length    vg.Length // if it is known, labels are kept from touching
	slanted   bool      // its labels are, so that more of them fit
	whole     bool      // has ticks only at whole numbers
	levels    []float64 // if set, the only values that have ticks
	names     []string  // of the places 0, 1, 2 and so on; nil on an axis of numbers
}

// Normalize maps low to 0 and high to 1. What a logarithmic axis cannot show lies below it.
func (a axis) Normalize(low, high, x float64) float64 {
	if a.scale == space.Log && x <= 0 {
		return -1
	}
	from := a.scale.Forward(low)
	return (a.scale.Forward(x) - from) / (a.scale.Forward(high) - from)
}

// share returns how far along the axis x lies.
func (a axis) share(x float64) float64 {
	return a.Normalize(a.low, a.high, x)
}

// span returns the axis with its ends set. The margin at each end is a share of the length.
func (a axis) span(low, high, margin float64) axis {
	from := a.scale.Forward(low)
	to := a.scale.Forward(high)
	padding := margin * (to - from)
	if to-from <= 1e-9*math.Abs(to) { // all values are one, up to rounding
		padding = max(math.Abs(to)/10, 0.1)
	}
	a.low = a.scale.Back(from - padding)
	a.high = a.scale.Back(to + padding)
	return a
}

// namedAxis gives the values evenly spaced places.
func namedAxis(label string, values []any) axis {
	a := axis{label: label, low: -0.5, high: float64(len(values)) - 0.5}
	for _, value := range values {
		a.names = append(a.names, tickName(value))
	}
	return a
}

// tickName rounds a fraction to two digits, except near 1, where 0.99 and 0.999 must differ.
func tickName(value any) string {
	x, isNumber := value.(float64)
	if isNumber && x != 0 && math.Abs(x) < 0.9 {
		value = tickText(scalar.Round(x, 2))
	}
	return printable(words.Shorten(answer.Short(value), maxTickName))
}

const (
	valueMargin = 0.04
	// Losses get a logarithmic axis if the largest is over logRatio times the least.
	logRatio = 5
	// logFloor is the least share of its top that such an axis shows.
	logFloor = 1e-14
)

// valueAxis holds results. For losses it ends at the ceiling, and is logarithmic if they span a wide range.
// For other values it leaves out the few that are huge, unless there is no ceiling.
func valueAxis(label string, values []float64, ceiling float64, maximize bool) axis {
	return scaledAxis(label, values, ceiling, maximize, "")
}

func scaledAxis(label string, values []float64, ceiling float64, maximize bool, scale Scale) axis {
	a := axis{label: label}
	if len(values) == 0 {
		return a.span(0, 1, 0)
	}
	low := slices.Min(values)
	high := slices.Max(values)
	areLosses := !maximize && low >= 0
	if areLosses {
		high = max(min(high, ceiling), low)
	} else if !math.IsInf(ceiling, 1) {
		low, high = withoutOutliers(values)
	}
	least := leastPositive(values)
	suitsLog := areLosses && high > logRatio*least
	if scale == "" && suitsLog || scale == Logarithmic && least <= high {
		a.scale = space.Log
		low = max(least, high*logFloor)
	}
	const largest = math.MaxFloat64 / 8 // leaves room for margins and differences
	return a.span(min(max(low, -largest), largest), max(min(high, largest), -largest), valueMargin)
}

// withoutOutliers returns the range of the values, but for those that lie many times further out than all the rest.
func withoutOutliers(values []float64) (low, high float64) {
	const (
		fewest = 3
		// fence is in lengths of the range that the middle values span, or in tenths of their size if that is more.
		fence = 10
	)
	sorted := slices.Sorted(slices.Values(values))
	if len(sorted) < fewest {
		return sorted[0], sorted[len(sorted)-1]
	}
	trimmed := max(len(sorted)/10, 1)
	low = sorted[trimmed]
	high = sorted[len(sorted)-1-trimmed]
	reach := fence * max(high-low, math.Abs(high)/10, math.Abs(low)/10)
	if reach == 0 { // nearly all are 0, so the others are what there is to see
		reach = math.Inf(1)
	}
	near := slices.DeleteFunc(sorted, func(x float64) bool { return x < low-reach || x > high+reach })
	return near[0], near[len(near)-1]
}

// leastPositive is infinite if no value is positive.
func leastPositive(values []float64) float64 {
	least := math.Inf(1)
	for _, value := range values {
		if value > 0 {
			least = min(least, value)
		}
	}
	return least
}

// quantile is infinite without values, so that a ceiling made from it cuts off nothing.
func quantile(values []float64, q float64) float64 {
	if len(values) == 0 {
		return math.Inf(1)
	}
	sorted := slices.Sorted(slices.Values(values))
	return sorted[int(q*float64(len(sorted)-1))]
}

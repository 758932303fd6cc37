package figure

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"

	"github.com/sweep/sweep/internal/present/answer"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/sweep"
)

// An axis is a plot.Normalizer and a plot.Ticker.
type axis struct {
	label     string
	scale     sweep.Scale
	low, high float64
	upright   bool
	whole     bool     // has ticks only at whole numbers
	names     []string // of the places 0, 1, 2 and so on
}

func (a axis) Normalize(low, high, x float64) float64 {
	if a.scale == sweep.Log && x <= 0 {
		return -1
	}
	return (a.scale.Forward(x) - a.scale.Forward(low)) / (a.scale.Forward(high) - a.scale.Forward(low))
}

func (a axis) share(x float64) float64 { return a.Normalize(a.low, a.high, x) }

// span sets the ends, with a margin that is a share of the length.
func (a axis) span(low, high, margin float64) axis {
	from, to := a.scale.Forward(low), a.scale.Forward(high)
	if margin *= to - from; to-from <= 1e-9*math.Abs(to) {
		margin = max(math.Abs(to)/10, 0.1)
	}
	a.low, a.high = a.scale.Back(from-margin), a.scale.Back(to+margin)
	return a
}

func namedAxis(label string, values []any) axis {
	a := axis{label: label, low: -0.5, high: float64(len(values)) - 0.5}
	for _, value := range values {
		if x, ok := value.(float64); ok && x != math.Trunc(x) && math.Abs(x) < 0.9 {
			value = tickText(scalar.Round(x, 2))
		}
		a.names = append(a.names, words.Shorten(answer.Short(value), 18))
	}
	return a
}

// valueAxis holds results. It is logarithmic if they are losses that span a wide range, and ends at the ceiling.
func valueAxis(label string, values []float64, ceiling float64, maximize bool) axis {
	if len(values) == 0 {
		return linearAxis(label).span(0, 1, 0)
	}
	a, low, high := linearAxis(label), slices.Min(values), slices.Max(values)
	if !maximize && low >= 0 {
		high = max(min(high, ceiling), low)
		if least := slices.MinFunc(values, positiveFirst); least > 0 && high > 5*least {
			a.scale, low = sweep.Log, max(least, high*1e-14)
		}
	}
	return a.span(low, high, 0.04)
}

func positiveFirst(a, b float64) int {
	if a > 0 && (a < b || b <= 0) {
		return -1
	}
	return 1
}

func quantile(values []float64, q float64) float64 {
	if len(values) == 0 {
		return math.Inf(1)
	}
	return slices.Sorted(slices.Values(values))[int(q*float64(len(values)-1))]
}

func tickText(x float64) string {
	if size := math.Abs(x); size != 0 && (size < 1e-3 || size >= 1e6) {
		return strings.NewReplacer("e-0", "e-", "e+0", "e", "e+", "e").Replace(strconv.FormatFloat(scalar.Round(x, 8), 'e', -1, 64))
	}
	return strconv.FormatFloat(scalar.Round(x, 10), 'f', -1, 64)
}

func (a axis) Ticks(low, high float64) (ticks []plot.Tick) {
	switch {
	case a.names != nil:
		width := len(strings.Join(a.names, "   "))
		for i, name := range a.names {
			if ticks = append(ticks, plot.Tick{Value: float64(i)}); i%(1+width/a.room()) == 0 {
				ticks[i].Label = name
			}
		}
	case a.scale == sweep.Log && high > 4*low:
		ticks = decadeTicks(low, high)
	case a.scale == sweep.LogOfRest && 1-low > 4*(1-high):
		for _, tick := range decadeTicks(1-high, 1-low) {
			if tick.Value = 1 - tick.Value; tick.Label != "" {
				tick.Label = tickText(tick.Value)
			}
			ticks = append(ticks, tick)
		}
	default:
		ticks = a.evenTicks(low, high)
	}
	return ticks
}

// room is about how many characters of labels fit along the axis. Upright, they lie beside each other.
func (a axis) room() int {
	if a.upright {
		return 280
	}
	return 85
}

func (a axis) evenTicks(low, high float64) (ticks []plot.Tick) {
	step := math.Pow(10, math.Floor(math.Log10((high-low)/4)))
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > 8 {
			step *= factor
		}
	}
	if a.whole {
		step = max(step, 1)
	}
	for n := math.Ceil(low / step); n*step <= high && len(ticks) < 12; n++ {
		ticks = append(ticks, plot.Tick{Value: n * step, Label: tickText(n*step + 0)})
	}
	return ticks
}

// decadeTicks labels powers of ten, fewer if there are many, and also 2 and 5 if there are few.
func decadeTicks(low, high float64) (ticks []plot.Tick) {
	decades := math.Log10(high) - math.Log10(low)
	stride := int(math.Ceil(decades / 8))
	for power := int(math.Floor(math.Log10(low))); power <= int(math.Ceil(math.Log10(high))); power++ {
		for digit := 1; digit == 1 || digit < 10 && decades < 6; digit++ {
			tick := plot.Tick{Value: float64(digit) * math.Pow10(power)}
			if digit == 1 && power%stride == 0 || (digit == 2 || digit == 5) && decades < 2.5 {
				tick.Label = tickText(tick.Value)
			}
			if tick.Value >= low && tick.Value <= high {
				ticks = append(ticks, tick)
			}
		}
	}
	return ticks
}

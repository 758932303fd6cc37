//go:build cgo

package database

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// These are the functions that a reader adds to SQL. They get NULL as NaN, and a result of NaN becomes NULL.

var mathFunctions = map[string]func(float64) float64{
	"sqrt": math.Sqrt, "ln": math.Log, "log10": log10, "exp": math.Exp, "floor": math.Floor, "ceil": math.Ceil,
}

var aggregates = map[string]func([]float64) float64{"median": median, "stddev": stddev}

func power(base, exponent any) float64 {
	x := numberOf(base)
	y := numberOf(exponent)
	if math.IsNaN(x) || math.IsNaN(y) { // math.Pow would make 1 of NULL to the power 0
		return math.NaN()
	}
	return math.Pow(x, y)
}

// log10 is exact at powers of ten, where math.Log10(1000) is just under 3 and would floor to 2.
func log10(x float64) float64 {
	if power := math.Round(math.Log10(x)); math.Pow10(int(power)) == x {
		return power
	}
	return math.Log10(x)
}

func median(xs []float64) float64 {
	slices.Sort(xs)
	return (xs[(len(xs)-1)/2] + xs[len(xs)/2]) / 2
}

func stddev(xs []float64) float64 { return stat.StdDev(xs, nil) }

// An aggregator gathers the numbers of one group.
type aggregator struct {
	of     func([]float64) float64
	values []float64
}

func (a *aggregator) Step(value any) {
	if x := numberOf(value); !math.IsNaN(x) {
		a.values = append(a.values, x)
	}
}

func (a *aggregator) Done() float64 {
	if len(a.values) == 0 {
		return math.NaN()
	}
	return a.of(a.values)
}

package analysis

import (
	"math"
	"slices"
	"strconv"

	"github.com/sweep/sweep/internal/support/scalar"
)

// fewValues is the most values that count as a list. More than that stand for a continuous range.
const fewValues = 20

// tried holds the values that some configs gave one parameter. It takes no sorting to find them.
type tried struct {
	column  *column
	numbers []float64 // by code; NaN for a word, and for what only other configs have
	words   []any     // the values that are no numbers
	few     []float64 // the distinct numbers, sorted, if there are few; otherwise fewValues + 1 of them
	low     float64   // NaN without numbers, as is high
	high    float64
	whole   bool
}

// triedBy parses the values of just these configs, each code once.
func (c *column) triedBy(configs []int) *tried {
	t := &tried{
		column:  c,
		numbers: slices.Repeat([]float64{math.NaN()}, len(c.literals)),
		low:     math.NaN(),
		high:    math.NaN(),
		whole:   true,
	}
	seen := make([]bool, len(c.literals))
	seen[absent] = true
	for _, i := range configs {
		if code := c.codes[i]; !seen[code] {
			seen[code] = true
			t.add(code)
		}
	}
	slices.Sort(t.few)
	return t
}

func (t *tried) add(code int32) {
	literal := t.column.literals[code]
	x, err := strconv.ParseFloat(literal, 64)
	if err != nil {
		t.words = append(t.words, scalar.FromLiteral(literal))
		return
	}
	t.numbers[code] = x
	t.whole = t.whole && x == math.Trunc(x)
	if len(t.few) == 0 || x < t.low {
		t.low = x
	}
	if len(t.few) == 0 || x > t.high {
		t.high = x
	}
	if !t.many() && !slices.Contains(t.few, x) {
		t.few = append(t.few, x)
	}
}

func (t *tried) many() bool { return len(t.few) > fewValues }

// number returns the value of one of the configs, or NaN.
func (t *tried) number(config int) float64 { return t.numbers[t.column.codes[config]] }

// next returns the nearest number on one side of x, or NaN.
func (t *tried) next(x float64, side Side) float64 {
	nearest := math.NaN()
	for _, y := range t.numbers {
		if side.holds(y, x) && (math.IsNaN(nearest) || side.holds(nearest, y)) {
			nearest = y
		}
	}
	return nearest
}

// holds reports whether x lies on this side of the origin.
func (s Side) holds(x, origin float64) bool { return float64(s)*(x-origin) > 0 }

// outermost returns whichever of a lower and an upper bound is on this side.
func (s Side) outermost(low, high float64) float64 {
	if s == Below {
		return low
	}
	return high
}

package param

import (
	"fmt"
	"math"
	"strings"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
)

// An Interval is a set of numbers. The zero value is empty.
type Interval struct {
	Min, Max         float64
	OpenMin, OpenMax bool // that end is not in the set
	Whole            bool // only whole numbers are
	Shares           bool // with Whole, so are the numbers between 0 and 1
}

// unbounded stands for no limit. It is about the largest number that a float32 holds.
const unbounded = 1e38

// Common intervals.
var (
	Any         = Interval{Min: -unbounded, Max: unbounded}
	NonNegative = Interval{Max: unbounded}
	Positive    = Interval{Max: unbounded, OpenMin: true}
	Fraction    = Interval{Max: 1, OpenMax: true}
)

// Integers is the interval of whole numbers from low to high.
func Integers(low, high float64) Interval { return Interval{Min: low, Max: high, Whole: true} }

func (in Interval) isEmpty() bool { return in == Interval{} }

// Has reports whether x is in the interval.
func (in Interval) Has(x float64) bool {
	switch {
	case in.isEmpty():
		return false
	case in.Shares && 0 < x && x < 1:
		return true
	case in.Whole && x != math.Trunc(x):
		return false
	case in.OpenMin && x == in.Min, in.OpenMax && x == in.Max:
		return false
	}
	return in.Min <= x && x <= in.Max
}

// String describes the interval in words, such as "a number at least 0 and below 1".
func (in Interval) String() string {
	if in.Whole {
		text := fmt.Sprintf("a whole number from %s to %s", words.Number(int64(in.Min)), words.Number(int64(in.Max)))
		if in.Shares {
			text += ", or a share below 1"
		}
		return text
	}
	var limits []string
	if in.Min > -unbounded {
		relation := " at least "
		if in.OpenMin {
			relation = " above "
		}
		limits = append(limits, relation+scalar.Text(in.Min))
	}
	if in.Max < unbounded {
		relation := " at most "
		if in.OpenMax {
			relation = " below "
		}
		limits = append(limits, relation+scalar.Text(in.Max))
	}
	return "a number" + strings.Join(limits, " and")
}

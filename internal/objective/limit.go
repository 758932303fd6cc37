package objective

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
)

// A Limit is a condition on a config's mean score, such as "<= 2".
type Limit struct {
	Operator string  `json:"operator"` // <, <=, > or >=
	Bound    float64 `json:"bound"`
}

var limitPattern = words.Pattern(`^\s*([^<>=\s][^<>=]*?)\s*([<>]=?)\s*(\S+)\s*$`)

// ParseLimit reads a condition such as "latency_ms <= 2".
func ParseLimit(text string) (Objective, error) {
	match := limitPattern().FindStringSubmatch(text)
	if match != nil {
		bound, err := strconv.ParseFloat(match[3], 64)
		if err == nil && scalar.Finite(bound) {
			o := Objective{Metric: match[1], Goal: Maximize, Limit: Limit{Operator: match[2], Bound: bound}}
			if o.Limit.isUpper() {
				o.Goal = Minimize
			}
			return o, nil
		}
	}
	return Objective{}, fmt.Errorf(`%s is no limit; write a metric, one of <=, <, >= and >, and a number, `+
		`as in "latency_ms <= 2"`, scalar.Literal(text))
}

func (l Limit) isUpper() bool { return strings.HasPrefix(l.Operator, "<") }

// roundingError is the share of a bound by which a mean may miss it: that of 0.1, 0.1 and 0.1 is a little over 0.1.
const roundingError = 1e-13

// Excess returns how far a score is beyond the limit. It is above 0 just if the score breaks it, and +Inf for NaN.
func (l Limit) Excess(score float64) float64 {
	excess := l.Bound - score
	if l.isUpper() {
		excess = -excess
	}
	switch {
	case math.IsNaN(score):
		return math.Inf(1)
	case math.Abs(excess) > roundingError*math.Abs(l.Bound):
		return excess
	case strings.HasSuffix(l.Operator, "="):
		return 0
	}
	return math.SmallestNonzeroFloat64
}

// IsLimit reports whether the metric is only to stay within a limit, and not to be optimized.
func (o Objective) IsLimit() bool { return o.Limit.Operator != "" }

// Condition writes a limit as ParseLimit reads it.
func (o Objective) Condition() string {
	return o.Metric + " " + o.Limit.Operator + " " + scalar.Text(o.Limit.Bound)
}

// Optimized returns the objectives without the limits.
func (l List) Optimized() List {
	if first := slices.IndexFunc(l, Objective.IsLimit); first >= 0 {
		return l[:first:first]
	}
	return l
}

// Limits returns the limits.
func (l List) Limits() List { return l[len(l.Optimized()):] }

// Metrics returns the name of each one's metric.
func (l List) Metrics() []string {
	var names []string
	for _, o := range l {
		names = append(names, o.Metric)
	}
	return names
}

// Goals returns each one's goal.
func (l List) Goals() []string {
	var goals []string
	for _, o := range l {
		goals = append(goals, string(o.Goal))
	}
	return goals
}

// Conditions returns the Condition of each limit.
func (l List) Conditions() []string {
	var conditions []string
	for _, o := range l.Limits() {
		conditions = append(conditions, o.Condition())
	}
	return conditions
}

// Weigh takes a config's mean score for each entry of the list. It returns the Loss of each objective, and the Excess
// of each limit.
func (l List) Weigh(scores []float64) (losses, excesses []float64) {
	for i, o := range l {
		if o.IsLimit() {
			excesses = append(excesses, o.Limit.Excess(scores[i]))
		} else {
			losses = append(losses, o.Loss(scores[i]))
		}
	}
	return losses, excesses
}

// CheckSingle refuses a feature that would heed only the first metric, if the list holds more.
func (l List) CheckSingle(feature string) error {
	switch {
	case len(l.Optimized()) > 1:
		return fmt.Errorf("%s goes by one metric, so it cannot be combined with several", feature)
	case len(l) > 1:
		return fmt.Errorf("%s goes by one metric and heeds no limits, so it cannot be combined with require", feature)
	}
	return nil
}

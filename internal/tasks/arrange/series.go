package arrange

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/sweep/sweep/internal/tasks/table"
)

// This file tells a series in time from a table that merely has a date.

// A series is a column by which the rows follow each other.
type series struct {
	table.Time
	why string
}

const (
	minTimes = 10 // fewer are batches or editions
	// These are shares of the steps from row to row that go one way.
	inOrder          = 0.99
	inOrderWithinIDs = 0.75
)

// findSeries returns the first column by which the rows are a series, or nil.
func findSeries(times []table.Time, targets []float64, named bool) *series {
	if named {
		return &series{Time: times[0], why: "time names it"}
	}
	var byTargets *series
	for _, time := range times {
		order := sortedRows(time.Values)
		hasMostRows := 10*len(order) >= 9*len(targets)
		if !hasMostRows || countTimes(time.Values, order) < minTimes {
			continue
		}
		share := table.ShareInOrder(time.Values)
		if share >= inOrder {
			return &series{Time: time, why: "the file is in that order"}
		}
		isSeries := neighboursAreAlike(order, time.Values, targets)
		if !isSeries && share >= inOrderWithinIDs { // several series, one below the other
			isSeries = neighboursAreAlike(slices.Sorted(slices.Values(order)), time.Values, targets)
		}
		if isSeries && byTargets == nil {
			byTargets = &series{Time: time, why: "rows that are close in time have like targets"}
		}
	}
	return byTargets
}

// sortedRows returns the rows that have a time, earliest first.
func sortedRows(times []float64) []int32 {
	var order []int32
	for row, time := range times {
		if !math.IsNaN(time) {
			order = append(order, int32(row))
		}
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Or(cmp.Compare(times[a], times[b]), cmp.Compare(a, b)) })
	return order
}

func countTimes(times []float64, order []int32) int {
	count := 0
	for i, row := range order {
		if i == 0 || times[row] != times[order[i-1]] {
			count++
		}
	}
	return count
}

// neighboursAreAlike reports whether the target is correlated, clearly and beyond chance, from one time to the next.
func neighboursAreAlike(order []int32, times, targets []float64) bool {
	const (
		clearCorrelation = 0.3
		deviations       = 4
	)
	var earlier, later []float64
	for i := 1; i < len(order); i++ {
		if times[order[i]] != times[order[i-1]] {
			earlier = append(earlier, targets[order[i-1]])
			later = append(later, targets[order[i]])
		}
	}
	// A file that is sorted by its target has like neighbours in any case.
	if len(earlier) < minTimes || slices.IsSorted(targets) {
		return false
	}
	byChance := deviations / math.Sqrt(float64(len(earlier)))
	return stat.Correlation(earlier, later, nil) > max(clearCorrelation, byChance)
}

// spansTheSeries reports whether most rows are in groups that last for over half of the series.
func spansTheSeries(firsts []int32, times []float64) bool {
	starts := slices.Repeat([]float64{math.Inf(1)}, len(firsts))
	ends := slices.Repeat([]float64{math.Inf(-1)}, len(firsts))
	for row, first := range firsts {
		if !math.IsNaN(times[row]) {
			starts[first] = min(starts[first], times[row])
			ends[first] = max(ends[first], times[row])
		}
	}
	length := slices.Max(ends) - slices.Min(starts)
	lasting := 0
	for _, first := range firsts {
		if ends[first]-starts[first] > length/2 {
			lasting++
		}
	}
	return 2*lasting > len(firsts)
}

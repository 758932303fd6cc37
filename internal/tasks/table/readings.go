package table

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// The orders in which a date's numbers may stand.
const (
	dayFirst = iota
	monthFirst
	yearFirst
	dateOrders
)

// readings holds the seconds of a date in each order, or NaN where that gives no date.
type readings [dateOrders]float64

func onlyReading(seconds float64) readings { return readings{seconds, seconds, seconds} }

func (r readings) any() bool { return countTimes(r[:]) > 0 }

func countTimes(times []float64) int {
	count := 0
	for _, time := range times {
		count += oneIf(!math.IsNaN(time))
	}
	return count
}

// chooseReading takes a column's times in each order, and returns those that fit the most cells, or else those by which
// the rows are in order. It returns nil if nothing decides between two that matter.
func chooseReading(byOrder [dateOrders][]float64) []float64 {
	orders := []int{dayFirst, monthFirst, yearFirst}
	orders = keepHighest(orders, func(order int) int { return countTimes(byOrder[order]) })
	orders = keepHighest(orders, func(order int) int { return oneIf(!mayHaveDaysAsYears(byOrder[order])) })

	const mostlyInOrder = 0.9
	shareInOrder := func(order int) float64 { return ShareInOrder(byOrder[order]) }
	if likeliest := keepHighest(orders, shareInOrder)[0]; shareInOrder(likeliest) >= mostlyInOrder {
		return byOrder[likeliest]
	}
	bothFit := slices.Contains(orders, dayFirst) && slices.Contains(orders, monthFirst)
	if bothFit && !sortAlike(byOrder[dayFirst], byOrder[monthFirst]) {
		return nil
	}
	return byOrder[orders[0]]
}

func keepHighest[Score cmp.Ordered](orders []int, score func(order int) Score) []int {
	var scores []Score
	for _, order := range orders {
		scores = append(scores, score(order))
	}
	var kept []int
	for i, order := range orders {
		if scores[i] == slices.Max(scores) {
			kept = append(kept, order)
		}
	}
	return kept
}

// mayHaveDaysAsYears reports whether times span as many years as a month has days, as 24-03-05 and its like do
// if they are read from the wrong end.
func mayHaveDaysAsYears(times []float64) bool {
	const longestSpan = 27 * 365 * 24 * 3600
	low := math.Inf(1)
	high := math.Inf(-1)
	for _, time := range times {
		if !math.IsNaN(time) {
			low = min(low, time)
			high = max(high, time)
		}
	}
	return high-low > longestSpan
}

// sortAlike reports whether two readings put the rows in one order, as they do if every date is the first of its month.
func sortAlike(a, b []float64) bool {
	if slices.Compare(a, b) == 0 {
		return true
	}
	others := map[float64]float64{}
	for row, time := range a {
		if !math.IsNaN(time) {
			others[time] = b[row]
		}
	}
	byOther := func(x, y float64) int { return cmp.Compare(others[x], others[y]) }
	return slices.IsSortedFunc(slices.Sorted(maps.Keys(others)), byOther)
}

// ShareInOrder returns the share of the changes from row to row that go the commoner way, up or down.
func ShareInOrder(values []float64) float64 {
	var rises, falls int
	for row := 1; row < len(values); row++ {
		rises += oneIf(values[row] > values[row-1])
		falls += oneIf(values[row] < values[row-1])
	}
	return float64(max(rises, falls)) / float64(max(rises+falls, 1))
}

package table

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// readings holds the seconds of a date in each way to read it, or NaN where that gives no date. Three numbers are read
// with the day, the month and the year first. A month's name with one number is read with that as the year, and last
// as the day.
type readings [3]float64

func onlyReading(seconds float64) readings { return readings{seconds, seconds, seconds} }

func (r readings) any() bool { return countTimes(r[:]) > 0 }

func countTimes(times []float64) int {
	count := 0
	for _, time := range times {
		count += oneIf(!math.IsNaN(time))
	}
	return count
}

const (
	secondsPerDay  = 24 * 3600
	secondsPerYear = 366 * secondsPerDay
)

// chooseReading takes a column's times by each reading, and returns the likeliest.
// It returns nil if nothing decides whether the day or the month comes first, and that matters.
func chooseReading(all [][]float64) []float64 {
	left := slices.CompactFunc(slices.Clone(all), func(a, b []float64) bool { return slices.Compare(a, b) == 0 })
	left = keepHighest(left, 0, func(times []float64) float64 { return float64(countTimes(times)) })
	left = keepHighest(left, 0, func(times []float64) float64 { return float64(oneIf(!mayHaveDaysAsYears(times))) })
	left = keepHighest(left, plainlyMoreEven, evenness)
	if len(left) == 1 {
		return left[0]
	}
	const mostlyInOrder = 0.9
	if likeliest := keepHighest(left, 0, ShareInOrder)[0]; ShareInOrder(likeliest) >= mostlyInOrder {
		return likeliest
	}
	isLastOfAll := slices.Compare(left[1], all[len(all)-1]) == 0 // which is too rare to cast doubt on another
	if isLastOfAll || sortAlike(left[0], left[1]) {
		return left[0]
	}
	return nil
}

// keepHighest keeps the candidates whose score is within a margin of the highest.
func keepHighest(candidates [][]float64, margin float64, score func(times []float64) float64) [][]float64 {
	if len(candidates) == 1 {
		return candidates
	}
	var scores []float64
	for _, times := range candidates {
		scores = append(scores, score(times))
	}
	var kept [][]float64
	for i, times := range candidates {
		if scores[i] >= slices.Max(scores)-margin {
			kept = append(kept, times)
		}
	}
	return kept
}

// daysOf returns the different days of some times, in order.
func daysOf(times []float64) []float64 {
	days := map[float64]bool{}
	for _, time := range times {
		if !math.IsNaN(time) {
			days[math.Floor(time/secondsPerDay)] = true
		}
	}
	return slices.Sorted(maps.Keys(days))
}

// mayHaveDaysAsYears reports whether times span as many years as a month has days, as 24-03-05 and its like do
// if they are read from the wrong end.
func mayHaveDaysAsYears(times []float64) bool {
	const longestSpan = 27 * 365
	days := daysOf(times)
	return len(days) > 0 && days[len(days)-1]-days[0] > longestSpan
}

// plainlyMoreEven is a difference in evenness that weekends and holidays do not explain.
const plainlyMoreEven = 0.5

// evenness is 0 for evenly spaced days, and lower for those in clusters, which a wrong reading tends to give.
func evenness(times []float64) float64 {
	days := daysOf(times)
	var gaps []float64
	for i := 1; i < len(days); i++ {
		gaps = append(gaps, days[i]-days[i-1])
	}
	if len(gaps) == 0 {
		return 0
	}
	mean, spread := stat.PopMeanStdDev(gaps, nil)
	return -spread / mean
}

// sortAlike reports whether two readings put the rows in one order.
func sortAlike(a, b []float64) bool {
	others := map[float64]float64{}
	for row, time := range a {
		if !math.IsNaN(time) {
			others[time] = b[row]
		}
	}
	byOther := func(x, y float64) int { return cmp.Compare(others[x], others[y]) }
	return slices.IsSortedFunc(slices.Sorted(maps.Keys(others)), byOther)
}

// acrossNewYear takes times that name no year. If they are in order but for one New Year, it puts those after it later.
func acrossNewYear(times []float64) []float64 {
	known := slices.DeleteFunc(slices.Clone(times), math.IsNaN)
	if len(known) == 0 || ShareInOrder(known) == 1 {
		return times
	}
	for _, earliest := range []float64{known[0], known[len(known)-1]} {
		moved := slices.Clone(times)
		for row, time := range moved {
			moved[row] += float64(secondsPerYear * oneIf(time < earliest))
		}
		if ShareInOrder(moved) == 1 && evenness(moved) >= evenness(times)-plainlyMoreEven {
			return moved
		}
	}
	return times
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

package tasks

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/sweep/sweep/internal/support/cores"
	"github.com/sweep/sweep/internal/tasks/table"
)

// An Input is one number that a model sees: a numeric feature, or 1 for a category and 0 for the others.
type Input struct {
	Feature  int
	Category int
	Scale

	checksum float64 // tells apart inputs with the same Scale
}

// NoCategory is the Category of a numeric feature's Input.
const NoCategory = -1

// A Scale standardizes a number as (x − Mean) / Spread. A Spread of 0 gives 0.
type Scale struct{ Mean, Spread float64 }

// moments sum up one input over the training rows.
type moments struct {
	origin   float64 // the first value, subtracted from all so that a constant column has a spread of exactly 0
	count    float64
	sum      float64
	squares  float64
	checksum float64 // the sum of each value times its position among the rows
}

func (m *moments) addNumber(x, position float64) {
	if m.count == 0 {
		m.origin = x
	}
	x -= m.origin
	m.count++
	m.sum += x
	m.squares += x * x
	m.checksum += x * position
}

// addOccurrence counts a row that has the category.
func (m *moments) addOccurrence(position float64) {
	m.count++
	m.checksum += position
}

// numberScale treats the rows in which the number is missing as holding the mean.
func (m *moments) numberScale(rows int) Scale {
	mean := m.sum / max(m.count, 1)
	variance := max(0, m.squares-m.sum*mean) / float64(rows)
	return Scale{Mean: m.origin + mean, Spread: math.Sqrt(variance)}
}

func (m *moments) categoryScale(rows int) Scale {
	share := m.count / float64(rows)
	return Scale{Mean: share, Spread: math.Sqrt(share * (1 - share))}
}

// fitInputs returns an input for each numeric feature, and for each category that a training row has.
func fitInputs(t *table.Table, train []int32) []Input {
	numbers := make([]moments, len(t.Features))
	categories := make([][]moments, len(t.Features))
	cores.Share(len(t.Features), time.Duration(len(train))*timePerCell, func(from, to int) {
		someNumbers, someCategories := measureFeatures(t, train, from, to)
		copy(numbers[from:], someNumbers)
		copy(categories[from:], someCategories)
	})

	var inputs []Input
	for feature, number := range numbers {
		if categories[feature] == nil {
			scale := number.numberScale(len(train))
			input := Input{Feature: feature, Category: NoCategory, Scale: scale, checksum: number.checksum}
			inputs = append(inputs, input)
		}
		for category, m := range categories[feature] {
			if m.count > 0 {
				scale := m.categoryScale(len(train))
				inputs = append(inputs, Input{Feature: feature, Category: category, Scale: scale, checksum: m.checksum})
			}
		}
	}
	slices.SortStableFunc(inputs, compareInputs)
	return inputs
}

// compareInputs orders inputs by their values, which makes a run independent of the columns' order and names.
func compareInputs(a, b Input) int {
	return cmp.Or(
		cmp.Compare(a.Spread, b.Spread),
		cmp.Compare(a.Mean, b.Mean),
		cmp.Compare(a.checksum, b.checksum),
	)
}

// measureFeatures returns the moments of a range of features. A numeric feature's are in numbers, and its entry in
// categories is nil.
func measureFeatures(t *table.Table, train []int32, from, to int) (numbers []moments, categories [][]moments) {
	numbers = make([]moments, to-from)
	categories = make([][]moments, to-from)
	for i, feature := range t.Features[from:to] {
		if feature.Categories != nil {
			categories[i] = make([]moments, len(feature.Categories))
		}
	}
	for n, row := range train {
		position := float64(n)
		for i, cell := range t.Row(int(row))[from:to] {
			x := float64(cell)
			if categories[i] != nil {
				categories[i][int(cell)].addOccurrence(position)
			} else if !math.IsNaN(x) {
				numbers[i].addNumber(x, position)
			}
		}
	}
	return numbers, categories
}

// fitTarget returns the scale of a regression's target. If the training rows all have one value, the spread is 1.
func fitTarget(targets []float64, train []int32) Scale {
	sum := 0.0
	for _, row := range train {
		sum += targets[row]
	}
	mean := sum / float64(len(train))

	squares := 0.0
	for _, row := range train {
		deviation := targets[row] - mean
		squares += deviation * deviation
	}
	spread := math.Sqrt(squares / float64(len(train)))
	return Scale{Mean: mean, Spread: cmp.Or(spread, 1)}
}

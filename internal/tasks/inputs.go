package tasks

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/sweep/sweep/internal/support/cores"
	"github.com/sweep/sweep/internal/tasks/table"
)

// An Input is one number that a model sees: a numeric feature, or else 1 for a category or a gap and 0 otherwise.
type Input struct {
	Feature  int
	Category int // an index of the feature's categories, NoCategory or Gap
	Scale

	// Measured holds the mean and spread in the training rows. A missing number takes that mean.
	Measured Scale
	checksum float64 // tells apart inputs that measure the same
}

// The inputs of a numeric feature have these as their Category.
const (
	NoCategory = -1 // the number itself
	Gap        = -2 // whether it is missing
)

// A Scale standardizes a number as (x − Mean) / Spread. A Spread of 0 gives 0.
type Scale struct{ Mean, Spread float64 }

// moments sum up one input over the training rows. Products are converted before they are added,
// or Go would fuse the two on arm64, and a last bit can decide the order of the inputs.
// With more than four fields, the compiler would no longer keep them in registers.
type moments struct {
	count    float64
	sum      float64
	squares  float64
	checksum float64 // the sum of each value times its position among the rows
}

func (m moments) withNumber(x, position float64) moments {
	return moments{
		count:    m.count + 1,
		sum:      m.sum + x,
		squares:  m.squares + float64(x*x),
		checksum: m.checksum + float64(x*position),
	}
}

// addOccurrence counts a row that has the category.
func (m *moments) addOccurrence(position float64) {
	m.count++
	m.checksum += position
}

// numberScale treats the rows in which the number is missing as holding the mean.
func (m *moments) numberScale(origin float64, rows int) Scale {
	mean := m.sum / max(m.count, 1)
	variance := max(0, m.squares-float64(m.sum*mean)) / float64(rows)
	return Scale{Mean: origin + mean, Spread: math.Sqrt(variance)}
}

func (m *moments) categoryScale(rows int) Scale {
	share := m.count / float64(rows)
	return Scale{Mean: share, Spread: math.Sqrt(share * (1 - share))}
}

// featureMoments sum up the inputs of one feature.
type featureMoments struct {
	origin       float64 // the first number, subtracted from all so that a constant column has a spread of exactly 0
	number, gaps moments
	categories   []moments // nil for a numeric feature
}

// fitInputs returns an input for each numeric feature, and for each category and gap that a training row has.
func fitInputs(t *table.Table, train []int32, unscaled bool) []Input {
	measured := make([]featureMoments, len(t.Features))
	cores.Share(len(t.Features), time.Duration(len(train))*timePerCell, func(from, to int) {
		measureFeatures(measured[from:to], t, train, from)
	})

	inputs := make([]Input, 0, len(t.Features))
	addIndicator := func(feature, category int, m moments) {
		if m.count > 0 {
			inputs = append(inputs, Input{
				Feature:  feature,
				Category: category,
				Scale:    Scale{Mean: 0, Spread: 1},
				Measured: m.categoryScale(len(train)),
				checksum: m.checksum,
			})
		}
	}
	for feature, m := range measured {
		if m.categories == nil {
			scale := m.number.numberScale(m.origin, len(train))
			input := Input{Feature: feature, Category: NoCategory, Scale: scale, Measured: scale}
			input.checksum = m.number.checksum
			if unscaled {
				input.Scale = Scale{Mean: -t.Features[feature].Offset, Spread: 1}
			}
			inputs = append(inputs, input)
			addIndicator(feature, Gap, m.gaps)
		}
		for category, occurrences := range m.categories {
			addIndicator(feature, category, occurrences)
		}
	}
	slices.SortFunc(inputs, compareInputs)
	return inputs
}

// compareInputs orders inputs by their values, which makes a run independent of the columns' order and names.
// Only inputs that measure the same go by their feature, where a number comes before its gap.
func compareInputs(a, b Input) int {
	if a.Measured.Spread != b.Measured.Spread { // this decides nearly always
		return cmp.Compare(a.Measured.Spread, b.Measured.Spread)
	}
	return cmp.Or(
		cmp.Compare(a.Measured.Mean, b.Measured.Mean),
		cmp.Compare(a.checksum, b.checksum),
		cmp.Compare(a.Feature, b.Feature),
		cmp.Compare(abs(a.Category), abs(b.Category)),
	)
}

func abs(n int) int { return max(n, -n) }

// measureFeatures sets the moments of a range of features, which starts at from.
func measureFeatures(measured []featureMoments, t *table.Table, train []int32, from int) {
	to := from + len(measured)
	clear(measured) // new memory that is read first takes a second page fault
	for i, feature := range t.Features[from:to] {
		if feature.Categories != nil {
			measured[i].categories = make([]moments, len(feature.Categories))
		}
	}
	// Each feature takes several rows in turn, with its sums in registers.
	const blockRows = 16
	block := make([][]float32, 0, blockRows)
	for first := 0; first < len(train); first += blockRows {
		block = block[:0]
		for _, row := range train[first:min(first+blockRows, len(train))] {
			block = append(block, t.Row(int(row))[from:to])
		}
		for i := range measured {
			measured[i].add(block, i, float64(first))
		}
	}
}

// add takes the feature's cell from each of some rows, the first of which has the given position.
func (m *featureMoments) add(rows [][]float32, feature int, position float64) {
	number := m.number
	for _, row := range rows {
		cell := row[feature]
		switch {
		case m.categories != nil:
			m.categories[int(cell)].addOccurrence(position)
		case table.IsGap(cell):
			m.gaps.addOccurrence(position)
		default:
			if number.count == 0 {
				m.origin = float64(cell)
			}
			number = number.withNumber(float64(cell)-m.origin, position)
		}
		position++
	}
	m.number = number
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
		squares += float64(deviation * deviation)
	}
	spread := math.Sqrt(squares / float64(len(train)))
	return Scale{Mean: mean, Spread: cmp.Or(spread, 1)}
}

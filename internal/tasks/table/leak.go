package table

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// This file recognizes a column that gives the target away.

const minCopyRows = 20 // with fewer, a column may match the target by chance

// MinRowsPerLabel is the fewest rows for each of a column's values at which it can be seen to go with the target.
// Otherwise any column of distinct values would.
const MinRowsPerLabel = 4

// copiesTarget reports whether a feature is the target under other labels, or in other units.
func (r *reader) copiesTarget(feature int, room *scratch) bool {
	if len(r.table.Targets) < minCopyRows {
		return false
	}
	c := r.features[feature]
	gapCode := float32(math.NaN())
	if code := slices.Index(c.Categories, MissingCategory); code >= 0 {
		gapCode = float32(code)
	}
	isGap := func(cell float32) bool { return IsGap(cell) || cell == gapCode }
	never := func(float32) bool { return false }
	if r.isMultipleOfTarget(feature, room) {
		return true
	}
	if r.crowdedRows > 0 && !r.hasGapAbove(r.crowdedRows, feature, isGap) {
		return false // too many of the target's values would need a label
	}
	// A gap may be one of the labels, or stand for any.
	return pairsOffWithTarget(r.table, feature, never) || pairsOffWithTarget(r.table, feature, isGap)
}

func (r *reader) hasGapAbove(end, feature int, isGap func(cell float32) bool) bool {
	for row := range end {
		if isGap(r.table.Row(row)[feature]) {
			return true
		}
	}
	return false
}

// countCrowdedRows returns how many of the first rows hold too many targets for each to have a label.
// It returns 0 if that does not show early.
func countCrowdedRows(targets []float64) int {
	const earlyRows = 4 * MaxCategories
	mostLabels := min(MaxCategories+1, len(targets)/MinRowsPerLabel)
	seen := map[float64]bool{}
	for row, target := range targets[:min(len(targets), earlyRows)] {
		seen[target] = true
		if len(seen) > mostLabels {
			return row + 1
		}
	}
	return 0
}

// pairsOffWithTarget reports whether each value of a feature goes with one value of the target, and the reverse.
func pairsOffWithTarget(t *Table, feature int, skip func(cell float32) bool) bool {
	targetOf := map[uint32]float64{}
	cellOf := map[float64]uint32{}
	rows := 0
	for row, target := range t.Targets {
		cell := t.Row(row)[feature]
		if skip(cell) {
			continue
		}
		value := math.Float32bits(cell) // unlike the number, this lets a gap equal a gap
		knownTarget, hasTarget := targetOf[value]
		_, hasCell := cellOf[target]
		if hasTarget != hasCell || (hasTarget && knownTarget != target) || len(cellOf) > MaxCategories {
			return false
		}
		targetOf[value] = target
		cellOf[target] = value
		rows++
	}
	return len(cellOf) > 1 && rows >= max(minCopyRows, MinRowsPerLabel*len(cellOf), len(t.Targets)/2)
}

// isMultipleOfTarget reports whether a feature and the target lie on a line. The only input may, in a made-up table.
func (r *reader) isMultipleOfTarget(feature int, room *scratch) bool {
	const (
		onALine   = 1 - 1e-7 // a correlation that allows for rounding
		firstRows = 30       // nearly every column ends with these
		nearLine  = 0.99
	)
	if r.target.kind != numericColumn || r.features[feature].kind != numericColumn || len(r.features) == 1 {
		return false
	}
	rows := len(r.table.Targets)
	if math.Abs(r.correlation(feature, min(rows, firstRows), room)) < nearLine {
		return false
	}
	return math.Abs(r.correlation(feature, rows, room)) > onALine
}

// correlation is that of a feature and the target over the first rows. It is NaN if either is constant there.
func (r *reader) correlation(feature, rows int, room *scratch) float64 {
	room.values = slices.Grow(room.values[:0], rows)
	room.targets = slices.Grow(room.targets[:0], rows)
	values := room.values
	targets := room.targets
	for row, target := range r.table.Targets[:rows] {
		if x := r.valueAt(row, feature); !math.IsNaN(x) {
			values = append(values, x)
			targets = append(targets, target)
		}
	}
	if len(values) < minCopyRows {
		return math.NaN()
	}
	return stat.Correlation(values, targets, nil)
}

// isTrend reports whether a measured target follows some distinct values closely, and yet is not sorted by them.
func isTrend(values, targets []float64) bool {
	const strongCorrelation = 0.8
	if len(values) < minCopyRows || !(math.Abs(stat.Correlation(values, targets, nil)) > strongCorrelation) {
		return false
	}
	order := make([]int, len(values))
	for row := range order {
		order[row] = row
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
	ordered := make([]float64, len(order))
	for i, row := range order {
		ordered[i] = targets[row]
	}
	const nearlySorted = 0.95
	distinct := len(slices.Compact(slices.Sorted(slices.Values(targets))))
	return MinRowsPerLabel*distinct > len(targets) && ShareInOrder(ordered) < nearlySorted
}

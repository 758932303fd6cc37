package table

import (
	"math"
	"slices"

	"github.com/sweep/sweep/internal/support/words"
)

// This file recognizes the columns that a model should not see, once all their rows are read.

// The reasons for leaving a column out.
const (
	asID         = "an id"
	asIndex      = "no name, so taken for an index"
	asDates      = "dates"
	asEmpty      = "empty"
	asRowCounter = "a row counter"
	asFreeText   = "names, ids or free text"
	asTarget     = "the target under other labels"
)

// A scratch is memory that one goroutine uses again for each feature that it judges.
type scratch struct {
	values, targets []float64
	seen            []bool
}

// whyUseless says why a feature is of no use, or returns "". The table holds the whole of the main file.
func (r *reader) whyUseless(feature int, room *scratch) string {
	c := r.features[feature]
	switch {
	case c.kind == undecidedColumn:
		return asEmpty
	case c.kind == numericColumn && r.countsRows(feature, room):
		return asRowCounter
	case c.kind == textColumn && c.rarelyRepeats(len(r.table.Targets)):
		return asFreeText
	case c.kind != leftOutColumn && r.copiesTarget(feature, room):
		return asTarget
	default:
		return ""
	}
}

// rarelyRepeats reports whether a text column has too many different values, for its rows, to hold categories.
func (c *column) rarelyRepeats(rows int) bool {
	const fewCategories = 5
	distinct := len(c.Categories)
	present := rows
	if code := slices.Index(c.Categories, MissingCategory); code >= 0 {
		distinct--
		present -= c.counts[code]
	}
	neverRepeats := distinct == present && present > 2
	return neverRepeats || distinct > max(present/2, fewCategories)
}

const (
	minCounterRows = 4
	// From this many rows on, distinct values are no accident, so a counter may have gaps where rows were filtered out.
	minFilteredCounterRows = 30
	maxFilteredRatio       = 4 // of a counter's range to its rows
)

func (r *reader) countsRows(feature int, room *scratch) bool {
	couldCount := isRowCounter(r.table, feature, room) || numbersSortedClasses(r.table, feature)
	return couldCount && !r.isQuantity(feature)
}

// isRowCounter reports whether a feature's values are distinct whole numbers with few gaps, in any order.
// Such a column gives the label away in a file that was once sorted by class.
func isRowCounter(t *Table, feature int, room *scratch) bool {
	rows := len(t.Targets)
	if rows < minCounterRows {
		return false
	}
	first := t.Row(0)[feature]
	fromFirst := func(row int) float64 { return float64(t.Row(row)[feature] - first) }
	if !isWhole(fromFirst(1)) { // most columns end here, with nothing allocated
		return false
	}

	maxRange := rows
	if rows >= minFilteredCounterRows {
		maxRange = maxFilteredRatio * rows
	}
	room.seen = append(room.seen[:0], make([]bool, 2*maxRange)...)
	seen := room.seen // the first value is in the middle
	var low, high int
	for row := range rows {
		x := fromFirst(row)
		if !isWhole(x) || math.Abs(x) >= float64(maxRange) {
			return false
		}
		value := int(x)
		if seen[maxRange+value] {
			return false
		}
		seen[maxRange+value] = true
		low = min(low, value)
		high = max(high, value)
	}
	return high-low < maxRange
}

func isWhole(x float64) bool { return x == math.Trunc(x) }

// numbersSortedClasses reports whether a feature's whole numbers rise all the way down a file that is sorted by class.
// However wide its gaps, such a column counts the rows.
func numbersSortedClasses(t *Table, feature int) bool {
	rows := len(t.Targets)
	classChanges := 0
	for row := 1; row < rows; row++ {
		step := float64(t.Row(row)[feature] - t.Row(row - 1)[feature])
		if !isWhole(step) || step <= 0 {
			return false
		}
		classChanges += oneIf(t.Targets[row] != t.Targets[row-1])
	}
	return rows >= minFilteredCounterRows && MinRowsPerLabel*classChanges < rows && isSortedByClass(t.Targets)
}

func isSortedByClass(targets []float64) bool {
	runs := slices.Compact(slices.Clone(targets))
	return len(runs) == len(slices.Compact(slices.Sorted(slices.Values(runs))))
}

var quantityName = words.Pattern(`(?i)(^|[^\pL])(years?|dos(e|is|age)|age|temp(erature)?|conc(entration)?|` +
	`weight|height|length|size|depth|distance|speed|duration|hours|minutes|days|mg|ml|kg|cm|km)($|[^\pL])`)

// isQuantity tells a year or a dose from a row counter, whose values may be the same.
func (r *reader) isQuantity(feature int) bool {
	if quantityName().MatchString(r.features[feature].Name) {
		return true
	}
	values := r.values(feature)
	if areYears(slices.Min(values), slices.Max(values)) {
		return true
	}
	return r.target.kind == numericColumn && isTrend(values, r.table.Targets)
}

// values returns a feature's numbers as the file has them.
func (r *reader) values(feature int) []float64 {
	values := make([]float64, len(r.table.Targets))
	for row := range values {
		values[row] = r.valueAt(row, feature)
	}
	return values
}

// valueAt returns a number as the file has it.
func (r *reader) valueAt(row, feature int) float64 {
	return float64(r.table.Row(row)[feature]) + r.features[feature].Offset
}

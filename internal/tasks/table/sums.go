package table

import (
	"fmt"
	"math"
	"slices"

	"github.com/sweep/sweep/internal/support/words"
)

// This file recognizes the rows in which a spreadsheet sums up the others: by their label, or by their values.

var (
	totalLabel = words.Pattern(`(?i)^((grand )?totals?|sum|average|mean|median)( ?\(.*\))?:?$`)
	// These could be a name or a state, so they count only below another summary.
	statisticLabel = words.Pattern(
		`(?i)^(sd|se|std|st(d|andard)?\.? ?dev(iation)?|variance|min(imum)?|max(imum)?|count)\.?:?$`)
)

func isSummaryLabel(cell []byte, belowSummary bool) bool {
	return couldBeLabel(cell) && (totalLabel().Match(cell) || (belowSummary && statisticLabel().Match(cell)))
}

// couldBeLabel spares numbers the patterns. They start with a byte up to '9'.
func couldBeLabel(cell []byte) bool { return len(cell) >= 2 && cell[0] > '9' }

// A subtotal sums the targets of the rows from start on, but for those that are sums themselves.
type subtotal struct {
	start   int
	terms   int // that are not zero
	sum     float64
	largest float64 // magnitude of a term
}

func (s *subtotal) add(target float64) {
	s.terms += oneIf(target != 0)
	s.sum += target
	s.largest = max(s.largest, math.Abs(target))
}

// leaveOutSums drops the file's rows that sum up all the others or a section above them, whatever their label.
func (r *rowReader) leaveOutSums() {
	if r.target.kind != numericColumn {
		return
	}
	// A grand total may stand on top, where it would spoil the sums of the rows below it.
	sumRows, rest := r.findSumRows(r.firstRow + 1)
	if r.isSumRow(r.firstRow, rest, len(r.table.Targets), sumRows) {
		sumRows = slices.Insert(sumRows, 0, r.firstRow)
	} else {
		sumRows, _ = r.findSumRows(r.firstRow)
	}

	for _, row := range sumRows {
		note := fmt.Sprintf("line %d (a sum of other rows)", r.lines[row-r.firstRow])
		r.table.Notes = append(r.table.Notes, note)
		r.uncountCategories(row)
	}
	r.table.removeRows(sumRows)
	for _, k := range r.keys {
		k.removeRows(sumRows)
	}
}

func (r *rowReader) uncountCategories(row int) {
	for feature, code := range r.table.Row(row) {
		c := r.features[feature]
		if c.kind == textColumn && !IsGap(code) {
			c.counts[int(code)]--
		}
	}
}

// findSumRows returns the rows from start on that sum up rows above them, and the total of the other rows.
func (r *rowReader) findSumRows(start int) (sumRows []int, total subtotal) {
	total = subtotal{start: start}
	section := subtotal{start: start}
	for row := start; row < len(r.table.Targets); row++ {
		if r.isSumRow(row, section, row, sumRows) || r.isSumRow(row, total, row, sumRows) {
			sumRows = append(sumRows, row)
			section = subtotal{start: row + 1}
		} else {
			section.add(r.table.Targets[row])
			total.add(r.table.Targets[row])
		}
	}
	return sumRows, total
}

const (
	minTerms            = 4
	minTermsTargetAlone = 20   // if no feature bears the target out
	minSumRatio         = 1.5  // of a sum to its largest term
	targetTolerance     = 1e-3 // relative
	featureTolerance    = 0.05 // wider, since a spreadsheet also sums the rows that lack a target
)

// isSumRow reports whether a row sums up the rows of a subtotal that stops before end: its target must stand out as
// their sum, and so must half of its numeric features.
func (r *rowReader) isSumRow(row int, others subtotal, end int, sumRows []int) bool {
	target := r.table.Targets[row]
	size := math.Abs(target)
	if others.terms < minTerms || size < minSumRatio*others.largest {
		return false
	}
	if math.Abs(target-others.sum) > targetTolerance*size {
		return false
	}

	var numbers, matches int
	for feature, c := range r.features {
		x := r.valueAt(row, feature)
		if c.kind != numericColumn || math.IsNaN(x) {
			continue
		}
		numbers++
		sum, largest := r.sumFeature(feature, others.start, end, sumRows)
		if math.Abs(x-sum) < featureTolerance*math.Abs(x) && math.Abs(x) > largest {
			matches++
		}
	}
	return 2*matches >= numbers && (matches > 0 || others.terms >= minTermsTargetAlone)
}

// sumFeature returns a feature's sum and its largest magnitude over a range of rows, without the sumRows.
func (r *rowReader) sumFeature(feature, start, end int, sumRows []int) (sum, largest float64) {
	for row := start; row < end; row++ {
		_, isSum := slices.BinarySearch(sumRows, row)
		term := r.valueAt(row, feature)
		if !isSum && !math.IsNaN(term) {
			sum += term
			largest = max(largest, math.Abs(term))
		}
	}
	return sum, largest
}

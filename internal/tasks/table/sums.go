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
	// These could be a name or a state, so they count only below one of the others.
	furtherLabel = words.Pattern(`(?i)^(sd|se|std|st(d|andard)?\.? ?dev(iation)?|variance|min(imum)?|max(imum)?|count)\.?:?$`)
)

func isSummaryLabel(cell []byte, belowAnother bool) bool {
	return len(cell) > 1 && cell[0] > '9' && (totalLabel().Match(cell) || belowAnother && furtherLabel().Match(cell))
}

// A tally sums the targets of some rows.
type tally struct {
	from, terms  int // the first row, and how many are not zero
	sum, largest float64
}

func (t *tally) add(y float64) {
	t.terms, t.sum, t.largest = t.terms+bit(y != 0), t.sum+y, max(t.largest, math.Abs(y))
}

// leaveOutSums drops the rows, from one on, that sum up all the others or a stretch above them, whatever their label.
func (r *rowReader) leaveOutSums(first int) {
	if r.target.kind != numeric {
		return
	}
	sums, rest := r.findSums(first + 1)
	if r.sumsUp(first, rest, len(r.table.Targets), sums) {
		sums = slices.Insert(sums, 0, first)
	} else {
		sums, _ = r.findSums(first)
	}
	for _, row := range sums {
		r.table.Notes = append(r.table.Notes, fmt.Sprintf("line %d (a sum of other rows)", r.lines[row-first]))
		for i, c := range r.features {
			if code := r.table.Row(row)[i]; c.kind == text && !math.IsNaN(float64(code)) {
				c.counts[int(code)]--
			}
		}
	}
	r.table.remove(sums)
}

// findSums also returns the tally of the other rows.
func (r *rowReader) findSums(first int) (sums []int, all tally) {
	all.from = first
	stretch := all
	for row := first; row < len(r.table.Targets); row++ {
		if r.sumsUp(row, stretch, row, sums) || r.sumsUp(row, all, row, sums) {
			sums, stretch = append(sums, row), tally{from: row + 1}
		} else {
			stretch.add(r.table.Targets[row])
			all.add(r.table.Targets[row])
		}
	}
	return sums, all
}

// sumsUp reports whether a row's target stands out as the sum of the tally's rows up to end, and half its numbers are too.
// Those may be further off, since rows without a target count in a spreadsheet.
func (r *rowReader) sumsUp(row int, t tally, end int, sums []int) bool {
	y := r.table.Targets[row]
	if t.terms < 4 || math.Abs(y) < 1.5*t.largest || math.Abs(y-t.sum) > 1e-3*math.Abs(y) {
		return false
	}
	numbers, matching := 0, 0
	for i, c := range r.features {
		x := float64(r.table.Row(row)[i]) + c.Offset
		if c.kind != numeric || math.IsNaN(x) {
			continue
		}
		sum, largest := 0.0, 0.0
		for other := t.from; other < end; other++ {
			_, isSum := slices.BinarySearch(sums, other)
			if term := float64(r.table.Row(other)[i]) + c.Offset; !isSum && !math.IsNaN(term) {
				sum, largest = sum+term, max(largest, math.Abs(term))
			}
		}
		numbers, matching = numbers+1, matching+bit(math.Abs(x-sum) < 0.05*math.Abs(x) && math.Abs(x) > largest)
	}
	return 2*matching >= numbers && (matching > 0 || t.terms >= 20)
}

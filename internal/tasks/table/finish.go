package table

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/sweep/sweep/internal/support/cores"
	"github.com/sweep/sweep/internal/support/words"
)

// leaveOutUselessColumns judges the columns once the main file is read, and by that file alone.
func (r *reader) leaveOutUselessColumns() error {
	if err := r.target.checkNotNumeric(); err != nil {
		return err
	}
	if err := r.finishKeys(); err != nil {
		return err
	}
	for _, c := range r.features {
		if err := c.checkNotNumeric(); err != nil {
			return err
		}
	}
	r.crowdedRows = countCrowdedRows(r.table.Targets)
	const timePerFeature = time.Microsecond
	cores.Share(len(r.features), timePerFeature, func(from, to int) {
		var room scratch
		for feature := from; feature < to; feature++ {
			r.leaveOutIfUseless(feature, &room)
		}
	})
	return nil
}

// leaveOutIfUseless touches no other feature, so several can be judged at once.
func (r *reader) leaveOutIfUseless(feature int, room *scratch) {
	c := r.features[feature]
	if c.required {
		return
	}
	if reason := r.whyUseless(feature, room); reason != "" {
		c.leaveOut(reason)
	}
	c.required = true // further files cannot take a column away
}

// finish drops the columns that were left out, and numbers the categories in sorted order.
func (r *reader) finish() error {
	if err := r.checkPercents(); err != nil {
		return err
	}
	t := r.table
	t.Features = make([]Column, 0, len(r.features))
	kept := make([]int, 0, len(r.features))
	for feature, c := range r.features {
		if c.kind == leftOutColumn {
			r.unused = append(r.unused, c)
			continue
		}
		if c.kind == textColumn {
			t.Merges = append(t.Merges, c.describeMerges()...)
			r.sortFeatureCategories(feature)
		}
		kept = append(kept, feature)
		t.Features = append(t.Features, c.Column)
	}
	if r.target.kind == textColumn {
		t.Merges = append(r.target.describeMerges(), t.Merges...)
		r.sortTargetCategories()
	}
	t.Target = r.target.Column

	r.addIdentifiers()
	for _, c := range r.unused {
		t.Notes = append(t.Notes, fmt.Sprintf("%s (%s)", c.Name, c.whyLeftOut))
	}
	if r.rowsWithoutTarget > 0 {
		t.Notes = append(t.Notes, words.Count(r.rowsWithoutTarget, "row")+" without a target")
	}
	if len(kept) == 0 {
		leftOut := cmp.Or(words.List(t.Notes), "all")
		return fmt.Errorf("no column is left to learn from (left out: %s); name some under features", leftOut)
	}
	t.keepCells(kept)
	return nil
}

// addIdentifiers adds the row counters to the ids. If there are none, names and dates serve.
func (r *reader) addIdentifiers() {
	add := func(reasons ...string) {
		for _, c := range r.unused {
			if slices.Contains(reasons, c.whyLeftOut) {
				r.table.Identifiers = append(r.table.Identifiers, c.Name)
			}
		}
	}
	add(asRowCounter)
	if r.table.Identifiers == nil {
		add(asFreeText, asDates)
	}
}

func (r *reader) sortTargetCategories() {
	sortedCodes := r.target.sortCategories(false)
	for row, code := range r.table.Targets {
		r.table.Targets[row] = float64(sortedCodes[int(code)])
	}
}

func (r *reader) sortFeatureCategories(feature int) {
	// A cell is NaN if it was missing and came before the column was known to be text.
	hasNaN := false
	for row := range r.table.Targets {
		if IsGap(r.table.Row(row)[feature]) {
			hasNaN = true
			break
		}
	}
	sortedCodes := r.features[feature].sortCategories(hasNaN)
	for row := range r.table.Targets {
		cell := &r.table.Row(row)[feature]
		if IsGap(*cell) {
			*cell = 0 // MissingCategory sorts first
		} else {
			*cell = float32(sortedCodes[int(*cell)])
		}
	}
}

// IsGap reports whether a numeric cell is missing, and so NaN.
// It does without math.IsNaN, whose conversion would slow the loops over all cells.
func IsGap(cell float32) bool { return cell != cell }

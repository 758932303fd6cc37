// Package arrange decides how a table's rows may be split: which must stay together, and whether the latest are held
// out. It reads only the main file's rows.
package arrange

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/tasks/table"
)

// An Arrangement constrains every split of a table. The zero value leaves the rows free.
type Arrangement struct {
	// Groups holds each row's group, as the first row in it. It is nil if every row stands alone.
	Groups []int32
	// Times is nil unless the latest rows are held out. A row without a time counts as the earliest.
	Times []float64
	// Reasons says what was decided, and why.
	Reasons []string
}

// IsFree reports whether any row may go to either side.
func (a *Arrangement) IsFree() bool { return a.Groups == nil && a.Times == nil }

func (a *Arrangement) explain(format string, args ...any) {
	a.Reasons = append(a.Reasons, fmt.Sprintf(format, args...))
}

// Find arranges a table as the options say, and otherwise as its rows suggest.
func Find(t *table.Table, options table.Options) Arrangement {
	var a Arrangement
	targets := t.Targets[:t.Ends[0]]
	series := findSeries(t.Times, targets, options.Time != "")
	groups := newGrouping(len(targets))

	ids := slices.Clone(t.IDs)
	slices.SortStableFunc(ids, func(a, b table.ID) int { return countGroups(b.Firsts) - countGroups(a.Firsts) })
	for _, id := range ids {
		named := options.Group != ""
		isPanel := series != nil && spansTheSeries(id.Firsts, series.Values)
		if isPanel && !named && (options.Time != "" || !isAboutIDs(id.Firsts, targets)) {
			a.explain("each %s runs through the series, so it is on both sides; group = %[1]q keeps it on one", id.Name)
			continue
		}
		if !groups.join(id.Firsts, named) {
			a.explain("%s repeats, but would leave too few groups to split; group = %[1]q splits by it anyway", id.Name)
			continue
		}
		a.explain("rows with the same %s stay together, since %s (%s)",
			id.Name, whyGrouped(named), words.Count(countGroups(id.Firsts), "group"))
		if isPanel && options.Time == "" {
			a.explain("not by %s, since each %s runs through the series; time = %q holds out the latest rows instead",
				series.Name, id.Name, series.Column)
			series = nil
		}
	}
	if !options.NoGroup && series == nil { // in a series, the same values at another time are a new row
		a.joinCopies(t, groups)
	}
	a.Groups = groups.firsts

	if series != nil {
		a.Times = series.Values
		reason := fmt.Sprintf("the latest rows by %s are held out, since %s", series.Name, series.why)
		a.Reasons = slices.Insert(a.Reasons, 0, reason)
	}
	return a
}

func whyGrouped(named bool) string {
	if named {
		return "group names it"
	}
	return "that id repeats"
}

func (a *Arrangement) joinCopies(t *table.Table, groups *grouping) {
	firsts := findCopies(t)
	if firsts != nil && groups.join(firsts, false) {
		copies := len(firsts) - countGroups(firsts)
		a.explain("copies of a row stay together, since there are more than chance explains (%s)",
			words.Count(copies, "row"))
	}
}

// Split holds out about a share of some rows. Both parts keep the file's order.
// Groups are drawn by class as far as they allow. classOf is 0 throughout a regression.
func (a *Arrangement) Split(rows []int32, share float64, classOf func(int32) int, rng *rand.Rand) (kept, out []int32) {
	units := a.units(rows)
	var chosen []unit
	if a.Times != nil {
		chosen = latest(units, share*float64(len(rows)))
	} else {
		chosen = draw(units, share, classOf, rng)
	}
	isOut := make([]bool, rows[len(rows)-1]+1)
	for _, u := range chosen {
		isOut[u.group] = true
	}
	for _, row := range rows {
		if isOut[a.groupOf(row)] {
			out = append(out, row)
		} else {
			kept = append(kept, row)
		}
	}
	return kept, out
}

func (a *Arrangement) groupOf(row int32) int32 {
	if a.Groups == nil {
		return row
	}
	return a.Groups[row]
}

package mlflow

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sweep/sweep/internal/capture/curves"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/scalar"
)

// This file decides what it means that several MLflow runs of a program log one metric.

func (c *curve) layOut() layout {
	phases := c.outermost()
	slices.SortStableFunc(phases, func(a, b *phase) int { return cmp.Compare(a.first, b.first) })
	if overlap(phases) {
		phases = untangle(phases)
	}
	l := layout{phases: phases, provenance: record.Provenance{Source: record.MLflow}}
	var axis curves.Axis
	for _, ph := range phases {
		l.offsets = append(l.offsets, advance(&axis, ph.metric.points))
	}
	switch {
	case len(phases) == 1:
		l.provenance = phases[0].metric.provenance()
	case len(phases) > 1:
		l.judge(c.name)
	}
	return l
}

// outermost leaves out deleted runs, and those that are nested in a run which logs the metric itself.
func (c *curve) outermost() []*phase {
	return slices.DeleteFunc(slices.Clone(c.phases), func(ph *phase) bool {
		return ph.run.deleted || c.isLoggedAbove(ph.run)
	})
}

func (c *curve) isLoggedAbove(r *run) bool {
	for range len(c.runs) { // tags could make a circle
		r = c.runs[r.tags[parentTag]]
		if r == nil {
			return false
		}
		if r.metrics[c.name] != nil && !r.deleted {
			return true
		}
	}
	return false
}

// advance moves the axis through a phase's points, and returns the offset of their steps.
func advance(axis *curves.Axis, points []point) int64 {
	first := points[0].step
	if axis.Passed(first) {
		axis.NewPhase(first)
	}
	offset := axis.Step(first) - first
	for _, p := range points[max(len(points)-2, 0):] { // the last two give the stride
		axis.Step(p.step)
	}
	return offset
}

// overlap reports whether a phase has a point from before the last of an earlier one.
func overlap(phases []*phase) bool {
	for i := 1; i < len(phases); i++ {
		if phases[i].first < phases[i-1].last {
			return true
		}
	}
	return false
}

// untangle sorts out runs that logged at the same time. Parallel copies of a program count by rank 0,
// and parallel folds are put one after another.
func untangle(phases []*phase) []*phase {
	allRanked := !slices.ContainsFunc(phases, func(ph *phase) bool { return ph.rank == "" })
	if allRanked && slices.ContainsFunc(phases, func(ph *phase) bool { return ph.rank == "0" }) {
		phases = slices.DeleteFunc(phases, func(ph *phase) bool { return ph.rank != "0" })
	}
	slices.SortStableFunc(phases, func(a, b *phase) int {
		return scalar.Compare(scalar.FromText(a.fold), scalar.FromText(b.fold))
	})
	return phases
}

// judge says whether several phases are folds, and whether their series can be trusted.
func (l *layout) judge(name string) {
	var folds []int64
	lastFold := -1
	for i, ph := range l.phases {
		if ph.fold == "" {
			continue
		}
		if lastFold < 0 || ph.fold != l.phases[lastFold].fold {
			folds = append(folds, ph.metric.points[0].step+l.offsets[i])
		}
		lastFold = i
	}
	firstOther := slices.IndexFunc(l.phases, func(ph *phase) bool { return ph.fold == "" })
	switch {
	case overlap(l.phases) && len(folds) < len(l.phases):
		l.provenance.Doubt = fmt.Sprintf("several MLflow runs logged %s at the same time; "+
			"log it from one, or give them a parameter fold or rank", name)
	case len(folds) > 1 && firstOther < 0:
		l.provenance.Folds = folds
	case len(folds) > 1 && firstOther < lastFold: // a run after all the folds would hold the result
		l.provenance.Doubt = fmt.Sprintf("of the MLflow runs that logged %s, only some are folds", name)
	}
}

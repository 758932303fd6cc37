package record

import (
	"math"
	"slices"

	"github.com/sweep/sweep/internal/support/scalar"
)

// A Point is a metric's value at one step.
type Point struct {
	Step  int64
	Value float64
}

// Stats sums up one series. Where that runs through folds, each value is the mean over them.
type Stats struct {
	Name   string
	Points int
	Last   Point
	// Min and Max are the earliest of the lowest and highest finite values, or NaN if there is none.
	Min, Max Point
	Provenance
}

// An Accumulator works out a series' Stats from its points, in the order of their steps.
type Accumulator struct {
	name       string
	provenance *Provenance // a pointer, since most series have none
	points     int
	current    fold
	earlier    []fold
	outOfOrder bool
}

// A fold is a stretch of a series. Its last point stays out of min and max while it may still be replaced.
type fold struct {
	last, min, max Point
}

var (
	noPoint      = Point{Value: math.NaN()}
	noProvenance Provenance
)

// NewAccumulator returns an accumulator without points.
func NewAccumulator(name string) *Accumulator {
	return &Accumulator{name: name, provenance: &noProvenance, current: fold{last: noPoint, min: noPoint, max: noPoint}}
}

// Name is that of the series.
func (a *Accumulator) Name() string { return a.name }

// Points is the number of different steps so far.
func (a *Accumulator) Points() int { return a.points }

// LastStep is the highest step so far.
func (a *Accumulator) LastStep() int64 { return a.current.last.Step }

// OutOfOrder reports whether a step came after a higher one. Only the last value can then be trusted,
// and the rest must be worked out again from the stored points.
func (a *Accumulator) OutOfOrder() bool { return a.outOfOrder }

// Add counts in a series.
func (a *Accumulator) Add(series Series) {
	a.Describe(series)
	for i, step := range series.Steps {
		a.AddPoint(Point{Step: step, Value: series.Values[i]})
	}
}

// Describe takes in all of a series but its points.
func (a *Accumulator) Describe(series Series) {
	if series.Replaces {
		*a = *NewAccumulator(a.name)
	}
	// A fold that turns out to have begun among the points so far was counted with the one before.
	if begun := foldsBegun(series.Folds, a.LastStep()); a.points > 0 && begun != len(a.earlier)+1 {
		a.outOfOrder = true
	}
	if !a.provenance.equals(series.Provenance) {
		a.provenance = new(series.Provenance)
	}
}

// foldsBegun returns the number of the fold that a step belongs to, from 1.
func foldsBegun(starts []int64, step int64) int {
	n, found := slices.BinarySearch(starts, step)
	if found {
		n++
	}
	return max(n, 1)
}

// AddPoint counts in one point.
func (a *Accumulator) AddPoint(p Point) {
	switch last := a.current.last.Step; {
	case a.points > 0 && p.Step < last:
		a.outOfOrder = true
		return
	case a.points == 0 || p.Step > last:
		a.current.close()
		if len(a.provenance.Folds) > 1 && a.points > 0 && a.startsFold(p.Step) {
			a.earlier = append(a.earlier, a.current)
			a.current = fold{min: noPoint, max: noPoint}
		}
		a.points++
	}
	a.current.last = p
}

func (a *Accumulator) startsFold(step int64) bool {
	starts := a.provenance.Folds
	return foldsBegun(starts, step) > foldsBegun(starts, a.LastStep())
}

// close counts the last point in min and max. The tests are negated since those start as NaN.
func (f *fold) close() {
	if !scalar.Finite(f.last.Value) {
		return
	}
	if !(f.min.Value <= f.last.Value) {
		f.min = f.last
	}
	if !(f.max.Value >= f.last.Value) {
		f.max = f.last
	}
}

// Stats returns those of the points so far. With folds, the steps are those of the last one.
func (a *Accumulator) Stats() Stats {
	sum := a.current
	sum.close()
	for _, f := range a.earlier {
		sum.last.Value += f.last.Value
		sum.min.Value += f.min.Value
		sum.max.Value += f.max.Value
	}
	folds := float64(len(a.earlier) + 1)
	return Stats{
		Name:       a.name,
		Points:     a.points,
		Last:       Point{Step: sum.last.Step, Value: sum.last.Value / folds},
		Min:        Point{Step: sum.min.Step, Value: sum.min.Value / folds},
		Max:        Point{Step: sum.max.Step, Value: sum.max.Value / folds},
		Provenance: *a.provenance,
	}
}

package store

import (
	"context"
	"math"
	"slices"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/sweep"
)

// The methods in this file give the right points, but load whole series to find them.

// Sample returns all points if there are at most n. Otherwise it returns about n that are evenly spaced by step,
// and the first, last, lowest and highest.
func (r *Reader) Sample(ctx context.Context, run int64, metric string, n int) (sweep.Series, error) {
	series, err := r.Series(ctx, run, metric)
	if err != nil || len(series.Steps) <= n {
		return series, err
	}
	last := len(series.Steps) - 1
	span := float64(series.Steps[last] - series.Steps[0])
	kept := append(extremesOf(series.Values, 0, last+1), last)
	for i := range n {
		at, _ := slices.BinarySearch(series.Steps, series.Steps[0]+int64(span*float64(i)/float64(n)))
		kept = append(kept, at)
	}
	return pointsAt(series, kept), nil
}

// Envelope returns all points if there are at most n, and otherwise the lowest and highest of each of n/2 stretches.
func (r *Reader) Envelope(ctx context.Context, run int64, metric string, n int) (sweep.Series, error) {
	series, err := r.Series(ctx, run, metric)
	if err != nil || len(series.Steps) <= n {
		return series, err
	}
	var kept []int
	stretches := max(n/2, 1)
	for i := range stretches {
		from := i * len(series.Steps) / stretches
		to := (i + 1) * len(series.Steps) / stretches
		kept = append(kept, extremesOf(series.Values, from, to)...)
	}
	return pointsAt(series, kept), nil
}

func extremesOf(values []float64, from, to int) []int {
	lowest := from
	highest := from
	for i := from; i < to; i++ {
		if values[i] < values[lowest] || math.IsNaN(values[lowest]) {
			lowest = i
		}
		if values[i] > values[highest] || math.IsNaN(values[highest]) {
			highest = i
		}
	}
	return []int{lowest, highest}
}

func pointsAt(series sweep.Series, indexes []int) sweep.Series {
	slices.Sort(indexes)
	kept := sweep.Series{Name: series.Name}
	for _, i := range slices.Compact(indexes) {
		kept.Steps = append(kept.Steps, series.Steps[i])
		kept.Values = append(kept.Values, series.Values[i])
	}
	return kept
}

// FirstReaching returns the first step at which all the runs have a finite value, and their mean has reached an aim.
func (r *Reader) FirstReaching(
	ctx context.Context, runs []int64, metric string, reached func(mean float64) bool,
) (step int64, ok bool, err error) {
	var all []sweep.Series
	for _, run := range runs {
		series, err := r.Series(ctx, run, metric)
		if err != nil {
			return 0, false, err
		}
		all = append(all, series)
	}
	for step, values := range sideBySide(all) {
		mean := 0.0
		for _, value := range values {
			mean += numberOf(value) / float64(len(runs))
		}
		if scalar.Finite(mean) && reached(mean) {
			return step, true, nil
		}
	}
	return 0, false, nil
}

// MetricNames returns the names of a run's series, the losses first.
func (r *Reader) MetricNames(ctx context.Context, run int64) ([]string, error) {
	all, err := r.AllSeries(ctx, run)
	var names []string
	for _, series := range all {
		names = append(names, series.Name)
	}
	return names, err
}

// EachStep visits a run's series side by side. A value is a float64, or nil where a series has no point.
func (r *Reader) EachStep(
	ctx context.Context, run int64, names []string, visit func(step int64, values []any) error,
) error {
	var all []sweep.Series
	for _, name := range names {
		series, err := r.Series(ctx, run, name)
		if err != nil {
			return err
		}
		all = append(all, series)
	}
	for step, values := range sideBySide(all) {
		if err := visit(step, values); err != nil {
			return err
		}
	}
	return nil
}

func sideBySide(all []sweep.Series) func(yield func(step int64, values []any) bool) {
	return func(yield func(step int64, values []any) bool) {
		var steps []int64
		for _, series := range all {
			steps = append(steps, series.Steps...)
		}
		slices.Sort(steps)
		for _, step := range slices.Compact(steps) {
			values := make([]any, len(all))
			for i, series := range all {
				if at, found := slices.BinarySearch(series.Steps, step); found {
					values[i] = series.Values[at]
				}
			}
			if !yield(step, values) {
				return
			}
		}
	}
}

package database

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/scalar"
)

// This file walks through several series side by side, a page of each at a time.

// pointsInMemory bounds the pages of all series together.
const pointsInMemory = 1 << 16

// A cursor is a place in one series.
type cursor struct {
	run    int64
	metric string
	page   record.Series // what is left of it
	from   int64         // the first step of the next page
	atEnd  bool          // there is no next page
}

func newCursor(run int64, metric string) *cursor {
	return &cursor{run: run, metric: metric, from: math.MinInt64}
}

// fill reads the next page if the present one is used up.
func (c *cursor) fill(ctx context.Context, r *Reader, size int) error {
	if len(c.page.Steps) > 0 || c.atEnd {
		return nil
	}
	page, err := r.Page(ctx, c.run, c.metric, c.from, size)
	if err != nil {
		return err
	}
	c.page = page
	c.atEnd = len(page.Steps) < size || page.Steps[size-1] == math.MaxInt64
	if !c.atEnd {
		c.from = page.Steps[size-1] + 1
	}
	return nil
}

// take returns the value at the step and moves on, or returns nil if the next point is at another step.
func (c *cursor) take(step int64) any {
	if len(c.page.Steps) == 0 || c.page.Steps[0] != step {
		return nil
	}
	value := c.page.Values[0]
	c.page.Steps = c.page.Steps[1:]
	c.page.Values = c.page.Values[1:]
	return value
}

// walk visits each step that any of the series has, in order.
func (r *Reader) walk(ctx context.Context, cursors []*cursor, visit func(step int64, values []any) error) error {
	size := max(pointsInMemory/max(len(cursors), 1), 16)
	values := make([]any, len(cursors))
	for {
		step := int64(math.MaxInt64)
		anyLeft := false
		for _, c := range cursors {
			if err := c.fill(ctx, r, size); err != nil {
				return err
			}
			if len(c.page.Steps) > 0 {
				step = min(step, c.page.Steps[0])
				anyLeft = true
			}
		}
		if !anyLeft {
			return nil
		}
		for i, c := range cursors {
			values[i] = c.take(step)
		}
		if err := visit(step, values); err != nil {
			return err
		}
	}
}

// EachStep streams some series of a run side by side. A value is a float64, or nil where a series has no point.
func (r *Reader) EachStep(ctx context.Context, run int64, names []string, visit func(int64, []any) error) error {
	var cursors []*cursor
	for _, name := range names {
		cursors = append(cursors, newCursor(run, name))
	}
	return r.walk(ctx, cursors, visit)
}

var errFound = errors.New("found")

// FirstReaching returns the first step at which the runs' mean score so far passes a test. A run that has ended keeps
// its score, so the last mean is the one that ranks them.
func (r *Reader) FirstReaching(
	ctx context.Context, runs []int64, o objective.Objective, reached func(mean float64) bool,
) (step int64, ok bool, err error) {
	var cursors []*cursor
	for _, run := range runs {
		cursors = append(cursors, newCursor(run, o.Metric))
	}
	scores := slices.Repeat([]float64{math.NaN()}, len(runs))
	err = r.walk(ctx, cursors, func(at int64, values []any) error {
		mean := 0.0
		for i, value := range values {
			x := numberOf(value)
			improves := scalar.Finite(x) && o.Loss(x) < o.Loss(scores[i])
			if value != nil && (improves || !o.AtBest) {
				scores[i] = x
			}
			mean += scores[i] / float64(len(values))
		}
		if scalar.Finite(mean) && reached(mean) {
			step = at
			return errFound
		}
		return nil
	})
	if errors.Is(err, errFound) {
		return step, true, nil
	}
	return 0, false, err
}

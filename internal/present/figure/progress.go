package figure

import (
	"cmp"
	"context"
	"slices"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/support/input"
	"github.com/sweep/sweep/internal/support/words"
)

// progress shows each config's result, and each sweep's best so far, against what the sweep had spent.
func progress(ctx context.Context, q *request) (*Figure, error) {
	b := q.block
	if b.Total < 2 {
		return nil, nothing("progress needs several configs")
	}
	x, costOf, err := q.costAxis()
	if err != nil {
		return nil, err
	}
	sweeps, err := b.Progress(ctx, q.reader)
	if err != nil {
		return nil, err
	}
	costs := make([]float64, b.Total)
	isTried := make([]bool, b.Total)
	var records []int
	for _, sweep := range sweeps {
		for _, tried := range sweep.Tried {
			costs[tried.Index] = costOf(tried)
			isTried[tried.Index] = true
		}
		for _, record := range sweep.Records {
			records = append(records, record.Index)
		}
	}
	c, err := q.cloudOf(ctx, b.Brushed(nil), maxDots, records[max(len(records)-maxDots, 0):]...)
	if err != nil {
		return nil, err
	}
	place := func(i int) (float64, float64, bool) { return costs[i], q.block.ScoreOf(i, 0), isTried[i] }

	f := &Figure{Title: c.title("the best result so far")}
	for _, sweep := range sweeps {
		f.lines = append(f.lines, q.bestSoFar(sweep, costOf))
	}
	assignStyles(f.lines)
	f.addDots(line{name: "each config", tint: new(faded(grey, dotOpacity))}, c.dots(c.byFate[analysis.IsRanked], place))
	c.markFates(f, place)
	f.x = x.span(0, slices.Max(costs), stepMargin)
	f.y = q.scoreAxis(q.metricLabel(), 0, c.scored(), 0)
	return f, nil
}

func (q *request) costAxis() (axis, func(analysis.Record) float64, error) {
	switch unit := cmp.Or(q.options.X, "steps"); unit {
	case "steps":
		x := axis{label: q.block.Problems[0].StepName() + "s spent", whole: true}
		return x, func(r analysis.Record) float64 { return r.Steps }, nil
	case "seconds":
		return axis{label: "seconds spent"}, func(r analysis.Record) float64 { return r.Seconds }, nil
	default:
		return axis{}, nil, input.Error{Err: words.Unknown("cost", unit, []string{"steps", "seconds"})}
	}
}

// bestSoFar keeps each record's height until the next, since nothing lies between two results.
func (q *request) bestSoFar(sweep analysis.Progress, costOf func(analysis.Record) float64) line {
	l := line{name: sweep.Sweep, mute: true}
	for i, record := range sweep.Records {
		until := sweep.Tried[len(sweep.Tried)-1]
		if i+1 < len(sweep.Records) {
			until = sweep.Records[i+1]
		}
		best := q.block.Configs[record.Index].Value
		detail := q.describeConfig(record.Index)
		l.points = append(l.points,
			point{x: costOf(record), y: best, detail: detail},
			point{x: costOf(until), y: best, detail: detail})
	}
	return l
}

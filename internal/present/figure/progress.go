package figure

import (
	"cmp"
	"context"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/support/input"
	"github.com/sweep/sweep/internal/support/words"
)

// progress shows each sweep's best result so far against what it had spent.
func progress(ctx context.Context, q *request) (*Figure, error) {
	if q.block.Total < 2 {
		return nil, nothing("progress needs several configs")
	}
	unit := cmp.Or(q.options.X, "steps")
	if unit != "steps" && unit != "seconds" {
		return nil, input.Error{Err: words.Unknown("cost", unit, []string{"steps", "seconds"})}
	}
	x := axis{label: q.block.Problems[0].StepName() + "s spent", whole: true}
	costOf := func(steps, _ float64) float64 { return steps }
	if unit == "seconds" {
		x = axis{label: "seconds spent"}
		costOf = func(_, seconds float64) float64 { return seconds }
	}
	sweeps, err := q.block.Progress(ctx, q.reader)
	if err != nil {
		return nil, err
	}
	f := &Figure{Title: q.title("the best result so far")}
	mostSpent := 0.0
	var results []float64
	for _, sweep := range sweeps {
		var records []point
		for _, record := range sweep.Records {
			value := q.block.Configs[record.Index].Value
			detail := q.describe(&analysis.Cell{Index: record.Index, Value: value})
			records = append(records, point{x: costOf(record.Steps, record.Seconds), y: value, detail: detail})
			results = append(results, value)
		}
		end := point{x: costOf(sweep.Steps, sweep.Seconds), y: results[len(results)-1]}
		end.detail = records[len(records)-1].detail
		f.lines = append(f.lines, line{name: sweep.Sweep, points: stairs(append(records, end)), endDot: true})
		mostSpent = max(mostSpent, end.x)
	}
	f.x = x.span(0, mostSpent, stepMargin)
	ceiling := 10 * quantile(results, 0.5) // the first result may be huge
	f.y = valueAxis("best so far: "+q.metricLabel(), results, ceiling, q.block.Maximizes())
	assignStyles(f.lines)
	return f, nil
}

// stairs keeps each point's height until the next point, since nothing lies between two results.
func stairs(points []point) []point {
	var stepped []point
	for i, p := range points {
		if i > 0 {
			stepped = append(stepped, point{x: p.x, y: points[i-1].y})
		}
		stepped = append(stepped, p)
	}
	return stepped
}

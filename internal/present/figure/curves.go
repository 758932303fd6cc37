package figure

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/present/answer"
)

// stepMargin is the margin of an axis that counts steps or configs.
const stepMargin = 0.02

// maxPoints is more than a figure has room for. Of a longer curve, even stretches are averaged.
const maxPoints = 600

func lineOf(c analysis.Curve) line {
	l := line{name: c.Name, detail: c.Detail, run: c.Run, marked: len(c.Steps) == 1}
	stride := (len(c.Steps) + maxPoints - 1) / maxPoints
	for from := 0; from < len(c.Steps); from += stride {
		to := min(from+stride, len(c.Steps))
		l.points = append(l.points, point{x: c.Steps[to-1], y: mean(c.Mean[from:to])})
		if c.Low != nil {
			l.low = append(l.low, slices.Min(c.Low[from:to]))
			l.high = append(l.high, slices.Max(c.High[from:to]))
		}
	}
	return l
}

// mean divides before it adds, so that huge values do not overflow.
func mean(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += value / float64(len(values))
	}
	return sum
}

// The axis of curves ends at the larger of these multiples: of the curves' median peak, and of the highest start
// of a curve that never rises above its start.
const (
	peakHeadroom  = 4
	startHeadroom = 1.5
)

// Curves sets curves of one metric over each other. One that shoots up leaves the frame, and does not flatten the rest.
func Curves(title, metric, steps string, maximize bool, all []analysis.Curve) (*Figure, error) {
	f := &Figure{Title: title}
	var xs, ys, peaks []float64
	highestStart := 0.0
	for _, c := range all {
		if len(c.Steps) == 0 {
			continue
		}
		l := lineOf(c)
		f.lines = append(f.lines, l)
		xs = append(xs, c.Steps[0], c.Steps[len(c.Steps)-1])
		for _, p := range l.points {
			ys = append(ys, p.y)
		}
		ys = append(ys, l.low...)
		ys = append(ys, l.high...)

		peak := slices.Max(c.Mean)
		peaks = append(peaks, peak)
		if peak == c.Mean[0] && len(c.Mean) > 1 {
			highestStart = max(highestStart, l.points[0].y)
		}
	}
	if len(f.lines) == 0 {
		return nil, nothing("no finite %s was recorded", metric)
	}
	ceiling := max(peakHeadroom*quantile(peaks, 0.5), startHeadroom*highestStart)
	f.x = axis{label: steps, whole: true}.span(slices.Min(xs), slices.Max(xs), stepMargin)
	f.y = valueAxis(metric, ys, ceiling, maximize)
	assignStyles(f.lines)
	return f, nil
}

// curves shows the best configs' curves.
func curves(ctx context.Context, q *request) (*Figure, error) {
	b := q.block
	metric := cmp.Or(q.options.Y, b.Metric)
	all, err := answer.Curves(ctx, q.reader, b, q.by, metric)
	if err != nil {
		return nil, err
	}
	title := q.title("the best configs")
	if q.by != nil && len(q.by.Levels) > 1 {
		title = q.title("the best of each " + q.by.Name)
	}
	if b.Seeds > 1 {
		title += fmt.Sprintf(" (mean and range of %d seeds)", b.Seeds)
	}
	maximize := analysis.Maximizes(metric) // a metric whose name does not say is drawn like a loss
	if metric == b.Metric && b.Maximizes() {
		maximize = true
	}
	return Curves(title, metric, b.Problems[0].StepName(), maximize, all)
}

// OfRun draws one run's losses, or the metric that ranks it if that is another.
func OfRun(ctx context.Context, r *database.Reader, run *database.Run) (*Figure, error) {
	metrics := []string{"loss", "val_loss"}
	maximize := false
	if !slices.Contains(metrics, run.Problem.Objective.Metric) {
		metrics = []string{run.Problem.Objective.Metric}
		maximize = run.Problem.Objective.Maximizes()
	}
	var all []analysis.Curve
	for _, metric := range metrics {
		c, err := analysis.CurveOf(ctx, r, metric, run.ID)
		if err != nil {
			return nil, err
		}
		c.Name = metric
		c.Detail = metric
		all = append(all, c)
	}
	return Curves(fmt.Sprint("Run ", run.ID), metrics[0], run.Problem.StepName(), maximize, all)
}

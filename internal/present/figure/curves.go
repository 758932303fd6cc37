package figure

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/present/answer"
)

// stepMargin is the margin of an axis that counts steps or configs.
const stepMargin = 0.02

// maxPoints is more than a figure has room for. A longer curve keeps the lowest and highest point of even stretches,
// and its ends.
const maxPoints = 600

func lineOf(c analysis.Curve) line {
	l := line{name: c.Name, detail: c.Detail, run: c.Run, marked: len(c.Steps) == 1}
	stride := 1
	if len(c.Steps) > maxPoints {
		stride = 2*len(c.Steps)/maxPoints + 1
	}
	for from := 0; from < len(c.Steps); from += stride {
		to := min(from+stride, len(c.Steps))
		for _, i := range landmarks(c.Mean, from, to) {
			l.points = append(l.points, point{x: c.Steps[i], y: c.Mean[i]})
			if c.Low != nil {
				low, high := bandAt(c, i, from, to)
				l.low = append(l.low, low)
				l.high = append(l.high, high)
			}
		}
	}
	return l
}

// landmarks returns, in order, the indexes of a stretch's lowest and highest value, and of any end of the curve in it.
func landmarks(values []float64, from, to int) []int {
	indexes := []int{from + floats.MinIdx(values[from:to]), from + floats.MaxIdx(values[from:to])}
	if from == 0 {
		indexes = append(indexes, 0)
	}
	if to == len(values) {
		indexes = append(indexes, to-1)
	}
	slices.Sort(indexes)
	return slices.Compact(indexes)
}

// bandAt returns the band of a whole stretch for one of its points. One run has no band.
func bandAt(c analysis.Curve, i, from, to int) (low, high float64) {
	if c.Low[i] == c.High[i] {
		return c.Low[i], c.High[i]
	}
	return slices.Min(c.Low[from:to]), slices.Max(c.High[from:to])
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

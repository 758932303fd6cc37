package figure

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/present/answer"
	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

// This file makes the figures that are lines.

// maxPoints is more than a figure has room for. Of a longer curve, even stretches are averaged.
const maxPoints = 600

func lineOf(c analysis.Curve) line {
	l := line{name: c.Name, detail: c.Detail, run: c.Run, marked: len(c.Steps) == 1}
	stride := (len(c.Steps) + maxPoints - 1) / maxPoints
	for from := 0; from < len(c.Steps); from += stride {
		to, sum := min(from+stride, len(c.Steps)), 0.0
		for _, y := range c.Mean[from:to] {
			sum += y / float64(to-from)
		}
		if l.points = append(l.points, point{x: c.Steps[to-1], y: sum}); c.Low != nil {
			l.low, l.high = append(l.low, slices.Min(c.Low[from:to])), append(l.high, slices.Max(c.High[from:to]))
		}
	}
	return l
}

// Curves sets curves of one metric over each other. One that shoots up leaves the frame, and does not flatten the rest.
func Curves(title, metric, steps string, maximize bool, all []analysis.Curve) (*Figure, error) {
	f := &Figure{Title: title}
	var xs, ys, peaks []float64
	healthyPeak := 0.0
	for _, c := range all {
		if len(c.Steps) > 0 {
			l := lineOf(c)
			f.lines, peaks = append(f.lines, l), append(peaks, slices.Max(c.Mean))
			if slices.Max(c.Mean) == c.Mean[0] && len(c.Mean) > 1 {
				healthyPeak = max(healthyPeak, l.points[0].y)
			}
			xs = append(xs, c.Steps[0], c.Steps[len(c.Steps)-1])
			for _, p := range l.points {
				ys = append(ys, p.y)
			}
			ys = slices.Concat(ys, l.low, l.high)
		}
	}
	if f.lines == nil {
		return nil, nothing("no finite %s was recorded", metric)
	}
	f.x = axis{label: steps, whole: true}.span(slices.Min(xs), slices.Max(xs), 0.02)
	f.y = valueAxis(metric, ys, max(4*quantile(peaks, 0.5), 1.5*healthyPeak), maximize)
	return f.dress(), nil
}

func curves(q *request) (*Figure, error) {
	metric := cmp.Or(q.Y, q.Metric)
	all, err := answer.Curves(q, q.reader, q.Block, q.by, metric)
	if err != nil {
		return nil, err
	}
	title := q.Subject() + ": the best configs"
	if q.by != nil && len(q.by.Levels) > 1 {
		title = fmt.Sprintf("%s: the best of each %s", q.Subject(), q.by.Name)
	}
	if q.Seeds > 1 {
		title += fmt.Sprintf(" (mean and range of %d seeds)", q.Seeds)
	}
	maximize, _ := sweep.Maximizes(metric, "")
	return Curves(title, metric, q.Problems[0].StepName(), maximize || metric == q.Metric && q.Maximize, all)
}

// paramAxis returns the axis for a parameter, and the place of a value on it.
// Words, and a few numbers that are spread like 0, 1e-5, 1e-4, get even places.
func paramAxis(p *analysis.Param) (axis, func(value any) float64) {
	n := len(p.Levels)
	if !p.Numeric || n > 2 && n <= 16 && p.Levels[0] == 0.0 && p.Levels[n-1].(float64) >= 30*p.Levels[1].(float64) {
		return namedAxis(p.Name, p.Levels), func(value any) float64 { return float64(slices.Index(p.Levels, value)) }
	}
	whole := !slices.ContainsFunc(p.Levels, func(v any) bool { return v != math.Trunc(v.(float64)) })
	return axis{label: p.Name, scale: p.Scale, whole: whole}.span(p.Levels[0].(float64), p.Levels[n-1].(float64), 0.03),
		func(value any) float64 { return value.(float64) }
}

func sensitivity(q *request) (*Figure, error) {
	x, err := q.param(q.X, nil)
	if err != nil {
		return nil, err
	}
	profiles, err := q.Sensitivity(q, q.reader, x, q.by)
	if err != nil {
		return nil, err
	}
	f := &Figure{Title: fmt.Sprintf("%s: the best result at each %s", q.Subject(), x.Name)}
	var place func(any) float64
	f.x, place = paramAxis(x)
	var ys []float64
	for _, profile := range profiles {
		l := line{name: profile.Name, marked: true}
		for _, cell := range profile.Cells {
			p := point{place(x.Of(cell.Index)), cell.Value, cell.Run, q.describe(cell)}
			if l.points = append(l.points, p); cell.Diverged {
				l.diverged = append(l.diverged, p)
			} else {
				ys = append(ys, p.y)
			}
		}
		f.lines = append(f.lines, l)
	}
	f.y = valueAxis(q.metricLabel(), ys, 3*quantile(ys, 0.8), q.Maximize)
	return f.dress(), nil
}

func (q *request) describe(cell *analysis.Cell) string {
	if cell.Diverged {
		return answer.Describe(q.Block, cell.Index) + ", diverged"
	}
	return answer.Describe(q.Block, cell.Index) + ", " + q.Metric + " " + answer.Short(cell.Value)
}

func budget(q *request) (*Figure, error) {
	f := &Figure{Title: q.Subject() + ": the best result to expect from n random configs"}
	most := 1.0
	var ys, thirds []float64
	for _, c := range q.Budgets(q.by) {
		l := lineOf(c)
		l.marked = len(l.points) <= 12
		f.lines, ys, most = append(f.lines, l), append(ys, c.Mean...), max(most, slices.Max(c.Steps))
		thirds = append(thirds, c.Mean[min(2, len(c.Mean)-1)])
	}
	if most < 2 {
		return nil, nothing("a budget needs several configs to choose from")
	}
	if f.x = (axis{label: "configs tried", whole: true}); most > 30 {
		f.x.scale = sweep.Log
	}
	f.x, f.y = f.x.span(1, most, 0.02), valueAxis("expected best "+q.Metric, ys, 10*quantile(thirds, 0.5), q.Maximize)
	return f.dress(), nil
}

// OfRun draws one run's losses, or the metric that ranks it if that is another.
func OfRun(ctx context.Context, r *store.Reader, run *store.Run) (*Figure, error) {
	names := []string{"loss", "val_loss"}
	if !slices.Contains(names, run.Problem.Metric) {
		names = []string{run.Problem.Metric}
	}
	var all []analysis.Curve
	for _, name := range names {
		c, err := analysis.CurveOf(ctx, r, name, run.ID)
		if err != nil {
			return nil, err
		}
		c.Name, c.Detail = name, name
		all = append(all, c)
	}
	return Curves(fmt.Sprint("Run ", run.ID), names[0], run.Problem.StepName(), run.Problem.Maximize && len(names) == 1, all)
}

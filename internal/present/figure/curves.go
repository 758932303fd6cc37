package figure

import (
	"cmp"
	"context"
	"fmt"
	"math"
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

// Curves sets curves of one metric over each other.
func Curves(title, metric, steps string, maximize bool, all []analysis.Curve, look Look) (*Figure, error) {
	f := &Figure{Title: title}
	for _, c := range all {
		if len(c.Steps) > 0 {
			f.lines = append(f.lines, lineOf(within(c, look.Window)))
		}
	}
	if len(f.lines) == 0 {
		return nil, nothing("no finite %s was recorded", metric)
	}
	f.frameCurves(axis{label: steps, whole: true}, metric, maximize, look)
	assignStyles(f.lines)
	return f, nil
}

// within returns the part of a curve that lies in a window, with one more point on each side.
func within(c analysis.Curve, window analysis.Window) analysis.Curve {
	if window.IsWhole() {
		return c
	}
	from, _ := slices.BinarySearch(c.Steps, window.From)
	to, _ := slices.BinarySearch(c.Steps, window.To)
	from = max(from-1, 0)
	to = min(to+1, len(c.Steps))
	c.Steps = c.Steps[from:to]
	c.Mean = c.Mean[from:to]
	if c.Low != nil {
		c.Low = c.Low[from:to]
		c.High = c.High[from:to]
	}
	return c
}

// frameCurves fits the axes to the lines. One that shoots up leaves the frame, and does not flatten the rest.
func (f *Figure) frameCurves(x axis, metric string, maximize bool, look Look) {
	var xs, ys, peaks []float64
	highestStart := 0.0
	for _, l := range f.lines {
		xs = append(xs, l.points[0].x, l.points[len(l.points)-1].x)
		heights, band := l.valuesIn(look.Window)
		if len(heights) == 0 {
			continue
		}
		ys = append(append(ys, heights...), band...)
		peak := slices.Max(heights)
		peaks = append(peaks, peak)
		if peak == heights[0] && len(heights) > 1 {
			highestStart = max(highestStart, peak)
		}
	}
	ceiling := max(peakHeadroom*quantile(peaks, 0.5), startHeadroom*highestStart)
	if look.WithOutliers {
		ceiling = math.Inf(1)
	}
	f.y = scaledAxis(metric, ys, ceiling, maximize, look.Scale)
	f.zooms = true
	f.window = look.Window
	if look.Window.IsWhole() {
		f.x = x.span(slices.Min(xs), slices.Max(xs), stepMargin)
	} else {
		f.x = x.span(look.Window.From, look.Window.To, 0)
	}
}

// valuesIn returns the finite heights of a line in a window, and those of its band. If it has no point there, the
// line still crosses the window, so they are those of its ends.
func (l line) valuesIn(window analysis.Window) (heights, band []float64) {
	if !slices.ContainsFunc(l.points, func(p point) bool { return window.Holds(p.x) }) {
		window = analysis.Window{}
	}
	for i, p := range l.points {
		if math.IsNaN(p.y) || !window.Holds(p.x) {
			continue
		}
		heights = append(heights, p.y)
		if l.low != nil {
			band = append(band, l.low[i], l.high[i])
		}
	}
	return heights, band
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
	for i := range all {
		all[i].Detail += q.ofSeeds()
	}
	maximize := analysis.Maximizes(metric) // a metric whose name does not say is drawn like a loss
	if metric == b.Metric && b.Maximizes() {
		maximize = true
	}
	f, err := Curves(title, metric, b.Problems[0].StepName(), maximize, all, q.options.Look)
	if err != nil {
		return nil, err
	}
	return f, q.markBroken(ctx, f, metric)
}

// markBroken marks where any run behind a line was not finite, since a mean leaves such steps out.
func (q *request) markBroken(ctx context.Context, f *Figure, metric string) error {
	f.divergedName = notFinite
	view := analysis.View{Window: q.options.Look.Window, Stretches: fewestStretches}
	for _, group := range q.block.Champions(q.by) {
		ids, err := q.block.RunsOf(ctx, q.reader, group.Members[0])
		if err != nil {
			return err
		}
		place := slices.IndexFunc(f.lines, func(l line) bool { return slices.Contains(ids, l.run) })
		if place < 0 {
			continue
		}
		for _, id := range ids {
			s := source{run: &database.Run{ID: id, Problem: q.block.Problems[0]}, metric: metric}
			history, err := analysis.HistoryOf(ctx, q.reader, s.run, metric, view)
			if err != nil {
				return err
			}
			f.lines[place].diverged = append(f.lines[place].diverged, s.line(history, view).diverged...)
		}
	}
	return nil
}

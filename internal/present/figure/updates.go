package figure

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/space"
)

// UpdatesKind names the figure of Updates. It is not among the Kinds, which need only the record.
const UpdatesKind = "updates"

// An UpdatesView says what the figure of some traces shows.
type UpdatesView struct {
	Subject   string // starts the title
	Quantity  string // that the traces hold
	IsRate    bool   // it is the learning rate
	ByEpoch   bool   // the x axis counts epochs, and not updates
	WithRange bool   // a stretch's range is shown beside its mean; the terminal has no room for it
}

// A line that ends within this share of the x axis gets a dot at its end, without which it may not be seen.
const shortShare = 0.1

// Updates shows the inside of some runs' epochs.
func Updates(view UpdatesView, traces []*Trace) (*Figure, error) {
	traces = slices.DeleteFunc(slices.Clone(traces), func(t *Trace) bool { return len(t.stretches) == 0 })
	if len(traces) == 0 {
		return nil, nothing("no update had a finite %s", view.Quantity)
	}
	f := &Figure{Title: view.title(traces)}
	var framed []line // a run that diverged leaves the frame, and does not flatten the rest
	var ends []float64
	for _, t := range traces {
		l := view.lineOf(t)
		f.lines = append(f.lines, l)
		ends = append(ends, l.points[0].x, l.points[len(l.points)-1].x)
		if !t.Diverged {
			framed = append(framed, l)
		}
	}
	if len(framed) == 0 {
		framed = f.lines
	}

	x := axis{label: "update", whole: true}
	if view.ByEpoch {
		x = axis{label: "epoch"}
	}
	f.x = x.span(slices.Min(ends), slices.Max(ends), stepMargin)
	for i, l := range f.lines {
		f.lines[i].endDot = f.x.share(l.points[len(l.points)-1].x) < shortShare
	}
	if view.IsRate {
		f.y = rateAxis(view.Quantity, f.lines)
	} else {
		f.y = noisyAxis(view.Quantity, framed)
	}

	// The first line is drawn on top, where a noisy one would hide the others.
	slices.SortStableFunc(f.lines, func(a, b line) int { return cmp.Compare(f.roughness(a), f.roughness(b)) })
	assignStyles(f.lines)
	return f, nil
}

func (view UpdatesView) title(traces []*Trace) string {
	longest := int64(1)
	for _, t := range traces {
		longest = max(longest, t.visibleStretches()[0].Finite)
	}
	title := fmt.Sprintf("%s: %s at each update", view.Subject, view.Quantity)
	switch {
	case longest == 1:
		return title
	case view.WithRange:
		return fmt.Sprintf("%s (mean and range of up to %s)", title, words.Number(longest))
	default:
		return fmt.Sprintf("%s (mean of up to %s)", title, words.Number(longest))
	}
}

func (view UpdatesView) lineOf(t *Trace) line {
	updatesPerUnit := 1.0
	if view.ByEpoch {
		updatesPerUnit = float64(t.UpdatesPerEpoch)
	}
	l := t.line(updatesPerUnit)
	if !view.WithRange {
		l.low = nil
		l.high = nil
	}
	if t.Diverged {
		l.name += " (diverged)"
	}
	return l
}

func (l line) heights() []float64 {
	heights := make([]float64, len(l.points))
	for i, p := range l.points {
		heights[i] = p.y
	}
	return heights
}

// rateAxis is linear, which shows a schedule's shape, unless that would flatten the lowest line.
func rateAxis(label string, lines []line) axis {
	var peaks []float64
	for _, l := range lines {
		peaks = append(peaks, slices.Max(l.heights()))
	}
	highest := slices.Max(peaks)
	lowest := leastPositive(peaks)
	if highest > lowest*logRatio*logRatio {
		return axis{label: label, scale: space.Log}.span(lowest/outlierRatio, highest, valueMargin)
	}
	return axis{label: label}.span(0, highest, valueMargin)
}

// The loss of a single row is now and then almost 0. An axis ends outlierRatio times below the lowest
// outlierShare of a line.
const (
	outlierShare = 0.05
	outlierRatio = 10
)

// noisyAxis holds the lines and their bands, but for the rare numbers far below the rest.
func noisyAxis(label string, lines []line) axis {
	var values []float64
	for _, l := range lines {
		heights := l.heights()
		floor := quantile(heights, outlierShare) / outlierRatio
		for _, value := range slices.Concat(heights, l.low, l.high) {
			values = append(values, max(value, floor))
		}
	}
	return valueAxis(label, values, math.Inf(1), false)
}

// roughness returns how far a line travels up and down, in heights of the figure.
func (f *Figure) roughness(l line) float64 {
	place := func(p point) float64 { return min(max(f.y.share(p.y), 0), 1) }
	total := 0.0
	for i := 1; i < len(l.points); i++ {
		total += math.Abs(place(l.points[i]) - place(l.points[i-1]))
	}
	return total
}

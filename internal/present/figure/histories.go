package figure

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/present/answer"
	"github.com/sweep/sweep/internal/present/output"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
)

// A Look says how curves are drawn. The zero value leaves all to the data.
type Look struct {
	analysis.View
	Scale        Scale
	WithOutliers bool // the y axis holds every value
}

// A Scale is that of the y axis.
type Scale string

// The scales, apart from "", which leaves the choice to the data.
const (
	Linear      Scale = "linear"
	Logarithmic Scale = "log"
)

// Curves are divided into fewer stretches the more of them there are.
const (
	stretchesOfAll  = 5000
	fewestStretches = 100
)

const notFinite = "NaN or ∞"

// A source is the series behind one line.
type source struct {
	run    *database.Run
	metric string
	name   string
}

// OfRuns sets one metric of some runs over each other.
func OfRuns(ctx context.Context, r *database.Reader, runs []*database.Run, metric string, look Look) (*Figure, error) {
	var sources []source
	for i, name := range answer.NameByDifferences(runs) {
		sources = append(sources, source{run: runs[i], metric: metric, name: name})
	}
	return ofSources(ctx, r, metric, sources, look)
}

// RunKeys is the legend of OfRuns, whatever the metric.
func RunKeys(runs []*database.Run) []Key {
	var keys []Key
	for i, name := range answer.NameByDifferences(runs) {
		keys = append(keys, line{name: name, run: runs[i].ID, tint: new(distinctColour(i))}.legendKey())
	}
	return keys
}

// OfRun draws one run's losses, or the metric that ranks it if that is another.
func OfRun(ctx context.Context, r *database.Reader, run *database.Run) (*Figure, error) {
	metrics := []string{"loss", "val_loss"}
	if !slices.Contains(metrics, run.Problem.Objective.Metric) {
		metrics = []string{run.Problem.Objective.Metric}
	}
	var sources []source
	for _, metric := range metrics {
		sources = append(sources, source{run: run, metric: metric, name: metric})
	}
	return ofSources(ctx, r, fmt.Sprint("Run ", run.ID), sources, Look{WithOutliers: true})
}

func ofSources(ctx context.Context, r *database.Reader, title string, sources []source, look Look) (*Figure, error) {
	if look.Stretches == 0 {
		look.Stretches = maxPoints / 2
	}
	look.Stretches = max(min(look.Stretches, stretchesOfAll/len(sources)), fewestStretches)
	first := sources[0]
	f := &Figure{Title: title, divergedName: notFinite}
	var smooth []line
	for i, s := range sources {
		history, err := analysis.HistoryOf(ctx, r, s.run, s.metric, look.View)
		if err != nil {
			return nil, err
		}
		if len(history.Moments) == 0 {
			continue
		}
		l := s.line(history, look.View)
		l.tint = new(distinctColour(i))
		if len(sources) > analysis.MaxLines {
			l.width = hairline
		}
		if len(history.Smooth) > 1 {
			smooth = append(smooth, s.smoothed(l, history.Smooth, look.View))
			l.tint = new(faded(l.colour(), rawOpacity))
			l.name = ""
			l.detail = s.name
		}
		f.lines = append(f.lines, l)
	}
	if len(f.lines) == 0 && look.ByTime {
		return nil, nothing("no times were recorded for %s", first.metric)
	}
	if len(f.lines) == 0 && look.Window.IsWhole() {
		return nil, nothing("no %s has been reported", first.metric)
	}
	look.WithOutliers = look.WithOutliers || len(sources) == 1
	x := axis{label: first.run.Problem.StepName(), whole: true}
	if look.ByTime {
		x = axis{label: "seconds since the run started"}
	}
	f.frameCurves(x, first.metric, analysis.Maximizes(first.metric, first.run.Problem), look)
	f.lines = append(smooth, f.lines...)
	return f, nil
}

// rawOpacity is that of a curve behind its smoothed one.
const rawOpacity = 0.28

func (s source) line(history analysis.History, view analysis.View) line {
	l := line{name: s.name, run: s.run.ID, marked: len(history.Moments) == 1}
	l.points = make([]point, len(history.Moments))
	for i, m := range history.Moments {
		l.points[i] = s.point(m, "", view)
	}
	for _, m := range history.Broken {
		if view.Window.Holds(m.X) {
			l.diverged = append(l.diverged, s.point(m, "", view))
		}
	}
	return l
}

func (s source) smoothed(raw line, moments []analysis.Moment, view analysis.View) line {
	l := line{name: raw.name, run: raw.run, tint: raw.tint}
	for _, m := range moments {
		l.points = append(l.points, s.point(m, "smoothed ", view))
	}
	return l
}

func (s source) point(m analysis.Moment, prefix string, view analysis.View) point {
	p := point{x: m.X, y: m.Value, run: s.run.ID}
	value := output.Brief(m.Value)
	if !scalar.Finite(m.Value) {
		p.y = math.NaN()
		value = strconv.FormatFloat(m.Value, 'g', -1, 64)
	}
	place := s.run.Problem.StepName() + " " + words.Number(m.Step)
	if view.ByTime {
		place += ", at about " + answer.Short(m.X) + " s"
	}
	p.detail = place + ": " + prefix + s.metric + " " + value
	return p
}

package web

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strconv"
	"strings"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/present/figure"
	"github.com/sweep/sweep/internal/support/lists"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/param"
)

// A slot is the place of a chart on a page. The script adds its width to the address, and fetches it.
type slot struct{ Address, Kind string }

// A chart is a figure as a page shows it.
type chart struct {
	figure.Picture
	Drawing  template.HTML
	Handles  []handle
	IsZoomed bool
}

// Sizes in pixels.
const (
	usualWidth     = 560
	leastWidth     = 240
	mostWidth      = 4000
	usualHeight    = 280
	parallelHeight = 360
)

// chartOf marks the drawing as safe, since package figure escapes all text in it.
func chartOf(f *figure.Figure, kind string, width int) *chart {
	height := usualHeight
	if kind == "parallel" {
		height = parallelHeight
	}
	picture := f.Picture(width, height)
	return &chart{Picture: picture, Drawing: template.HTML(picture.SVG)}
}

// withoutSubject drops from the title what the page around it says, and lets the rest stand alone.
func (c *chart) withoutSubject(b *analysis.Block) *chart {
	for _, subject := range []string{b.Subject(), b.Task} {
		c.Title = strings.TrimPrefix(c.Title, subject+": ")
	}
	for _, word := range []string{"the ", "each ", "what ", "start "} { // any other is a metric's name
		if strings.HasPrefix(c.Title, word) {
			c.Title = strings.ToUpper(c.Title[:1]) + c.Title[1:]
		}
	}
	return c
}

func (v *visit) width() int { return min(max(cmp.Or(v.count("w"), usualWidth), leastWidth), mostWidth) }

// A figurePart is one figure of a sweepPage.
type figurePart struct {
	frame
	Chart *chart
}

func (p *figurePart) fill(v *visit) error {
	kind := v.get("kind")
	if !slices.Contains(figure.Kinds, kind) {
		return badRequest("%w", words.Unknown("plot", kind, figure.Kinds))
	}
	b, err := v.chosenBlock()
	if err != nil {
		return err
	}
	options := figure.Options{X: v.get("x"), Y: v.get("y"), By: v.get("by"), Brushes: v.brushes(b), Look: v.look().Look}
	f, err := figure.New(v.ctx, v.reader, b, kind, options)
	if err != nil {
		return err
	}
	p.Chart = chartOf(f, kind, v.width()).withoutSubject(b)
	p.Chart.Handles = handlesOf(p.Chart.Map.Axes, options.Brushes)
	p.Chart.IsZoomed = !options.Look.Window.IsWhole()
	return nil
}

// A look is how a page's curves are drawn, with the controls for that.
type look struct {
	figure.Look
	Menus []menu
	Keys  []figure.Key // of several runs, for all the charts
}

// lookNames are those in an address that say how curves are drawn.
var lookNames = []string{"from", "to", "axis", "scale", "smooth", "outliers"}

const mostSmoothing = 0.99

func (v *visit) look() look {
	var l look
	from, hasFrom := v.number("from")
	to, hasTo := v.number("to")
	if hasFrom && hasTo {
		l.Window = analysis.Window{From: from, To: to}
	}
	smoothing, _ := v.number("smooth")
	l.Smoothing = min(max(smoothing, 0), mostSmoothing)
	l.WithOutliers = v.get("outliers") != ""
	l.Stretches = v.width() / 2
	if scale := figure.Scale(v.get("scale")); scale == figure.Linear || scale == figure.Logarithmic {
		l.Scale = scale
	}
	axis := ""
	if v.get("axis") == "time" {
		axis = "time"
		l.ByTime = true
	}
	axisMenu := newMenu("axis", "x axis", "step", []string{"time"}, axis)
	axisMenu.Clears = "from to"
	scales := []string{string(figure.Linear), string(figure.Logarithmic)}
	l.Menus = []menu{axisMenu, newMenu("scale", "y axis", "automatic", scales, string(l.Scale))}
	return l
}

// number returns one from the address, or 0 if it has none of a size that an axis can hold.
func (v *visit) number(name string) (x float64, ok bool) {
	const largest = 1e30
	x, err := strconv.ParseFloat(v.get(name), 64)
	if err != nil || !scalar.Finite(x) || max(x, -x) > largest {
		return 0, false
	}
	return x, true
}

func (v *visit) curvesSlot(runs []*database.Run, metric string) slot {
	var ids []int64
	for _, run := range runs {
		ids = append(ids, run.ID)
	}
	return slot{Address: v.part("curves", lookNames, "run", textsOf(ids), "metric", metric), Kind: "history"}
}

// A curvesPart is one metric of some runs.
type curvesPart struct {
	frame
	Chart *chart
}

func (p *curvesPart) fill(v *visit) error {
	p.Title = v.get("metric")
	runs, err := v.chosenRuns()
	if err != nil {
		return err
	}
	look := v.look().Look
	f, err := figure.OfRuns(v.ctx, v.reader, runs, v.get("metric"), look)
	if err != nil {
		return err
	}
	p.Chart = chartOf(f, "history", v.width())
	p.Chart.IsZoomed = !look.Window.IsWhole()
	// The page names the runs once for all its charts.
	p.Chart.Keys = slices.DeleteFunc(p.Chart.Keys, func(key figure.Key) bool { return key.Run != 0 })
	return nil
}

// A gallery has a chart for each metric of some runs, a page at a time.
type gallery struct {
	look
	Slots   []slot
	Metrics int // before the search for a name
	Pager   pager
}

const galleryCharts = 48

func (v *visit) galleryOf(runs []*database.Run) (gallery, error) {
	metrics, err := v.metricsOf(runs)
	g := gallery{look: v.look(), Metrics: len(metrics)}
	if len(runs) > 1 {
		g.Keys = figure.RunKeys(runs)
	}
	sought := strings.ToLower(strings.TrimSpace(v.get("metric")))
	metrics = slices.DeleteFunc(metrics, func(name string) bool {
		return !strings.Contains(strings.ToLower(name), sought)
	})
	g.Pager = v.pager("charts", len(metrics), galleryCharts)
	for _, metric := range metrics[g.Pager.offset:g.Pager.To] {
		g.Slots = append(g.Slots, v.curvesSlot(runs, metric))
	}
	return g, err
}

// metricsOf names the series that any of the runs has so far, those that rank them first.
func (v *visit) metricsOf(runs []*database.Run) ([]string, error) {
	var ranking, reported []string
	var outlines []param.Values
	for _, run := range runs {
		names, err := v.reader.MetricNames(v.ctx, run.ID)
		if err != nil {
			return nil, err
		}
		summary, err := v.reader.Summary(v.ctx, run.ID)
		if err != nil {
			return nil, err
		}
		outline := param.Values{}
		for _, stats := range summary {
			outline[stats.Name] = fmt.Sprint(stats.Points, stats.Last, stats.Min, stats.Max)
		}
		outlines = append(outlines, outline)
		reported = append(reported, names...)
		ranking = append(ranking, run.Problem.Objectives.Metrics()...)
	}
	return withoutCopies(lists.LeadingFirst(ranking, reported), ranking, outlines), nil
}

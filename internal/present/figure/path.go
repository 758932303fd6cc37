package figure

import (
	"cmp"
	"context"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/present/answer"
	"github.com/sweep/sweep/internal/tasks"
)

// surfaceOf returns nil unless the task is a built-in surface.
func surfaceOf(taskName string) *tasks.Surface {
	task := tasks.Find(taskName)
	if task == nil {
		return nil
	}
	return task.Surface
}

// path shows the routes of the best configs, and of some that diverged, over the contours of a surface.
func path(ctx context.Context, q *request) (*Figure, error) {
	b := q.block
	surface := surfaceOf(b.Task)
	if surface == nil {
		return nil, nothing("a path needs a surface, such as the task beale")
	}
	groups := b.Travellers(q.by)
	xs, ys, err := answer.Routes(ctx, q.reader, b, groups)
	if err != nil {
		return nil, err
	}
	f := &Figure{
		Title:    b.Task + ": each route from the start (○) towards a minimum (+)",
		noGrid:   true,
		animates: true,
		backdrop: func(s *scene) { s.drawSurface(surface) },
	}
	var framed []line
	for i, group := range groups {
		config := b.Values(group.Members[0])
		start := point{x: config.Float("x0"), y: config.Float("y0")}
		l := route(start, xs[i], ys[i])
		f.lines = append(f.lines, l)
		if b.Configs[group.Members[0]].Diverged > 0 {
			l.points = l.points[:1] // the rest leaves the frame, and does not shrink the other routes
		}
		framed = append(framed, l)
	}
	f.x, f.y = routeAxes(framed, surface)
	assignStyles(f.lines)
	return f, nil
}

func route(start point, x, y analysis.Curve) line {
	l := line{name: x.Name, detail: x.Detail, run: x.Run, endDot: true, points: []point{start}}
	for step := range min(len(x.Mean), len(y.Mean)) {
		l.points = append(l.points, point{x: x.Mean[step], y: y.Mean[step]})
	}
	return l
}

const routeMargin = 0.12

// routeAxes hold all routes, and the minimum that the best one ends nearest to.
func routeAxes(routes []line, surface *tasks.Surface) (x, y axis) {
	best := routes[0].points
	end := best[len(best)-1]
	fromEnd := func(minimum [2]float64) float64 { return math.Hypot(minimum[0]-end.x, minimum[1]-end.y) }
	nearest := slices.MinFunc(surface.Minima, func(a, b [2]float64) int { return cmp.Compare(fromEnd(a), fromEnd(b)) })

	xs := []float64{nearest[0]}
	ys := []float64{nearest[1]}
	for _, l := range routes {
		for _, p := range l.points {
			xs = append(xs, p.x)
			ys = append(ys, p.y)
		}
	}
	x = axis{label: "x"}.span(slices.Min(xs), slices.Max(xs), routeMargin)
	y = axis{label: "y"}.span(slices.Min(ys), slices.Max(ys), routeMargin)
	return x, y
}

// drawSurface draws the contours, the minima and the routes' starts.
func (s *scene) drawSurface(surface *tasks.Surface) {
	grid := heights{surface: surface, x: s.figure.x, y: s.figure.y}
	contours := plotter.NewContour(grid, grid.contourLevels(), nil)
	contours.LineStyles = []draw.LineStyle{{Color: color.NRGBA{R: 150, G: 150, B: 150, A: 130}, Width: 0.5}}
	contours.Plot(s.Canvas, s.axes)

	plus := draw.GlyphStyle{Color: ink, Radius: 6, Shape: draw.PlusGlyph{}}
	for _, minimum := range surface.Minima {
		s.DrawGlyph(plus, s.at(minimum[0], minimum[1]))
	}
	ring := draw.GlyphStyle{Color: ink, Radius: 4, Shape: draw.RingGlyph{}}
	for _, l := range s.figure.lines {
		s.DrawGlyph(ring, s.at(l.points[0].x, l.points[0].y))
	}
}

// heights is the visible part of a surface as a plotter.GridXYZ.
type heights struct {
	surface *tasks.Surface
	x, y    axis
}

const gridSize = 90

func (h heights) Dims() (columns, rows int) { return gridSize, gridSize }
func (h heights) X(column int) float64      { return gridLine(h.x, column) }
func (h heights) Y(row int) float64         { return gridLine(h.y, row) }

func (h heights) Z(column, row int) float64 {
	z, _, _ := h.surface.At(h.X(column), h.Y(row))
	return z
}

func gridLine(a axis, i int) float64 {
	return a.low + (a.high-a.low)*float64(i)/(gridSize-1)
}

const contourCount = 16

// contourLevels are spaced so that the bands between them grow in area, which shows valley floors and walls alike.
func (h heights) contourLevels() []float64 {
	var sorted []float64
	for row := range gridSize {
		for column := range gridSize {
			sorted = append(sorted, h.Z(column, row))
		}
	}
	slices.Sort(sorted)

	var levels []float64
	for i := range contourCount {
		areaBelow := math.Pow(float64(i+1)/(contourCount+0.3), 2) // always less than all
		level := sorted[int(areaBelow*float64(len(sorted)))]
		levels = append(levels, level*(1+1e-9)) // so that no contour runs exactly through a point of the grid
	}
	return slices.Compact(levels)
}

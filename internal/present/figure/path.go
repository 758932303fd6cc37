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
	f := &Figure{noGrid: true, animates: true, backdrop: func(s *scene) { s.drawSurface(surface) }}
	var framed []line
	var otherSeeds [][]line // of each of the figure's lines
	for _, group := range b.ChampionsAndDiverged(q.by) {
		seeds, err := routeLines(ctx, q, group)
		if err != nil {
			return nil, err
		}
		if len(seeds) == 0 {
			continue
		}
		f.lines = append(f.lines, seeds[0])
		otherSeeds = append(otherSeeds, seeds[1:])
		if b.Configs[group.Members[0]].Diverged > 0 {
			// All but the start leaves the frame, and does not shrink the other routes.
			seeds = []line{{points: seeds[0].points[:1]}}
		}
		framed = append(framed, seeds...)
	}
	if len(f.lines) == 0 {
		return nil, b.WhyUnranked()
	}
	f.x, f.y = routeAxes(framed, surface)
	assignStyles(f.lines)
	f.Title = b.Task + ": " + f.explainMarks(surface)
	for i, seeds := range otherSeeds {
		for _, l := range seeds {
			f.lines = append(f.lines, endOnly(l, f.lines[i].style))
		}
	}
	if len(f.lines) > len(otherSeeds) {
		f.Title += "; each seed's end (●)"
	}
	return f, nil
}

// routeLines returns a line for each seed of a group's champion.
func routeLines(ctx context.Context, q *request, group analysis.Group) ([]line, error) {
	routes, err := answer.RoutesOf(ctx, q.reader, q.block, group)
	if err != nil {
		return nil, err
	}
	config := q.block.Values(group.Members[0])
	start := point{x: config.Float("x0"), y: config.Float("y0")}
	var lines []line
	for _, route := range routes {
		l := line{name: route.X.Name, detail: route.X.Detail, run: route.X.Run, endDot: true, points: []point{start}}
		for step := range min(len(route.X.Mean), len(route.Y.Mean)) {
			l.points = append(l.points, point{x: route.X.Mean[step], y: route.Y.Mean[step]})
		}
		lines = append(lines, l)
	}
	return lines, nil
}

// endOnly shows just the dot at a route's end, which moves in an animation. Many noisy routes would be a tangle.
func endOnly(l line, style lineStyle) line {
	return line{points: l.points, style: style, loose: true, endDot: true}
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

// explainMarks names the kinds of marks that lie in the frame.
func (f *Figure) explainMarks(surface *tasks.Surface) string {
	inFrame := func(place [2]float64) bool {
		return f.x.low <= place[0] && place[0] <= f.x.high && f.y.low <= place[1] && place[1] <= f.y.high
	}
	text := "routes from the start (○); minimum (+)"
	if slices.ContainsFunc(surface.ShallowMinima, inFrame) {
		text += ", shallow minimum (□)"
	}
	if slices.ContainsFunc(surface.Saddles, inFrame) {
		text += ", saddle (×)"
	}
	return text
}

// markRadius lets a mark show around the dots of the routes that end on it.
const markRadius = 7

// drawSurface draws the contours, the points without a gradient, and the routes' starts.
func (s *scene) drawSurface(surface *tasks.Surface) {
	grid := heights{surface: surface, x: s.figure.x, y: s.figure.y}
	contours := plotter.NewContour(grid, grid.contourLevels(), nil)
	contours.LineStyles = []draw.LineStyle{{Color: color.NRGBA{R: 150, G: 150, B: 150, A: 130}, Width: 0.5}}
	contours.Plot(s.Canvas, s.axes)

	s.drawPlaces(surface.Minima, draw.PlusGlyph{})
	s.drawPlaces(surface.ShallowMinima, draw.SquareGlyph{})
	s.drawPlaces(surface.Saddles, draw.CrossGlyph{})
	ring := draw.GlyphStyle{Color: ink, Radius: 4, Shape: draw.RingGlyph{}}
	for _, l := range s.figure.lines {
		s.DrawGlyph(ring, s.at(l.points[0].x, l.points[0].y))
	}
}

func (s *scene) drawPlaces(places [][2]float64, shape draw.GlyphDrawer) {
	for _, place := range places {
		s.DrawGlyph(draw.GlyphStyle{Color: ink, Radius: markRadius, Shape: shape}, s.at(place[0], place[1]))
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

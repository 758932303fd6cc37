package figure

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/sweep/sweep/internal/present/answer"
	"github.com/sweep/sweep/internal/tasks"
	"github.com/sweep/sweep/param"
)

func path(q *request) (*Figure, error) {
	task := tasks.Find(q.Task)
	if task == nil || task.Surface == nil {
		return nil, nothing("a path needs a surface, such as the task beale")
	}
	across, up, err := answer.Routes(q, q.reader, q.Block, q.by)
	if err != nil {
		return nil, err
	}
	f := &Figure{Title: q.Task + ": each route from the start (○) towards a minimum (+)", noGrid: true, animates: true}
	var xs, ys []float64
	for i, g := range q.Champions(q.by) {
		config := param.FromJSON(q.Configs[g.Members[0]].Params)
		l := line{name: across[i].Name, detail: across[i].Detail, run: across[i].Run, ended: true, points: []point{{x: config.Float("x0"), y: config.Float("y0")}}}
		for step := range min(len(across[i].Mean), len(up[i].Mean)) {
			l.points = append(l.points, point{x: across[i].Mean[step], y: up[i].Mean[step]})
		}
		for _, p := range l.points {
			xs, ys = append(xs, p.x), append(ys, p.y)
		}
		f.lines = append(f.lines, l)
	}
	end := f.lines[0].points[len(f.lines[0].points)-1]
	goal := slices.MinFunc(task.Surface.Minima, func(a, b [2]float64) int {
		return int(math.Copysign(1, math.Hypot(a[0]-end.x, a[1]-end.y)-math.Hypot(b[0]-end.x, b[1]-end.y)))
	})
	xs, ys = append(xs, goal[0]), append(ys, goal[1])
	f.x, f.y = linearAxis("x").span(slices.Min(xs), slices.Max(xs), 0.12), linearAxis("y").span(slices.Min(ys), slices.Max(ys), 0.12)
	starts := slices.Clone(f.lines)
	f.backdrop = func(s *scene) {
		contours(heights{task.Surface, f.x, f.y}).Plot(s.Canvas, s.plot)
		for _, minimum := range task.Surface.Minima {
			s.DrawGlyph(draw.GlyphStyle{Color: ink, Radius: 6, Shape: draw.PlusGlyph{}}, s.at(minimum[0], minimum[1]))
		}
		for _, l := range starts {
			s.DrawGlyph(draw.GlyphStyle{Color: ink, Radius: 4, Shape: draw.RingGlyph{}}, s.at(l.points[0].x, l.points[0].y))
		}
	}
	return f.dress(), nil
}

// heights is a surface as a plotter.GridXYZ.
type heights struct {
	*tasks.Surface
	x, y axis
}

const gridSize = 90

func (h heights) Dims() (columns, rows int) { return gridSize, gridSize }
func (h heights) X(i int) float64           { return h.x.low + (h.x.high-h.x.low)*float64(i)/(gridSize-1) }
func (h heights) Y(i int) float64           { return h.y.low + (h.y.high-h.y.low)*float64(i)/(gridSize-1) }

func (h heights) Z(column, row int) float64 {
	f, _, _ := h.At(h.X(column), h.Y(row))
	return f
}

// contours spaces the levels so that the bands between them grow in area, which shows valley floors and walls alike.
func contours(h heights) *plotter.Contour {
	const count = 16
	var all, levels []float64
	for i := range gridSize * gridSize {
		all = append(all, h.Z(i%gridSize, i/gridSize))
	}
	slices.Sort(all)
	for i := range count {
		levels = append(levels, all[int(math.Pow((float64(i)+1)/(count+0.3), 2)*float64(len(all)))]*(1+1e-9))
	}
	c := plotter.NewContour(h, slices.Compact(levels), nil)
	c.LineStyles = []draw.LineStyle{{Color: color.NRGBA{R: 150, G: 150, B: 150, A: 130}, Width: 0.5}}
	return c
}

package figure

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A scene is the area inside the axes, while it is drawn.
type scene struct {
	draw.Canvas
	figure   *Figure
	axes     *plot.Plot
	hotspots []hotspot
}

// A hotspot is a part of the picture that stands for a run: a point, a line, or a box between two corners.
type hotspot struct {
	run    int64
	detail string
	points []vg.Point
	isBox  bool
}

// farOutside is the most lengths of its axis that a point is drawn away. Clipping needs numbers of a sane size.
const farOutside = 100

// at returns where the data's x and y lie on the canvas.
func (s *scene) at(x, y float64) vg.Point {
	across := min(max(s.figure.x.share(x), -farOutside), farOutside)
	up := min(max(s.figure.y.share(y), -farOutside), farOutside)
	return vg.Point{X: s.X(across), Y: s.Y(up)}
}

func (s *scene) write(at vg.Point, label string) {
	if label != "" {
		s.FillText(textStyle(smallSize), at, printable(label))
	}
}

func (s *scene) drawBox(colour color.Color, from, to vg.Point) {
	s.FillPolygon(colour, []vg.Point{from, {X: to.X, Y: from.Y}, to, {X: from.X, Y: to.Y}})
}

func (s *scene) drawCross(colour color.Color, at vg.Point) {
	const arm = 2.5
	style := draw.LineStyle{Color: colour, Width: 1.2}
	s.StrokeLine2(style, at.X-arm, at.Y-arm, at.X+arm, at.Y+arm)
	s.StrokeLine2(style, at.X-arm, at.Y+arm, at.X+arm, at.Y-arm)
}

// allPoints makes drawLines draw whole lines.
const allPoints = math.MaxInt

// drawLines draws each line's first n points. The best lines are drawn last, on top.
func (s *scene) drawLines(n int) {
	for _, l := range slices.Backward(s.figure.lines) {
		s.drawBand(l)
	}
	stripRow := s.Max.Y + stripRowHeight
	for _, l := range slices.Backward(s.figure.lines) {
		l.points = l.points[:min(n, len(l.points))]
		if !l.loose {
			s.drawStrokes(l)
		}
		s.drawMarks(l)
		if len(l.diverged) > 0 {
			s.drawDiverged(l, stripRow)
			stripRow += stripRowHeight
		}
	}
}

func (s *scene) drawBand(l line) {
	var lower, upper []vg.Point
	for i := range l.low {
		lower = append(lower, s.at(l.points[i].x, l.low[i]))
		upper = append(upper, s.at(l.points[i].x, l.high[i]))
	}
	if slices.Equal(lower, upper) {
		return
	}
	slices.Reverse(upper)
	colour := l.style.colour()
	colour.A = uint8(max(20, 60-5*len(s.figure.lines))) // the more bands overlap, the fainter each
	s.FillPolygon(colour, s.ClipPolygonXY(append(lower, upper...)))
}

func (s *scene) drawStrokes(l line) {
	visible := s.ClipLinesXY(s.stretches(l.points)...)
	s.StrokeLines(l.style.stroke(), visible...)
	for _, stretch := range visible {
		s.hotspots = append(s.hotspots, hotspot{run: l.run, detail: l.detail, points: stretch})
	}
}

// minSegment is the length in points below which a segment is not worth its bytes.
const minSegment = 0.3

// stretches places the points on the canvas. One that diverged breaks the line.
func (s *scene) stretches(points []point) [][]vg.Point {
	var stretches [][]vg.Point
	var current []vg.Point
	for i, p := range points {
		if math.IsNaN(p.y) {
			stretches = append(stretches, current)
			current = nil
			continue
		}
		at := s.at(p.x, p.y)
		isEnd := len(current) == 0 || i == len(points)-1
		if isEnd || distance(current[len(current)-1], at) > minSegment {
			current = append(current, at)
		}
	}
	return append(stretches, current)
}

func distance(a, b vg.Point) float64 {
	return math.Hypot(float64(b.X-a.X), float64(b.Y-a.Y))
}

// maxLargeMarks is the most marks that a line can have before they are drawn smaller.
const maxLargeMarks = 25

func (s *scene) drawMarks(l line) {
	var marks []hotspot
	for i, p := range l.points {
		hasMark := l.marked || l.endDot && i == len(l.points)-1
		if !hasMark || math.IsNaN(p.y) {
			continue
		}
		if at := s.at(p.x, p.y); s.Contains(at) {
			marks = append(marks, p.hotspot(at))
		}
	}
	glyph := l.style.glyph()
	if l.endDot {
		glyph.Radius = 3
		glyph.Shape = draw.CircleGlyph{}
	} else if len(marks) > maxLargeMarks {
		glyph.Radius = 1.5
	}
	for _, mark := range marks {
		s.DrawGlyph(glyph, mark.points[0])
	}
	s.hotspots = append(s.hotspots, marks...)
}

// drawDiverged draws a line's diverged points in a row of the strip.
func (s *scene) drawDiverged(l line, row vg.Length) {
	for _, p := range l.diverged {
		at := vg.Point{X: s.at(p.x, s.figure.y.low).X, Y: row}
		s.drawCross(l.style.colour(), at)
		s.hotspots = append(s.hotspots, p.hotspot(at))
	}
}

func (p point) hotspot(at vg.Point) hotspot {
	return hotspot{run: p.run, detail: p.detail, points: []vg.Point{at}}
}

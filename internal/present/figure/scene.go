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
	figure    *Figure
	axes      *plot.Plot
	hotspots  []hotspot // in the order of drawing
	anyBeyond bool      // some value lies beyond the axes
}

// A hotspot is a part of the picture that a pointer can ask about: a line, or some marks or boxes.
type hotspot struct {
	line   line
	spots  []spot
	joined bool
}

// A spot is a point where it was drawn.
type spot struct {
	point
	at   vg.Point
	size vg.Point // of a box around that
}

// farOutside is the most lengths of its axis that a point is drawn away. Clipping needs numbers of a sane size.
const farOutside = 100

// at returns where the data's x and y lie on the canvas.
func (s *scene) at(x, y float64) vg.Point {
	across := min(max(s.figure.x.share(x), -farOutside), farOutside)
	up := min(max(s.figure.y.share(y), -farOutside), farOutside)
	return vg.Point{X: s.X(across), Y: s.Y(up)}
}

// inside returns the nearest place within the axes.
func (s *scene) inside(at vg.Point) vg.Point {
	return vg.Point{X: min(max(at.X, s.Min.X), s.Max.X), Y: min(max(at.Y, s.Min.Y), s.Max.Y)}
}

func (s *scene) write(at vg.Point, label string) {
	if label != "" {
		s.FillText(textStyle(smallSize), at, printable(label))
	}
}

// writeOver is write on a patch of paper, for a label among lines.
func (s *scene) writeOver(at vg.Point, label string) {
	const halfHeight = smallSize / 2.0
	patch := paper
	patch.A = 215
	right := at.X + textStyle(smallSize).Width(printable(label))
	s.drawBox(patch, vg.Point{X: at.X - 1, Y: at.Y - halfHeight}, vg.Point{X: right + 1, Y: at.Y + halfHeight})
	s.write(at, label)
}

func (s *scene) drawBox(colour color.Color, from, to vg.Point) {
	s.FillPolygon(colour, []vg.Point{from, {X: to.X, Y: from.Y}, to, {X: from.X, Y: to.Y}})
}

// allPoints makes drawLines draw whole lines.
const allPoints = math.MaxInt

// drawLines draws each line's first n points. The best lines are drawn last, on top.
func (s *scene) drawLines(n int) {
	for _, l := range slices.Backward(s.figure.lines) {
		s.drawBand(l)
	}
	for _, l := range slices.Backward(s.figure.lines) {
		l.points = l.points[:min(n, len(l.points))]
		if !l.loose {
			s.drawStrokes(l)
		}
		s.drawMarks(l)
	}
	s.drawStrip()
	if s.figure.overlay != nil {
		s.figure.overlay(s)
	}
	s.drawWinner()
	if s.anyBeyond && !s.figure.bare { // which is known too late for the legend
		s.write(vg.Point{X: margin, Y: margin}, "Arrows: "+beyondKey.Name)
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
	for _, stretch := range s.stretches(l.points) {
		places := make([]vg.Point, len(stretch))
		for i := range stretch {
			places[i] = stretch[i].at
		}
		if len(places) == 1 && !l.marked { // it lies between two gaps
			s.DrawGlyph(draw.GlyphStyle{Color: l.colour(), Radius: smallMark, Shape: draw.CircleGlyph{}}, places[0])
		}
		s.StrokeLines(l.stroke(), s.clip(places)...)
		if !l.marked && !l.mute {
			s.hotspots = append(s.hotspots, hotspot{line: l, spots: stretch, joined: true})
		}
	}
	if !l.marked && !s.figure.animates { // a route that diverged is said to in the legend
		s.drawExcursions(l)
	}
}

// clip spares the many lines that lie inside the axes the cost of clipping.
func (s *scene) clip(places []vg.Point) [][]vg.Point {
	if slices.ContainsFunc(places, func(at vg.Point) bool { return !s.Contains(at) }) {
		return s.ClipLinesXY(places)
	}
	return [][]vg.Point{places}
}

// minSegment is the length in points below which a segment is not worth its bytes.
const minSegment = 0.3

// stretches places the points on the canvas. One that diverged breaks the line.
func (s *scene) stretches(points []point) [][]spot {
	var stretches [][]spot
	var current []spot
	for i, p := range points {
		if math.IsNaN(p.y) {
			stretches = append(stretches, current)
			current = nil
			continue
		}
		at := s.at(p.x, p.y)
		isEnd := len(current) == 0 || i == len(points)-1
		if isEnd || distance(current[len(current)-1].at, at) > minSegment {
			current = append(current, spot{point: p, at: at})
		}
	}
	return slices.DeleteFunc(append(stretches, current), func(stretch []spot) bool { return stretch == nil })
}

func distance(a, b vg.Point) float64 {
	return math.Hypot(float64(b.X-a.X), float64(b.Y-a.Y))
}

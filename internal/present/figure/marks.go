package figure

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	// maxLargeMarks is the most marks that a line can have before they are drawn smaller. They are then one shape,
	// which spares a page thousands of elements.
	maxLargeMarks = 120
	smallMark     = 1.7
	endDotRadius  = 3
	winnerRadius  = 5.5
)

// drawMarks draws a mark that lies beyond the axes as an arrow at their edge.
func (s *scene) drawMarks(l line) {
	glyph := l.glyph()
	if l.endDot {
		glyph.Radius = endDotRadius
		glyph.Shape = draw.CircleGlyph{}
	} else if len(l.points) > maxLargeMarks {
		glyph.Radius = smallMark
	}
	_, isRound := glyph.Shape.(draw.CircleGlyph)
	isCrowd := isRound && l.marked && len(l.points) > maxLargeMarks
	var crowd vg.Path
	var marks []spot
	for i, p := range l.points {
		hasMark := l.marked || l.endDot && i == len(l.points)-1
		if !hasMark || math.IsNaN(p.y) {
			continue
		}
		switch at := s.at(p.x, p.y); {
		case s.Contains(at) && isCrowd:
			addCircle(&crowd, at, glyph.Radius)
			marks = append(marks, spot{point: p, at: at})
		case s.Contains(at):
			s.DrawGlyph(glyph, at)
			marks = append(marks, spot{point: p, at: at})
		case l.marked && s.figure.window.Holds(p.x):
			marks = append(marks, s.drawArrow(l, p))
		}
	}
	if crowd != nil {
		s.SetColor(glyph.Color)
		s.Fill(crowd)
	}
	s.addMarks(l, marks)
}

func (s *scene) addMarks(l line, marks []spot) {
	if len(marks) > 0 {
		s.hotspots = append(s.hotspots, hotspot{line: l, spots: marks})
	}
}

// drawArrow points from the edge of the axes to a point beyond them.
func (s *scene) drawArrow(l line, p point) spot {
	const size = 3.2
	beyond := s.at(p.x, p.y)
	at := s.inside(beyond)
	along := vg.Point{Y: vg.Length(math.Copysign(size, float64(beyond.Y-at.Y)))}
	if beyond.Y == at.Y {
		along = vg.Point{X: vg.Length(math.Copysign(size, float64(beyond.X-at.X)))}
	}
	across := vg.Point{X: along.Y, Y: along.X}
	base := at.Sub(along)
	s.FillPolygon(opaque(l.colour()), []vg.Point{at.Add(along), base.Add(across), base.Sub(across)})
	s.anyBeyond = true
	return spot{point: p, at: at}
}

// drawExcursions puts an arrow at the furthest point of each part of a line that lies above or below the axes.
// Parts that are close together share one.
func (s *scene) drawExcursions(l line) {
	const leastGap = 12
	var furthest []point
	excess := func(p point) float64 { return math.Abs(s.figure.y.share(p.y)-0.5) - 0.5 }
	wasOutside := false
	for _, p := range l.points {
		isOutside := excess(p) > 0 && s.figure.window.Holds(p.x)
		if isOutside {
			last := len(furthest) - 1
			isNew := last < 0 || !wasOutside && s.at(p.x, p.y).X-s.at(furthest[last].x, p.y).X > leastGap
			if isNew {
				furthest = append(furthest, p)
			} else if excess(p) > excess(furthest[last]) {
				furthest[last] = p
			}
		}
		wasOutside = isOutside
	}
	var arrows []spot
	for _, p := range furthest {
		arrows = append(arrows, s.drawArrow(l, p))
	}
	s.addMarks(l, arrows)
}

func (s *scene) drawCross(colour color.Color, at vg.Point) {
	const arm = 2.5
	s.StrokeLines(draw.LineStyle{Color: colour, Width: 1.2},
		[]vg.Point{{X: at.X - arm, Y: at.Y - arm}, {X: at.X + arm, Y: at.Y + arm}},
		[]vg.Point{{X: at.X - arm, Y: at.Y + arm}, {X: at.X + arm, Y: at.Y - arm}})
}

func (s *scene) drawSquare(colour color.Color, at vg.Point) {
	const half = 2.3
	var square vg.Path
	square.Move(vg.Point{X: at.X - half, Y: at.Y - half})
	square.Line(vg.Point{X: at.X + half, Y: at.Y - half})
	square.Line(vg.Point{X: at.X + half, Y: at.Y + half})
	square.Line(vg.Point{X: at.X - half, Y: at.Y + half})
	square.Close()
	s.SetLineStyle(draw.LineStyle{Color: colour, Width: 1.2})
	s.Stroke(square)
}

func addCircle(path *vg.Path, at vg.Point, radius vg.Length) {
	path.Move(vg.Point{X: at.X + radius, Y: at.Y})
	path.Arc(at, radius, 0, 2*math.Pi)
	path.Close()
}

func (s *scene) drawRing(style draw.LineStyle, at vg.Point, radius vg.Length) {
	var ring vg.Path
	addCircle(&ring, at, radius)
	s.SetLineStyle(style)
	s.Stroke(ring)
}

var winnerStroke = draw.LineStyle{Color: ink, Width: 1.3}

func (s *scene) drawWinner() {
	if w := s.figure.winner; w != nil {
		s.drawRing(winnerStroke, s.inside(s.at(w.x, w.y)), winnerRadius)
	}
}

// What has no value lies in a strip above the axes: first the diverged points, with a row for each line as far as
// there is room, and then a row for each of the stopMarks.
const (
	stripRowHeight  = 8
	maxDivergedRows = 7
	maxRowsOfCurves = 3
)

func (f *Figure) divergedRows() int {
	rows := 0
	for _, l := range f.lines {
		if len(l.diverged) > 0 {
			rows++
		}
	}
	if f.zooms {
		return min(rows, maxRowsOfCurves)
	}
	return min(rows, maxDivergedRows)
}

func (f *Figure) stripHeight() vg.Length {
	return stripRowHeight * vg.Length(f.divergedRows()+len(f.stopRows()))
}

// inStrip returns a point's place in a row of the strip. One without an x lies just left of the axes.
func (s *scene) inStrip(p point, row int) spot {
	at := vg.Point{X: s.Min.X - stripRowHeight, Y: s.Max.Y + stripRowHeight*vg.Length(row+1)}
	if !math.IsNaN(p.x) {
		at.X = s.inside(s.at(p.x, s.figure.y.low)).X
	}
	return spot{point: p, at: at}
}

func (s *scene) drawStrip() {
	row := 0
	for _, l := range s.figure.lines {
		if len(l.diverged) == 0 {
			continue
		}
		var marks []spot
		for _, p := range l.diverged {
			mark := s.inStrip(p, row%s.figure.divergedRows())
			s.drawCross(opaque(l.colour()), mark.at)
			marks = append(marks, mark)
		}
		if s.figure.zooms { // a rule shows where along the curve it first happened
			rule := draw.LineStyle{Color: opaque(l.colour()), Width: 0.7, Dashes: []vg.Length{2, 2}}
			s.StrokeLine2(rule, marks[0].at.X, s.Min.Y, marks[0].at.X, s.Max.Y)
		}
		s.addMarks(l, marks)
		row++
	}
	for i, stop := range s.figure.stopRows() {
		var marks []spot
		for _, p := range s.figure.stopped[stop.fate] {
			mark := s.inStrip(p, s.figure.divergedRows()+i)
			s.drawSymbol(stop.key(), mark.at)
			marks = append(marks, mark)
		}
		s.addMarks(stop.key().line, marks)
	}
}

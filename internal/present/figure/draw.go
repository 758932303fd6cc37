package figure

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/sweep/sweep/internal/support/words"
)

// Sizes in points. The width is about that of a paper's text.
const (
	width, height = 500, 300
	margin        = 8
	legendGap     = 10
	rowHeight     = 14
	sampleWidth   = 20
)

// ink is the colour of text and axes. The dashboard swaps it for its theme's.
var (
	ink       = rgb(0x222222)
	gridColor = color.NRGBA{R: 128, G: 128, B: 128, A: 45}
)

func textStyle(size font.Length) text.Style {
	return text.Style{Color: ink, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, Handler: plot.DefaultTextHandler, YAlign: draw.YCenter}
}

// A scene is the area inside the axes, while it is drawn.
type scene struct {
	draw.Canvas
	figure *Figure
	plot   *plot.Plot
	spots  []spot
}

// A spot is a part of the picture that stands for a run: a point, a line, or a box between two corners.
type spot struct {
	run    int64
	detail string
	points []vg.Point
	isBox  bool
}

func (s *scene) at(x, y float64) vg.Point {
	within := func(share float64) float64 { return min(max(share, -100), 100) } // clipping needs numbers of a sane size
	return vg.Point{X: s.X(within(s.figure.x.share(x))), Y: s.Y(within(s.figure.y.share(y)))}
}

func (s *scene) write(at vg.Point, label string) {
	if label != "" {
		s.FillText(textStyle(9), at, words.Line(label))
	}
}

func (s *scene) box(colour color.Color, from, to vg.Point) {
	s.FillPolygon(colour, []vg.Point{from, {X: to.X, Y: from.Y}, to, {X: from.X, Y: to.Y}})
}

func (s *scene) cross(colour color.Color, at vg.Point) {
	const r = 2.5
	style := draw.LineStyle{Color: colour, Width: 1.2}
	s.StrokeLine2(style, at.X-r, at.Y-r, at.X+r, at.Y+r)
	s.StrokeLine2(style, at.X-r, at.Y+r, at.X+r, at.Y-r)
}

func (l look) stroke() draw.LineStyle {
	style := draw.LineStyle{Color: l.colour, Width: 1.4}
	if l.index >= solidLooks {
		style.Dashes = []vg.Length{5, 2}
	}
	return style
}

func (l look) glyph() draw.GlyphStyle {
	shapes := []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}}
	return draw.GlyphStyle{Color: l.colour, Radius: 2.4, Shape: shapes[l.index%len(shapes)]}
}

// frame draws all but the lines, and returns the scene for them.
func (f *Figure) frame(canvas draw.Canvas, background color.Color) *scene {
	if background != nil {
		canvas.SetColor(background)
		canvas.Fill(canvas.Path())
	}
	title := textStyle(10.5)
	title.Font.Size *= min(1, (width-2*margin)/title.Width(words.Line(words.Shorten(f.Title, 130))))
	canvas.FillText(title, vg.Point{X: margin, Y: height - margin - 5}, words.Line(words.Shorten(f.Title, 130)))

	p := plot.New()
	p.BackgroundColor, f.y.upright = nil, true
	for side, a := range map[*plot.Axis]axis{&p.X: f.x, &p.Y: f.y} {
		side.Min, side.Max, side.Scale, side.Tick.Marker, side.Padding = a.low, a.high, a, a, 0
		side.Label.Text, side.Label.Padding, side.Color, side.Tick.Color, side.Tick.Length = words.Line(words.Shorten(a.label, 50)), 4, ink, ink, 4
		side.Label.TextStyle.Font, side.Label.TextStyle.Color, side.Tick.Label.Font, side.Tick.Label.Color = textStyle(10).Font, ink, textStyle(9).Font, ink
	}
	if !f.noGrid {
		lines := draw.LineStyle{Color: gridColor, Width: 0.5}
		p.Add(&plotter.Grid{Vertical: lines, Horizontal: lines})
	}
	canvas = draw.Crop(canvas, margin, -margin-f.legendWidth(), margin, -margin-18-f.stripHeight())
	p.Draw(canvas)
	s := &scene{Canvas: p.DataCanvas(canvas), figure: f, plot: p}
	if f.backdrop != nil {
		f.backdrop(s)
	}
	if f.key != nil {
		f.key(s)
	} else {
		s.legend()
	}
	return s
}

func (l line) label() string { return words.Line(words.Shorten(l.name, 42)) }

func (f *Figure) legendWidth() (widest vg.Length) {
	if f.key != nil {
		return 85
	}
	for _, l := range f.lines {
		if l.name != "" {
			widest = max(widest, legendGap+sampleWidth+4+textStyle(9).Width(l.label()))
		}
	}
	if f.stripHeight() > 0 {
		widest = max(widest, 55)
	}
	return widest
}

// Diverged points have no value, so they lie in a strip above the axes, a row for each line.
const stripRow = 6

func (f *Figure) stripHeight() (h vg.Length) {
	for _, l := range f.lines {
		if l.diverged != nil {
			h += stripRow
		}
	}
	return h
}

func (s *scene) legend() {
	at := vg.Point{X: s.Max.X + legendGap, Y: s.Max.Y - rowHeight/2}
	if strip := s.figure.stripHeight(); strip > 0 {
		s.write(vg.Point{X: at.X, Y: s.Max.Y + strip/2 + 3}, "diverged")
		at.Y -= 4
	}
	for _, l := range s.figure.lines {
		if l.name == "" {
			continue
		}
		if s.StrokeLine2(l.stroke(), at.X, at.Y, at.X+sampleWidth, at.Y); l.marked {
			s.DrawGlyphNoClip(l.glyph(), vg.Point{X: at.X + sampleWidth/2, Y: at.Y})
		}
		s.write(vg.Point{X: at.X + sampleWidth + 4, Y: at.Y}, l.label())
		at.Y -= rowHeight
	}
}

// lines draws each line's first n points. The best lines come first, and are drawn on top.
func (s *scene) lines(n int) {
	for _, l := range slices.Backward(s.figure.lines) {
		s.band(l)
	}
	strip := s.Max.Y + stripRow
	for _, l := range slices.Backward(s.figure.lines) {
		l.points = l.points[:min(n, len(l.points))]
		s.line(l)
		for _, p := range l.diverged {
			at := vg.Point{X: s.at(p.x, s.figure.y.low).X, Y: strip}
			s.cross(l.colour, at)
			s.spots = append(s.spots, spot{run: p.run, detail: p.detail, points: []vg.Point{at}})
		}
		strip += stripRow * vg.Length(min(len(l.diverged), 1))
	}
}

func (s *scene) band(l line) {
	var lower, upper []vg.Point
	for i := range l.low {
		lower, upper = append(lower, s.at(l.points[i].x, l.low[i])), append(upper, s.at(l.points[i].x, l.high[i]))
	}
	if slices.Equal(lower, upper) {
		return
	}
	slices.Reverse(upper)
	l.colour.A = uint8(max(20, 60-5*len(s.figure.lines)))
	s.FillPolygon(l.colour, s.ClipPolygonXY(append(lower, upper...)))
}

func (s *scene) line(l line) {
	stretches := [][]vg.Point{nil} // a diverged point breaks the line
	var marks []spot
	for i, p := range l.points {
		if math.IsNaN(p.y) {
			stretches = append(stretches, nil)
			continue
		}
		at, last := s.at(p.x, p.y), &stretches[len(stretches)-1]
		if n := len(*last); n == 0 || i == len(l.points)-1 || math.Hypot(float64(at.X-(*last)[n-1].X), float64(at.Y-(*last)[n-1].Y)) > 0.3 {
			*last = append(*last, at)
		}
		if (l.marked || l.ended && i == len(l.points)-1) && s.Contains(at) {
			marks = append(marks, spot{run: p.run, detail: p.detail, points: []vg.Point{at}})
		}
	}
	visible := s.ClipLinesXY(stretches...)
	s.StrokeLines(l.stroke(), visible...)
	for _, stretch := range visible {
		s.spots = append(s.spots, spot{run: l.run, detail: l.detail, points: stretch})
	}
	glyph := l.glyph()
	if l.ended {
		glyph.Radius, glyph.Shape = 3, draw.CircleGlyph{}
	} else if len(marks) > 25 {
		glyph.Radius = 1.5
	}
	for _, mark := range marks {
		s.DrawGlyph(glyph, mark.points[0])
	}
	s.spots = append(s.spots, marks...)
}

package figure

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/sweep/sweep/internal/support/words"
)

// Sizes in points. The width is about that of a paper's text.
const (
	width       = 500
	height      = 300
	margin      = 8
	titleHeight = 18
	textGap     = 4 // between a text and what it names
	tickLength  = 4

	legendGap   = 10 // between the axes and the legend
	rowHeight   = 14 // of the legend
	sampleWidth = 20 // of a line in the legend
	keyWidth    = 85

	// Diverged points have no value, so they lie in a strip above the axes, with a row for each line.
	stripRowHeight  = 6
	stripLabelWidth = 55
)

// drawFrame draws all but the lines, and returns the scene for them. The background may be nil.
func (f *Figure) drawFrame(canvas draw.Canvas, background color.Color) *scene {
	if background != nil {
		canvas.SetColor(background)
		canvas.Fill(canvas.Path())
	}
	f.drawTitle(canvas)

	axes := f.axes()
	canvas = draw.Crop(canvas, margin, -margin-f.legendWidth(), margin, -margin-titleHeight-f.stripHeight())
	axes.Draw(canvas)

	s := &scene{Canvas: axes.DataCanvas(canvas), figure: f, axes: axes}
	if f.backdrop != nil {
		f.backdrop(s)
	}
	if f.key != nil {
		f.key(s)
	} else {
		s.drawLegend()
	}
	return s
}

// drawTitle shrinks a title that is too wide.
func (f *Figure) drawTitle(canvas draw.Canvas) {
	title := printable(words.Shorten(f.Title, maxTitle))
	style := textStyle(titleSize)
	style.Font.Size *= min(1, (width-2*margin)/style.Width(title))
	canvas.FillText(style, vg.Point{X: margin, Y: height - margin - 5}, title)
}

// axes returns a plot that holds only the axes and the grid.
func (f *Figure) axes() *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	y := f.y
	y.vertical = true
	setUpAxis(&p.X, f.x)
	setUpAxis(&p.Y, y)
	if !f.noGrid {
		p.Add(&plotter.Grid{Vertical: gridStyle, Horizontal: gridStyle})
	}
	return p
}

func setUpAxis(side *plot.Axis, a axis) {
	side.Min = a.low
	side.Max = a.high
	side.Scale = a
	side.Padding = 0
	side.Color = ink

	side.Label.Text = printable(words.Shorten(a.label, maxAxisLabel))
	side.Label.Padding = textGap
	side.Label.TextStyle.Font = textStyle(axisLabelSize).Font
	side.Label.TextStyle.Color = ink

	side.Tick.Marker = a
	side.Tick.Length = tickLength
	side.Tick.Color = ink
	side.Tick.Label.Font = textStyle(smallSize).Font
	side.Tick.Label.Color = ink
}

func (f *Figure) legendWidth() vg.Length {
	if f.key != nil {
		return keyWidth
	}
	var widest vg.Length
	if f.stripHeight() > 0 {
		widest = stripLabelWidth
	}
	for _, l := range f.lines {
		if l.name != "" {
			widest = max(widest, legendGap+sampleWidth+textGap+textStyle(smallSize).Width(l.label()))
		}
	}
	return widest
}

func (f *Figure) stripHeight() vg.Length {
	var total vg.Length
	for _, l := range f.lines {
		if len(l.diverged) > 0 {
			total += stripRowHeight
		}
	}
	return total
}

func (s *scene) drawLegend() {
	left := s.Max.X + legendGap
	y := s.Max.Y - rowHeight/2
	if strip := s.figure.stripHeight(); strip > 0 {
		s.write(vg.Point{X: left, Y: s.Max.Y + strip/2 + stripRowHeight/2}, "diverged")
		y -= textGap
	}
	for _, l := range s.figure.lines {
		if l.name == "" {
			continue
		}
		if !l.loose {
			s.StrokeLine2(l.style.stroke(), left, y, left+sampleWidth, y)
		}
		if l.marked {
			s.DrawGlyphNoClip(l.style.glyph(), vg.Point{X: left + sampleWidth/2, Y: y})
		}
		s.write(vg.Point{X: left + sampleWidth + textGap, Y: y}, l.label())
		y -= rowHeight
	}
}

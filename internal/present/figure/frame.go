package figure

import (
	"image/color"
	"math"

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
)

// drawFrame draws all but the lines, and returns the scene for them. The background may be nil.
func (f *Figure) drawFrame(canvas draw.Canvas, background color.Color) *scene {
	if background != nil {
		canvas.SetColor(background)
		canvas.Fill(canvas.Path())
	}
	top := margin + f.stripHeight()
	if !f.bare {
		f.drawTitle(canvas)
		top += titleHeight
	}
	canvas = draw.Crop(canvas, margin, -margin-f.legendWidth(), margin, -top)

	s := &scene{figure: f}
	if f.coordinates != nil {
		s.Canvas = draw.Crop(canvas, coordinateSideRoom, -coordinateSideRoom, 0, -coordinateNameRoom)
	} else {
		s.drawAxes(canvas)
	}
	if f.backdrop != nil {
		f.backdrop(s)
	}
	if f.key != nil {
		f.key(s)
	} else if !f.bare {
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

// labelRoom is what the name of an axis takes.
const labelRoom = axisLabelSize + textGap

// drawAxes sets their names itself, since package plot would misjudge their room beside a logarithmic axis.
func (s *scene) drawAxes(canvas draw.Canvas) {
	f := s.figure
	var left vg.Length
	if f.y.label != "" {
		left = labelRoom + textGap
	}
	inner := draw.Crop(canvas, left, 0, labelRoom, 0)
	s.axes = f.axes(inner.Size())
	s.axes.Draw(inner)
	s.Canvas = s.axes.DataCanvas(inner)

	style := textStyle(axisLabelSize)
	style.XAlign = draw.XCenter
	name := func(a axis, room vg.Length) string {
		return fitted(printable(words.Shorten(a.label, maxAxisLabel)), room)
	}
	const inset = axisLabelSize / 2
	canvas.FillText(style, vg.Point{X: s.Center().X, Y: canvas.Min.Y + inset}, name(f.x, s.Size().X))
	style.Rotation = math.Pi / 2
	canvas.FillText(style, vg.Point{X: canvas.Min.X + inset, Y: s.Center().Y}, name(f.y, s.Size().Y))
}

// axes returns a plot that holds only the axes and the grid.
func (f *Figure) axes(size vg.Point) *plot.Plot {
	const tickRoom = 28 // about what the ticks of each axis take of the other's length
	p := plot.New()
	p.BackgroundColor = nil
	y := f.y
	y.vertical = true
	y.length = size.Y - tickRoom
	x := f.x
	x.length = size.X - tickRoom
	x.slanted = x.needsSlant()
	setUpAxis(&p.X, x)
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
	side.Color = grey

	side.Tick.Marker = a
	side.Tick.Length = tickLength
	side.Tick.Color = grey
	side.Tick.Label.Font = textStyle(smallSize).Font
	side.Tick.Label.Color = ink
	if a.slanted {
		side.Tick.Label.Rotation = math.Pi / 5
		side.Tick.Label.XAlign = draw.XRight
		side.Tick.Label.YAlign = draw.YCenter
	}
}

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
		s.axes = f.axes(canvas.Size())
		s.axes.Draw(canvas)
		s.Canvas = s.axes.DataCanvas(canvas)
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

// axes returns a plot that holds only the axes and the grid.
func (f *Figure) axes(size vg.Point) *plot.Plot {
	const labelRoom = 40 // about what each axis takes of the other's length
	p := plot.New()
	p.BackgroundColor = nil
	y := f.y
	y.vertical = true
	y.length = size.Y - labelRoom
	x := f.x
	x.length = size.X - labelRoom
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

	side.Label.Text = fitted(printable(words.Shorten(a.label, maxAxisLabel)), a.length)
	side.Label.Padding = textGap
	side.Label.TextStyle.Font = textStyle(axisLabelSize).Font
	side.Label.TextStyle.Color = ink

	side.Tick.Marker = a
	side.Tick.Length = tickLength
	side.Tick.Color = grey
	side.Tick.Label.Font = textStyle(smallSize).Font
	side.Tick.Label.Color = ink
}

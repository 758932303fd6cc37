package figure

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// These are the colours of text and axes, and of what is behind them. A page swaps them for its theme's.
const (
	inkRGB   = 0x222222
	paperRGB = 0xffffff
)

var (
	ink       = rgb(inkRGB)
	paper     = rgb(paperRGB)
	blue      = rgb(0x2f86e8)
	grey      = rgb(0x8b929c)
	red       = rgb(0xe5484d)
	violet    = rgb(0xb455d8)
	amber     = rgb(0xee8a10)
	gridStyle = draw.LineStyle{Color: color.NRGBA{R: 128, G: 128, B: 128, A: 45}, Width: 0.5}
)

func rgb(value uint32) color.NRGBA {
	return color.NRGBA{R: uint8(value >> 16), G: uint8(value >> 8), B: uint8(value), A: 255}
}

func faded(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(255 * opacity)
	return c
}

func opaque(c color.NRGBA) color.NRGBA { return faded(c, 1) }

// blend returns the colour at a share of the way through some.
func blend(colours []uint32, share float64) color.NRGBA {
	place := min(max(share, 0), 0.9999) * float64(len(colours)-1) // always before the last colour
	index := int(place)
	from := rgb(colours[index])
	to := rgb(colours[index+1])
	part := place - float64(index)
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + part*(float64(b)-float64(a))) }
	return color.NRGBA{R: mix(from.R, to.R), G: mix(from.G, to.G), B: mix(from.B, to.B), A: 255}
}

// goldenShare returns numbers from 0 to 1, each far from those just before it.
func goldenShare(i int) float64 { return math.Mod(float64(i)*math.Phi, 1) }

// colourWheel goes once around the hues, at a lightness that shows on white as on black.
var colourWheel = []uint32{0xe5484d, 0xd9a400, 0x46a758, 0x12a5b8, 0x4a72f0, 0xb455d8, 0xe5484d}

// distinctColour is that of the i-th of any number of lines.
func distinctColour(i int) color.NRGBA {
	if i < len(palette) {
		return lineStyle(i).colour()
	}
	return blend(colourWheel, goldenShare(i))
}

// Font sizes in points.
const (
	titleSize     = 10.5
	axisLabelSize = 10
	smallSize     = 9
)

func textStyle(size font.Length) text.Style {
	return text.Style{
		Color:   ink,
		Font:    font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		Handler: plot.DefaultTextHandler,
		YAlign:  draw.YCenter,
	}
}

// A lineStyle is an index into palette. It tells a line from the others, also without colour.
type lineStyle int

// The first six colours are Okabe and Ito's. Those from firstDashed on are near Paul Tol's muted ones.
var palette = []struct {
	rgb       uint32
	optimizer string // has this style in every figure
}{
	{rgb: 0x0072b2, optimizer: "adam"},
	{rgb: 0xd55e00, optimizer: "rmsprop"},
	{rgb: 0x009e73, optimizer: "nag"},
	{rgb: 0xe69f00, optimizer: "momentum"},
	{rgb: 0xcc79a7, optimizer: "adadelta"},
	{rgb: 0x56b4e9, optimizer: "adagrad"},
	{rgb: 0x808080, optimizer: "sgd"},
	{rgb: 0x7b68c8, optimizer: "adamw"},
	{rgb: 0x44aa99, optimizer: "amsgrad"},
	{rgb: 0x999933, optimizer: "nadam"},
	{rgb: 0xaa4499, optimizer: "radam"},
	{rgb: 0xb0446f, optimizer: "lion"},
}

const firstDashed lineStyle = 7

func (s lineStyle) colour() color.NRGBA {
	return rgb(palette[s].rgb)
}

// Sizes in points.
const (
	strokeWidth = 1.4
	// hairline is one pixel of a page. Browsers draw such a line several times as fast as any wider one.
	hairline = pointsPerPixel
	markSize = 2.4
)

func (l line) colour() color.NRGBA {
	if l.tint != nil {
		return *l.tint
	}
	return l.style.colour()
}

func (l line) stroke() draw.LineStyle {
	stroke := draw.LineStyle{Color: l.colour(), Width: cmp.Or(l.width, strokeWidth)}
	if l.dashed || l.style >= firstDashed {
		stroke.Dashes = []vg.Length{5, 2}
	}
	return stroke
}

func (l line) glyph() draw.GlyphStyle {
	shapes := []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, diamondGlyph{}}
	return draw.GlyphStyle{Color: l.colour(), Radius: markSize, Shape: shapes[int(l.style)%len(shapes)]}
}

// A diamondGlyph cannot be taken for an arrow, as a triangle could.
type diamondGlyph struct{}

func (diamondGlyph) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	up := vg.Point{Y: 1.25 * style.Radius}
	right := vg.Point{X: up.Y}
	c.FillPolygon(style.Color, []vg.Point{at.Add(up), at.Add(right), at.Sub(up), at.Sub(right)})
}

// assignStyles gives each optimizer's line its own style, and the other lines the free ones, by their names' order.
func assignStyles(lines []line) {
	reserved := map[string]lineStyle{}
	var free []lineStyle
	for i, entry := range palette {
		reserved[entry.optimizer] = lineStyle(i)
		if !slices.ContainsFunc(lines, func(l line) bool { return l.name == entry.optimizer }) {
			free = append(free, lineStyle(i))
		}
	}
	var otherNames []string
	for _, l := range lines {
		if _, ok := reserved[l.name]; !ok {
			otherNames = append(otherNames, l.name)
		}
	}
	slices.Sort(otherNames)

	for i, l := range lines {
		if style, ok := reserved[l.name]; ok {
			lines[i].style = style
		} else if len(free) > 0 {
			lines[i].style = free[slices.Index(otherNames, l.name)%len(free)]
		}
	}
}

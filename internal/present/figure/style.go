package figure

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// inkRGB is the colour of text and axes. The dashboard swaps it for its theme's.
const inkRGB = 0x222222

var (
	ink       = rgb(inkRGB)
	gridStyle = draw.LineStyle{Color: color.NRGBA{R: 128, G: 128, B: 128, A: 45}, Width: 0.5}
)

func rgb(value uint32) color.NRGBA {
	return color.NRGBA{R: uint8(value >> 16), G: uint8(value >> 8), B: uint8(value), A: 255}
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

func (s lineStyle) stroke() draw.LineStyle {
	stroke := draw.LineStyle{Color: s.colour(), Width: 1.4}
	if s >= firstDashed {
		stroke.Dashes = []vg.Length{5, 2}
	}
	return stroke
}

func (s lineStyle) glyph() draw.GlyphStyle {
	shapes := []draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}}
	return draw.GlyphStyle{Color: s.colour(), Radius: 2.4, Shape: shapes[int(s)%len(shapes)]}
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

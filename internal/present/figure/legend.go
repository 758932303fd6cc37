package figure

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Key is one entry of a legend.
type Key struct {
	Name   string
	Symbol Symbol
	Run    int64 // that it stands for, or 0

	line line
}

// A Symbol is what a key shows beside its name.
type Symbol string

// The symbols.
const (
	strokeSymbol Symbol = "stroke"
	dashSymbol   Symbol = "dashes"
	dotSymbol    Symbol = "dot"
	crossSymbol  Symbol = "cross"
	prunedSymbol Symbol = "ring"
	failedSymbol Symbol = "square"
	winnerSymbol Symbol = "winner"
	arrowSymbol  Symbol = "arrow"
)

// Colour is the key's colour in CSS.
func (k Key) Colour() string { return cssColour(k.line.colour()) }

func cssColour(c color.NRGBA) string {
	if c == ink {
		return "currentColor"
	}
	return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B)
}

func (l line) legendKey() Key {
	key := Key{Name: printable(l.name), Symbol: strokeSymbol, Run: l.run, line: l}
	switch {
	case l.loose:
		key.Symbol = dotSymbol
	case l.stroke().Dashes != nil:
		key.Symbol = dashSymbol
	}
	return key
}

// keys names the lines, and then the marks that the figure has.
func (f *Figure) keys() []Key {
	var keys []Key
	for _, l := range f.lines {
		if l.name != "" {
			keys = append(keys, l.legendKey())
		}
	}
	if f.winner != nil {
		keys = append(keys, Key{Name: f.winnerName, Symbol: winnerSymbol, Run: f.winner.run, line: line{tint: &ink}})
	}
	if first := slices.IndexFunc(f.lines, func(l line) bool { return len(l.diverged) > 0 }); first >= 0 {
		cross := Key{Name: f.divergedLabel(), Symbol: crossSymbol, line: line{tint: &ink}}
		if f.divergedRows() == 1 {
			cross.line = f.lines[first]
		}
		keys = append(keys, cross)
	}
	for _, stop := range f.stopRows() {
		keys = append(keys, stop.key())
	}
	return keys
}

func (f *Figure) divergedLabel() string { return cmp.Or(f.divergedName, "diverged") }

var beyondKey = Key{Name: "beyond the axis", Symbol: arrowSymbol, line: line{tint: &grey}}

// Sizes in points.
const (
	legendGap   = 10 // between the axes and the legend
	rowHeight   = 14
	sampleWidth = 20 // of a line
	keyWidth    = 85 // of a figure's own key
)

func (f *Figure) legendWidth() vg.Length {
	if f.key != nil {
		return keyWidth
	}
	if f.bare {
		return 0
	}
	var widest vg.Length
	for _, key := range f.keys() {
		widest = max(widest, legendGap+sampleWidth+textGap+textStyle(smallSize).Width(shortName(key.Name)))
	}
	return widest
}

func (s *scene) drawLegend() {
	left := s.Max.X + legendGap + s.figure.sideRoom()
	y := s.Max.Y - rowHeight/2
	for _, key := range s.figure.keys() {
		s.drawSymbol(key, vg.Point{X: left + sampleWidth/2, Y: y})
		s.write(vg.Point{X: left + sampleWidth + textGap, Y: y}, shortName(key.Name))
		y -= rowHeight
	}
}

func (s *scene) drawSymbol(key Key, at vg.Point) {
	l := key.line
	switch key.Symbol {
	case crossSymbol:
		s.drawCross(opaque(l.colour()), at)
	case prunedSymbol:
		s.drawRing(draw.LineStyle{Color: l.colour(), Width: 1}, at, markSize)
	case failedSymbol:
		s.drawSquare(l.colour(), at)
	case winnerSymbol:
		s.drawRing(winnerStroke, at, winnerRadius)
	case dotSymbol:
		s.DrawGlyphNoClip(l.glyph(), at)
	default:
		stroke := draw.LineStyle{Color: opaque(l.colour()), Width: strokeWidth, Dashes: l.stroke().Dashes}
		s.StrokeLine2(stroke, at.X-sampleWidth/2, at.Y, at.X+sampleWidth/2, at.Y)
		if l.marked {
			s.DrawGlyphNoClip(l.glyph(), at)
		}
	}
}

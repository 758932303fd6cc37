package figure

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/sweep/sweep/internal/present/output"
	"github.com/sweep/sweep/internal/support/words"
)

// A Picture is a figure drawn for a page. The page sets its title and legend, which can then wrap.
type Picture struct {
	Title string
	SVG   string // an element in the page's colours, in which all users' text is escaped
	Keys  []Key
	Map   Map
}

// A Map tells a page's script what lies where. Its places are pixels from the top left corner.
type Map struct {
	Width  float64     `json:"width"`
	Height float64     `json:"height"`
	Frame  [4]float64  `json:"frame"`           // the left, top, right and bottom of the area inside the axes
	Range  *[2]float64 `json:"range,omitempty"` // the ends of an x axis that can be zoomed
	Axes   []MapAxis   `json:"axes,omitempty"`  // that can be brushed
	Shapes []Shape     `json:"shapes"`          // in the order of drawing
}

// A Shape is a line, or some marks or boxes.
type Shape struct {
	Name   string `json:"name"`
	Colour string `json:"colour"`
	Joined bool   `json:"joined"`
	Spots  []Spot `json:"spots"`
}

// A Spot is one place that can be asked about.
type Spot struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"w,omitempty"` // of a box around it
	Height float64 `json:"h,omitempty"`
	Run    int64   `json:"run,omitempty"`
	Text   string  `json:"text"`
}

// pointsPerPixel is as in CSS.
const pointsPerPixel = 0.75

// pixels rounds to a tenth.
func pixels(length vg.Length) float64 { return math.Round(float64(length)/pointsPerPixel*10) / 10 }

// Picture draws the figure at a size in pixels. It comes out wider if it needs more room.
func (f *Figure) Picture(pixelsWide, pixelsHigh int) Picture {
	bare := *f
	bare.bare = true
	size := vg.Point{
		X: max(vg.Length(pixelsWide)*pointsPerPixel, vg.Length(len(f.coordinates))*leastAxisGap),
		Y: vg.Length(pixelsHigh) * pointsPerPixel,
	}
	document, s := bare.svg(size, nil)
	content := document[strings.Index(document, "<g"):strings.LastIndex(document, "</svg>")]
	pageColours := strings.NewReplacer(
		fmt.Sprintf(":#%06X", inkRGB), ":currentColor",
		fmt.Sprintf(":#%06X", paperRGB), ":var(--paper)",
	)
	const element = `<svg width="%g" height="%g" viewBox="0 0 %g %g" aria-hidden="true">%s</svg>`
	p := Picture{
		Title: printable(f.Title),
		SVG:   fmt.Sprintf(element, pixels(size.X), pixels(size.Y), size.X, size.Y, restyle(content, pageColours)),
		Keys:  f.keys(),
		Map:   s.mapOf(size),
	}
	if s.anyBeyond {
		p.Keys = append(p.Keys, beyondKey)
	}
	return p
}

func (s *scene) mapOf(size vg.Point) Map {
	f := s.figure
	down := func(y vg.Length) float64 { return pixels(size.Y - y) }
	m := Map{
		Width: pixels(size.X), Height: pixels(size.Y), Shapes: []Shape{},
		Frame: [4]float64{pixels(s.Min.X), down(s.Max.Y), pixels(s.Max.X), down(s.Min.Y)},
	}
	if f.zooms {
		m.Range = &[2]float64{f.x.low, f.x.high}
	}
	for i, c := range f.coordinates {
		m.Axes = append(m.Axes, c.mapAxis(pixels(s.at(float64(i), 0).X), func(share float64) float64 {
			return down(s.at(0, share).Y)
		}))
	}
	for _, h := range s.hotspots {
		shape := Shape{
			Name:   printable(cmp.Or(h.line.detail, h.line.name)),
			Colour: cssColour(h.line.colour()),
			Joined: h.joined,
		}
		for _, drawn := range h.spots {
			shape.Spots = append(shape.Spots, Spot{
				X: pixels(drawn.at.X), Y: down(drawn.at.Y), Width: pixels(drawn.size.X), Height: pixels(drawn.size.Y),
				Run: cmp.Or(drawn.run, h.line.run), Text: printable(f.describe(drawn.point)),
			})
		}
		m.Shapes = append(m.Shapes, shape)
	}
	return m
}

// describe gives a point's own detail, or else its coordinates.
func (f *Figure) describe(p point) string {
	if p.detail != "" || f.coordinates != nil {
		return p.detail
	}
	x := output.Brief(p.x)
	if f.x.whole && p.x == math.Trunc(p.x) {
		x = words.Number(int64(p.x))
	}
	return f.x.label + " " + x + ": " + f.y.label + " " + output.Brief(p.y)
}

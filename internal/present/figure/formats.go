package figure

import (
	"bytes"
	"fmt"
	"html"
	"image"
	"image/color"
	"image/gif"
	"io"
	"math"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/sweep/sweep/internal/support/words"
)

// Formats lists the file endings that Write takes. Only a path can be a gif.
var Formats = []string{"svg", "png", "pdf", "gif"}

// Write writes the figure in one of the Formats.
func (f *Figure) Write(out io.Writer, format string) error {
	var canvas vg.CanvasWriterTo
	switch format {
	case "gif":
		return f.animate(out)
	case "svg":
		text, _ := f.svg(color.White)
		_, err := io.WriteString(out, text)
		return err
	case "pdf":
		canvas = vgpdf.New(width, height)
	default:
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(200))}
	}
	f.frame(draw.New(canvas), color.White).lines(math.MaxInt)
	_, err := canvas.WriteTo(out)
	return err
}

// svg names fonts of the same widths to fall back on, since the viewer may lack the one that was measured.
func (f *Figure) svg(background color.Color) (string, []spot) {
	canvas := vgsvg.New(width, height)
	s := f.frame(draw.New(canvas), background)
	s.lines(math.MaxInt)
	var text bytes.Buffer
	_, _ = canvas.WriteTo(&text) // a buffer cannot fail
	return strings.ReplaceAll(text.String(), "font-family:Liberation Sans", "font-family:Liberation Sans,Arial,Helvetica,sans-serif"), s.spots
}

// HTML returns an SVG element in the page's text colour, whose points and lines link to their runs.
func (f *Figure) HTML(link func(run int64) string) string {
	text, spots := f.svg(nil)
	text = strings.ReplaceAll(text[strings.Index(text, "<g"):strings.LastIndex(text, "</svg>")], ":#222222", ":currentColor")
	var out strings.Builder
	fmt.Fprintf(&out, `<svg viewBox="0 0 %d %d" role="group" aria-label="%s">%s`, width, height, html.EscapeString(f.Title), text)
	for _, s := range spots {
		if s.run == 0 || len(s.points) == 0 {
			continue
		}
		var places []string
		for _, p := range s.points {
			places = append(places, fmt.Sprintf("%.1f,%.1f", p.X, height-p.Y))
		}
		// Only lines take the keyboard's focus. There are too many points to tab through.
		class, shape, focus := "line", "M"+strings.Join(places, "L"), 0
		if first := s.points[0]; s.isBox {
			class, shape, focus = "box", fmt.Sprintf("M%sH%.1fV%.1fH%.1fz", places[0], s.points[1].X, height-s.points[1].Y, first.X), -1
		} else if len(places) == 1 {
			class, shape, focus = "point", shape+"h0.01", -1
		}
		fmt.Fprintf(&out, `<a href="%s" tabindex="%d" class="spot %s" aria-label="%s"><path d="%s"/></a>`,
			html.EscapeString(link(s.run)), focus, class, html.EscapeString(words.Line(fmt.Sprintf("run %d: %s", s.run, s.detail))), shape)
	}
	return out.String() + "</svg>"
}

// animate lets the lines grow, slowly at first, when most happens. Each frame holds only what changed.
func (f *Figure) animate(out io.Writer) error {
	if !f.animates {
		return nothing("only a path can be animated")
	}
	const frames = 50
	canvas := vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(110))
	s, picture := f.frame(draw.New(canvas), color.White), canvas.Image().(*image.RGBA)
	backdrop, previous := bytes.Clone(picture.Pix), make([]byte, len(picture.Pix))
	steps, shades, nearest := 1, f.shades(), map[[3]byte]uint8{}
	for _, l := range f.lines {
		steps = max(steps, len(l.points))
	}
	var film gif.GIF
	for frame, n := 0, 0; n < steps; frame++ {
		n = min(max(n+1, int(math.Round(float64(steps)*math.Pow(float64(frame)/frames, 2.5)))), steps)
		copy(picture.Pix, backdrop)
		s.lines(n)
		s.write(vg.Point{X: s.Max.X + legendGap, Y: s.Min.Y + 4}, fmt.Sprint("epoch ", n-1))
		changes := image.NewPaletted(picture.Rect, shades)
		for i := range changes.Pix {
			pixel := [3]byte(picture.Pix[4*i:])
			if frame > 0 && pixel == [3]byte(previous[4*i:]) {
				continue
			}
			if nearest[pixel] == 0 {
				nearest[pixel] = uint8(1 + shades[1:].Index(color.RGBA{R: pixel[0], G: pixel[1], B: pixel[2], A: 255}))
			}
			changes.Pix[i] = nearest[pixel]
		}
		copy(previous, picture.Pix)
		film.Image, film.Delay = append(film.Image, changes), append(film.Delay, 10)
	}
	film.Delay[len(film.Delay)-1] = 200
	return gif.EncodeAll(out, &film)
}

// shades is a palette that starts with the transparent colour, and fades each line's colour and the ink to white.
func (f *Figure) shades() color.Palette {
	shades := color.Palette{color.Transparent, color.White}
	for _, l := range append([]line{{look: look{colour: ink}}}, f.lines...) {
		for fade := range 16 {
			lighten := func(c uint8) uint8 { return c + uint8(int(255-c)*fade/16) }
			shades = append(shades, color.RGBA{R: lighten(l.colour.R), G: lighten(l.colour.G), B: lighten(l.colour.B), A: 255})
		}
	}
	return shades
}

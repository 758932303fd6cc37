package figure

import (
	"fmt"
	"html"
	"image/color"
	"io"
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

const pngDPI = 200

// Write writes the figure in one of the Formats.
func (f *Figure) Write(out io.Writer, format string) error {
	switch format {
	case "gif":
		return f.writeGIF(out)
	case "svg":
		document, _ := f.svg(color.White)
		_, err := io.WriteString(out, document)
		return err
	case "pdf":
		return f.writeThrough(vgpdf.New(width, height), out)
	default:
		canvas := vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(pngDPI))
		return f.writeThrough(vgimg.PngCanvas{Canvas: canvas}, out)
	}
}

func (f *Figure) writeThrough(canvas vg.CanvasWriterTo, out io.Writer) error {
	s := f.drawFrame(draw.New(canvas), color.White)
	s.drawLines(allPoints)
	_, err := canvas.WriteTo(out)
	return err
}

// svg returns the figure as an SVG document, and its hotspots. The background may be nil.
func (f *Figure) svg(background color.Color) (string, []hotspot) {
	canvas := vgsvg.New(width, height)
	s := f.drawFrame(draw.New(canvas), background)
	s.drawLines(allPoints)
	var document strings.Builder
	_, _ = canvas.WriteTo(&document) // a Builder cannot fail

	// The viewer may lack the font that was measured. The others have the same widths.
	const family = "font-family:Liberation Sans"
	return replaceInStyles(document.String(), family, family+",Arial,Helvetica,sans-serif"), s.hotspots
}

// styleAttribute cannot match users' text, whose quotes are escaped.
var styleAttribute = words.Pattern(`style="[^"]*"`)

func replaceInStyles(svg, from, to string) string {
	return styleAttribute().ReplaceAllStringFunc(svg, func(style string) string {
		return strings.ReplaceAll(style, from, to)
	})
}

// HTML returns an SVG element in the page's text colour, whose points and lines link to their runs.
func (f *Figure) HTML(link func(run int64) string) string {
	document, hotspots := f.svg(nil)
	content := document[strings.Index(document, "<g"):strings.LastIndex(document, "</svg>")]

	var out strings.Builder
	fmt.Fprintf(&out, `<svg viewBox="0 0 %d %d" role="group" aria-label="%s">`, width, height, attribute(f.Title))
	out.WriteString(replaceInStyles(content, fmt.Sprintf(":#%06X", inkRGB), ":currentColor"))
	for _, h := range hotspots {
		if h.run != 0 && len(h.points) > 0 {
			out.WriteString(h.anchor(link(h.run)))
		}
	}
	out.WriteString("</svg>")
	return out.String()
}

func attribute(text string) string {
	return html.EscapeString(printable(text))
}

// anchor returns the hotspot as a link in an SVG element.
func (h hotspot) anchor(address string) string {
	class, outline := h.shape()
	tabIndex := -1
	if class == "line" { // there are too many points and boxes to tab through
		tabIndex = 0
	}
	label := fmt.Sprintf("run %d: %s", h.run, h.detail)
	return fmt.Sprintf(`<a href="%s" tabindex="%d" class="spot %s" aria-label="%s"><path d="%s"/></a>`,
		attribute(address), tabIndex, class, attribute(label), outline)
}

// shape returns the hotspot's class in the dashboard's style sheet, and its SVG path. In SVG, y points down.
func (h hotspot) shape() (class, outline string) {
	var places []string
	for _, p := range h.points {
		places = append(places, fmt.Sprintf("%.1f,%.1f", p.X, height-p.Y))
	}
	switch {
	case h.isBox:
		from := h.points[0]
		to := h.points[1]
		return "box", fmt.Sprintf("M%sH%.1fV%.1fH%.1fz", places[0], to.X, height-to.Y, from.X)
	case len(places) == 1:
		return "point", "M" + places[0] + "h0.01"
	default:
		return "line", "M" + strings.Join(places, "L")
	}
}

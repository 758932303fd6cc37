package figure

import (
	"image/color"
	"io"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"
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
		document, _ := f.svg(vg.Point{X: width, Y: height}, color.White)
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

// svg returns the figure as an SVG document, and the scene that was drawn. The background may be nil.
func (f *Figure) svg(size vg.Point, background color.Color) (string, *scene) {
	canvas := vgsvg.New(size.X, size.Y)
	s := f.drawFrame(draw.New(canvas), background)
	s.drawLines(allPoints)
	var document strings.Builder
	_, _ = canvas.WriteTo(&document) // a Builder cannot fail
	return restyle(document.String(), similarFonts), s
}

// similarFonts serve a viewer who lacks the font that was measured. They have the same widths.
var similarFonts = strings.NewReplacer(
	"font-family:Liberation Sans", "font-family:Liberation Sans,Arial,Helvetica,sans-serif",
)

// restyle replaces within the style attributes. Users' text cannot look like one, since its quotes are escaped.
func restyle(svg string, replacer *strings.Replacer) string {
	const opening = `style="`
	parts := strings.Split(svg, opening)
	for i := 1; i < len(parts); i++ {
		end := strings.IndexByte(parts[i], '"')
		parts[i] = replacer.Replace(parts[i][:end]) + parts[i][end:]
	}
	return strings.Join(parts, opening)
}

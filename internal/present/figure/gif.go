package figure

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"io"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

const (
	gifDPI    = 110
	gifFrames = 50
	// The share of the points that is shown is the share of the time to this power. Most happens at the start.
	gifEasing = 2.5

	// Delays in hundredths of a second.
	frameDelay     = 10
	lastFrameDelay = 200
)

// writeGIF lets the lines grow.
func (f *Figure) writeGIF(out io.Writer) error {
	if !f.animates {
		return nothing("only a path can be animated")
	}
	canvas := vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(gifDPI))
	s := f.drawFrame(draw.New(canvas), color.White)
	picture := canvas.Image().(*image.RGBA)
	withoutLines := bytes.Clone(picture.Pix)

	frames := frameEncoder{palette: f.gifPalette(), indexes: map[color.RGBA]uint8{}}
	var film gif.GIF
	for _, n := range f.pointsByFrame() {
		copy(picture.Pix, withoutLines)
		s.drawLines(n)
		s.write(vg.Point{X: s.Max.X + legendGap, Y: s.Min.Y + textGap}, fmt.Sprint("epoch ", n-1))
		film.Image = append(film.Image, frames.encode(picture))
		film.Delay = append(film.Delay, frameDelay)
	}
	film.Delay[len(film.Delay)-1] = lastFrameDelay
	return gif.EncodeAll(out, &film)
}

// pointsByFrame returns how many points of each line each frame shows.
func (f *Figure) pointsByFrame() []int {
	longest := 1
	for _, l := range f.lines {
		longest = max(longest, len(l.points))
	}
	var counts []int
	shown := 0
	for frame := 0; shown < longest; frame++ {
		share := math.Pow(float64(frame)/gifFrames, gifEasing)
		due := int(math.Round(float64(longest) * share))
		shown = min(max(shown+1, due), longest)
		counts = append(counts, shown)
	}
	return counts
}

// gifPalette starts with the transparent colour, and fades the ink and each line's colour to white.
func (f *Figure) gifPalette() color.Palette {
	const shades = 16
	colours := []color.NRGBA{ink}
	for _, l := range f.lines {
		if !slices.Contains(colours, l.style.colour()) {
			colours = append(colours, l.style.colour())
		}
	}
	all := color.Palette{color.Transparent, color.White}
	for _, c := range colours {
		for shade := range shades {
			lighten := func(channel uint8) uint8 { return channel + uint8(int(255-channel)*shade/shades) }
			all = append(all, color.RGBA{R: lighten(c.R), G: lighten(c.G), B: lighten(c.B), A: 255})
		}
	}
	return all
}

// A frameEncoder turns pictures into frames that are transparent wherever nothing changed, and so compress well.
type frameEncoder struct {
	palette  color.Palette
	indexes  map[color.RGBA]uint8 // in the palette, of the colours seen so far
	previous []byte               // the pixels of the last picture
}

func (e *frameEncoder) encode(picture *image.RGBA) *image.Paletted {
	const bytesPerPixel = 4
	frame := image.NewPaletted(picture.Rect, e.palette)
	for i := range frame.Pix {
		pixel := [bytesPerPixel]byte(picture.Pix[bytesPerPixel*i:])
		if e.previous == nil || pixel != [bytesPerPixel]byte(e.previous[bytesPerPixel*i:]) {
			frame.Pix[i] = e.indexOf(color.RGBA{R: pixel[0], G: pixel[1], B: pixel[2], A: 255})
		}
	}
	e.previous = append(e.previous[:0], picture.Pix...)
	return frame
}

// indexOf returns the nearest colour that is not the transparent one.
func (e *frameEncoder) indexOf(c color.RGBA) uint8 {
	index, seen := e.indexes[c]
	if !seen {
		index = uint8(1 + e.palette[1:].Index(c))
		e.indexes[c] = index
	}
	return index
}

package figure

import (
	"fmt"
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/sweep/sweep/internal/analysis"
)

// This file makes the figures that are filled areas.

func importance(q *request) (*Figure, error) {
	shares := q.Importance()
	if len(shares) == 0 {
		return nil, nothing("importance needs parameters that vary, and results that differ")
	}
	shares, rest := shares[:min(len(shares), 15)], 1.0
	for _, share := range shares {
		rest -= share.Share
	}
	shares = append(shares, analysis.Share{Name: "interactions, noise", Share: max(rest, 0)})
	slices.Reverse(shares)
	var names []any
	for _, share := range shares {
		names = append(names, share.Name)
	}
	f := &Figure{Title: q.Subject() + ": what decides " + q.Metric, x: linearAxis("share of the variation in rank").span(0, 1.1, 0), y: namedAxis("", names)}
	f.noGrid, f.y.names[0] = true, shares[0].Name
	f.backdrop = func(s *scene) {
		for i, share := range shares {
			colour := rgb(colours[0])
			if i == 0 {
				colour = rgb(0xa0a0a0)
			}
			s.box(colour, s.at(0, float64(i)-0.3), s.at(share.Share, float64(i)+0.3))
			s.write(s.at(share.Share+0.01, float64(i)), fmt.Sprintf("%.0f%%", 100*share.Share))
		}
	}
	return f, nil
}

// heat runs from the best results to the worst. It follows viridis, whose lightness falls evenly.
func heat(share float64) color.NRGBA {
	stops := []uint32{0xfde725, 0x5ec962, 0x21918c, 0x3b528b, 0x440154}
	at := min(max(share, 0), 0.9999) * float64(len(stops)-1)
	from, to, part := rgb(stops[int(at)]), rgb(stops[int(at)+1]), at-float64(int(at))
	mix := func(a, b uint8) uint8 { return uint8(float64(a) + part*(float64(b)-float64(a))) }
	return color.NRGBA{R: mix(from.R, to.R), G: mix(from.G, to.G), B: mix(from.B, to.B), A: 255}
}

func heatmap(q *request) (*Figure, error) {
	y, _ := q.Param(q.Y)
	x, err := q.param(q.X, y)
	if err == nil {
		y, err = q.param(q.Y, x)
	}
	if err != nil {
		return nil, err
	}
	h, err := q.Heatmap(q, q.reader, x, y)
	if err != nil {
		return nil, err
	}
	var values []float64
	for _, cell := range h.Cells {
		if cell != nil && !cell.Diverged {
			values = append(values, cell.Value)
		}
	}
	if x == y || values == nil {
		return nil, nothing("no finished config has both %s and another parameter %s", x.Name, y.Name)
	}
	scale := valueAxis(q.metricLabel(), values, 2*quantile(values, 0.8), q.Maximize)
	colourOf := func(share float64) color.NRGBA {
		if q.Maximize {
			return heat(1 - share)
		}
		return heat(share)
	}
	f := &Figure{Title: q.Subject() + ": the best result in each cell", x: namedAxis(x.Name, h.X.Ticks), y: namedAxis(y.Name, h.Y.Ticks), noGrid: true}
	f.backdrop = func(s *scene) {
		for i, cell := range h.Cells {
			if cell == nil {
				continue
			}
			column, row := float64(i%len(h.X.Ticks)), float64(i/len(h.X.Ticks))
			from, to := s.at(column-0.49, row-0.49), s.at(column+0.49, row+0.49)
			if s.spots = append(s.spots, spot{cell.Run, q.describe(cell), []vg.Point{from, to}, true}); cell.Diverged {
				s.cross(ink, s.at(column, row))
			} else if s.box(colourOf(scale.share(cell.Value)), from, to); cell.Index == 0 {
				s.DrawGlyphNoClip(draw.GlyphStyle{Color: color.Black, Radius: 2.5, Shape: draw.CircleGlyph{}}, s.at(column, row))
			}
		}
	}
	f.key = func(s *scene) {
		s.colourBar(scale, colourOf, slices.ContainsFunc(h.Cells, func(c *analysis.Cell) bool { return c != nil && c.Diverged }))
	}
	return f, nil
}

func (s *scene) colourBar(scale axis, colourOf func(float64) color.NRGBA, anyDiverged bool) {
	const bands, width = 48, 12
	left, bottom, top := s.Max.X+legendGap, s.Min.Y+2*rowHeight, s.Max.Y-rowHeight
	height := func(share float64) vg.Length { return bottom + vg.Length(share)*(top-bottom) }
	for band := range bands {
		s.box(colourOf((float64(band)+0.5)/bands), vg.Point{X: left, Y: height(float64(band) / bands)}, vg.Point{X: left + width, Y: height(min(1, (float64(band)+1.5)/bands))})
	}
	for _, tick := range scale.Ticks(scale.low, scale.high) {
		s.write(vg.Point{X: left + width + 4, Y: height(scale.share(tick.Value))}, tick.Label)
	}
	s.write(vg.Point{X: left, Y: s.Max.Y - 4}, scale.label)
	s.DrawGlyphNoClip(draw.GlyphStyle{Color: ink, Radius: 2.5, Shape: draw.CircleGlyph{}}, vg.Point{X: left + width/2, Y: s.Min.Y + rowHeight})
	if s.write(vg.Point{X: left + width + 4, Y: s.Min.Y + rowHeight}, "best"); anyDiverged {
		s.cross(ink, vg.Point{X: left + width/2, Y: s.Min.Y + 2})
		s.write(vg.Point{X: left + width + 4, Y: s.Min.Y + 2}, "diverged")
	}
}

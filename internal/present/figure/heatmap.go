package figure

import (
	"context"
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/sweep/sweep/internal/analysis"
)

// heatmap shows the best result at each pair of values of two parameters.
func heatmap(ctx context.Context, q *request) (*Figure, error) {
	namedY, _ := q.block.Param(q.options.Y) // a wrong name is reported below
	x, err := q.param(q.options.X, namedY)
	if err != nil {
		return nil, err
	}
	y, err := q.param(q.options.Y, x)
	if err != nil {
		return nil, err
	}
	table, err := q.block.Heatmap(ctx, q.reader, x, y)
	if err != nil {
		return nil, err
	}

	h := &heatGrid{request: q, cells: table.Cells, columns: len(table.X.Ticks)}
	var results []float64
	for _, cell := range table.Cells {
		switch {
		case cell == nil:
		case cell.Fate == analysis.IsRanked:
			results = append(results, cell.Value)
		case !slices.Contains(h.fates, cell.Fate):
			h.fates = append(h.fates, cell.Fate)
		}
	}
	if x == y || len(results) == 0 {
		return nil, nothing("no finished config has both %s and another parameter %s", x.Name, y.Name)
	}
	ceiling := 2 * quantile(results, 0.8) // so that the few worst do not take most of the colours
	h.results = valueAxis(q.scoreName(), results, ceiling, q.block.Maximizes())
	return &Figure{
		Title:    q.title("the best result in each cell" + q.ofSeeds()),
		x:        namedAxis(x.Name, table.X.Ticks),
		y:        namedAxis(y.Name, table.Y.Ticks),
		noGrid:   true,
		backdrop: h.drawCells,
		key:      h.drawKey,
	}, nil
}

// A heatGrid draws a heatmap's cells and its key.
type heatGrid struct {
	request *request
	cells   []*analysis.Cell // row by row; nil where there is no config
	columns int
	fates   []analysis.Fate // of the cells without a result
	results axis            // along the colour bar
}

// viridis runs from the best results to the worst. Its lightness falls evenly.
var viridis = []uint32{0xfde725, 0x5ec962, 0x21918c, 0x3b528b, 0x440154}

// colourAt returns the colour at a share of the way up the colour bar.
func (h *heatGrid) colourAt(share float64) color.NRGBA {
	if h.request.block.Maximizes() {
		share = 1 - share
	}
	return blend(viridis, share)
}

func (h *heatGrid) drawCells(s *scene) {
	const halfCell = 0.49 // leaves a thin gap
	for i, cell := range h.cells {
		if cell == nil {
			continue
		}
		column := float64(i % h.columns)
		row := float64(i / h.columns)
		from := s.at(column-halfCell, row-halfCell)
		to := s.at(column+halfCell, row+halfCell)
		about := point{run: cell.Run, detail: h.request.describeConfig(cell.Index)}
		s.addMarks(line{tint: &ink}, []spot{{point: about, at: s.at(column, row), size: to.Sub(from)}})
		if cell.Fate != analysis.IsRanked {
			s.drawSymbol(keyOfFate(cell.Fate), s.at(column, row))
			continue
		}
		s.drawBox(h.colourAt(h.results.share(cell.Value)), from, to)
		if cell.Index == 0 { // the winner
			s.DrawGlyphNoClip(bestDot(color.Black), s.at(column, row))
		}
	}
}

func bestDot(colour color.Color) draw.GlyphStyle {
	return draw.GlyphStyle{Color: colour, Radius: 2.5, Shape: draw.CircleGlyph{}}
}

const (
	colourBands    = 48
	colourBarWidth = 12
)

// drawKey draws the colour bar, and beneath it what the marks mean.
func (h *heatGrid) drawKey(s *scene) {
	left := s.Max.X + legendGap
	middle := left + colourBarWidth/2
	right := left + colourBarWidth
	bottom := s.Min.Y + rowHeight*vg.Length(1+len(h.fates))
	top := s.Max.Y - rowHeight
	yAt := func(share float64) vg.Length { return bottom + vg.Length(share)*(top-bottom) }

	for i := range colourBands {
		band := float64(i)
		from := vg.Point{X: left, Y: yAt(band / colourBands)}
		to := vg.Point{X: right, Y: yAt(min(1, (band+1.5)/colourBands))} // bands overlap, or seams would show
		s.drawBox(h.colourAt((band+0.5)/colourBands), from, to)
	}
	for _, tick := range h.results.ownTicks() {
		s.write(vg.Point{X: right + textGap, Y: yAt(h.results.share(tick.Value))}, tick.Label)
	}
	s.write(vg.Point{X: left, Y: s.Max.Y - textGap}, h.results.label)

	y := bottom - rowHeight
	s.DrawGlyphNoClip(bestDot(ink), vg.Point{X: middle, Y: y})
	s.write(vg.Point{X: right + textGap, Y: y}, "best")
	for _, fate := range slices.Sorted(slices.Values(h.fates)) {
		y -= rowHeight
		s.drawSymbol(keyOfFate(fate), vg.Point{X: middle, Y: y})
		s.write(vg.Point{X: right + textGap, Y: y}, string(fate))
	}
}

package web

import (
	"encoding/json"
	"slices"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/present/answer"
	"github.com/sweep/sweep/internal/present/figure"
	"github.com/sweep/sweep/internal/support/scalar"
)

// A brushText is a brush in an address, as JSON. Its ends are literals.
type brushText struct {
	Name     string `json:"name"`
	IsMetric bool   `json:"isMetric"`
	From     string `json:"from"`
	To       string `json:"to"`
}

func parseBrush(text string) (brush analysis.Brush, ok bool) {
	var b brushText
	if err := json.Unmarshal([]byte(text), &b); err != nil {
		return brush, false
	}
	from := scalar.FromLiteral(b.From)
	to := scalar.FromLiteral(b.To)
	return analysis.Brush{Name: b.Name, IsMetric: b.IsMetric, From: from, To: to}, true
}

// brushes returns those in the address that apply to a block.
func (v *visit) brushes(b *analysis.Block) []analysis.Brush {
	var brushes []analysis.Brush
	for _, text := range v.query["brush"] {
		if brush, ok := parseBrush(text); ok && b.Heeds(brush) {
			brush.FatesFirst = brush.IsMetric && b.HasFatesFirst(brush.Name)
			brushes = append(brushes, brush)
		}
	}
	return brushes
}

// A chip names something that narrows the view, and takes it away when it is clicked.
type chip struct{ Text, Change string }

func (v *visit) brushChips(b *analysis.Block) []chip {
	var chips []chip
	for i, text := range v.query["brush"] {
		brush, ok := parseBrush(text)
		if !ok || !b.Heeds(brush) {
			continue
		}
		others := slices.Delete(slices.Clone(v.query["brush"]), i, i+1)
		chips = append(chips, chip{Text: describeBrush(brush), Change: change("brush", append(others, ""), "page", "")})
	}
	return chips
}

func describeBrush(brush analysis.Brush) string {
	if brush.From == brush.To {
		return brush.Name + " = " + answer.Short(brush.From)
	}
	return brush.Name + " from " + answer.Short(brush.From) + " to " + answer.Short(brush.To)
}

// A handle lies over an axis of parallel coordinates, and takes the drags and keys that brush it. Sizes are pixels.
type handle struct {
	Name        string
	X           float64
	Brush       string  // in words; empty without one
	Top, Height float64 // of the brush
}

func handlesOf(axes []figure.MapAxis, brushes []analysis.Brush) []handle {
	var handles []handle
	for _, axis := range axes {
		h := handle{Name: axis.Name, X: axis.X}
		for _, brush := range brushes {
			if brush.Name == axis.Name && brush.IsMetric == axis.IsMetric {
				h.cover(axis.Stops, brush)
			}
		}
		handles = append(handles, h)
	}
	return handles
}

func (h *handle) cover(stops []figure.Stop, brush analysis.Brush) {
	covered := slices.DeleteFunc(slices.Clone(stops), func(stop figure.Stop) bool {
		return !brush.Holds(scalar.FromLiteral(stop.Literal))
	})
	if len(covered) > 0 {
		h.Brush = describeBrush(brush)
		h.Top = covered[len(covered)-1].Y
		h.Height = covered[0].Y - h.Top
	}
}

package figure

import (
	"context"
	"fmt"
	"slices"

	"github.com/sweep/sweep/internal/analysis"
)

const (
	maxBars       = 15
	barHalfHeight = 0.3
	restName      = "interactions, noise"
)

// importance has a bar for each parameter's share of the variation, and at the bottom one for the rest.
func importance(_ context.Context, q *request) (*Figure, error) {
	shares := q.block.Importance()
	if len(shares) == 0 {
		return nil, nothing("importance needs parameters that vary, and results that differ")
	}
	shares = shares[:min(len(shares), maxBars)]
	rest := 1.0
	for _, share := range shares {
		rest -= share.Share
	}
	bars := append(shares, analysis.Share{Name: restName, Share: max(rest, 0)})
	slices.Reverse(bars)

	var names []any
	for _, bar := range bars {
		names = append(names, bar.Name)
	}
	y := namedAxis("", names)
	y.names[0] = restName // in full
	return &Figure{
		Title:    q.title("what decides " + q.block.Metric),
		x:        axis{label: "share of the variation in rank"}.span(0, 1.1, 0), // with room for "100%"
		y:        y,
		noGrid:   true,
		backdrop: func(s *scene) { s.drawBars(bars) },
	}, nil
}

// drawBars draws from the bottom up. The first bar, that of the rest, is grey.
func (s *scene) drawBars(bars []analysis.Share) {
	for i, bar := range bars {
		colour := lineStyle(0).colour()
		if i == 0 {
			colour = rgb(0xa0a0a0)
		}
		y := float64(i)
		s.drawBox(colour, s.at(0, y-barHalfHeight), s.at(bar.Share, y+barHalfHeight))
		s.write(s.at(bar.Share+0.01, y), fmt.Sprintf("%.0f%%", 100*bar.Share))
	}
}

package figure

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/sweep/sweep/internal/analysis"
)

const (
	maxBars       = 15
	barHalfHeight = 0.3
	restName      = "interactions, noise"
)

// importance has a bar for each parameter's share of the variation, and at the bottom one for the rest.
func importance(ctx context.Context, q *request) (*Figure, error) {
	shares, err := q.block.Importance(ctx, q.reader)
	if err != nil {
		return nil, err
	}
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

// wholePercents rounds shares that add up to 1 so that they add up to 100: the largest remainders are rounded up.
func wholePercents(shares []analysis.Share) []int {
	percents := make([]int, len(shares))
	order := make([]int, len(shares))
	missing := 100
	for i, share := range shares {
		order[i] = i
		percents[i] = int(100 * share.Share)
		missing -= percents[i]
	}
	remainder := func(i int) float64 { return math.Mod(100*shares[i].Share, 1) }
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(remainder(j), remainder(i)) })
	for _, i := range order[:min(missing, len(order))] {
		percents[i]++
	}
	return percents
}

// drawBars draws from the bottom up. The first bar, that of the rest, is grey.
func (s *scene) drawBars(bars []analysis.Share) {
	percents := wholePercents(bars)
	for i, bar := range bars {
		colour := lineStyle(0).colour()
		if i == 0 {
			colour = rgb(0xa0a0a0)
		}
		y := float64(i)
		s.drawBox(colour, s.at(0, y-barHalfHeight), s.at(bar.Share, y+barHalfHeight))
		s.write(s.at(bar.Share+0.01, y), fmt.Sprintf("%d%%", percents[i]))
	}
}

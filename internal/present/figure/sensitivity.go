package figure

import (
	"context"
	"math"
	"slices"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/support/lists"
)

// sensitivity shows the best result at each value of one parameter.
func sensitivity(ctx context.Context, q *request) (*Figure, error) {
	x, err := q.param(q.options.X, nil)
	if err != nil {
		return nil, err
	}
	profiles, err := q.block.Sensitivity(ctx, q.reader, x, q.by)
	if err != nil {
		return nil, err
	}
	xAxis, placeOf := paramAxis(x)
	f := &Figure{Title: q.title("the best result at each " + x.Name), x: xAxis}
	var results []float64
	for _, profile := range profiles {
		l := line{name: profile.Name, marked: true}
		for _, cell := range profile.Cells {
			p := point{x: placeOf(x.Of(cell.Index)), y: cell.Value, run: cell.Run}
			p.detail = q.describeConfig(cell.Index)
			if cell.Fate != analysis.IsPruned { // which is too usual to break the line for
				l.points = append(l.points, p)
			}
			switch cell.Fate {
			case analysis.IsRanked:
				results = append(results, p.y)
			case analysis.IsDiverged:
				l.diverged = append(l.diverged, p)
			default:
				f.addStopped(cell.Fate, p)
			}
		}
		f.lines = append(f.lines, l)
	}
	ceiling := 3 * quantile(results, 0.8) // so that the few worst do not flatten the rest
	f.y = valueAxis(q.metricLabel(), results, ceiling, q.block.Maximizes())
	assignStyles(f.lines)
	return f, nil
}

const (
	paramMargin = 0.03
	// A parameter with up to this many numbers has its ticks at those.
	maxTickedLevels = 6
)

// paramAxis returns the axis for a parameter, and the place of a value on it.
func paramAxis(p *analysis.Param) (axis, func(value any) float64) {
	if !p.Numeric || isZeroThenDecades(p.Levels) {
		places := map[any]float64{}
		for place, level := range p.Levels {
			places[level] = float64(place)
		}
		return namedAxis(p.Name, p.Levels), func(value any) float64 { return places[value] }
	}
	placeOf := func(value any) float64 { return value.(float64) }
	isFraction := func(value any) bool { return placeOf(value) != math.Trunc(placeOf(value)) }
	a := axis{label: p.Name, scale: p.Scale, whole: !slices.ContainsFunc(p.Levels, isFraction)}
	if len(p.Levels) <= maxTickedLevels && len(lists.Distinct(namedAxis("", p.Levels).names)) == len(p.Levels) {
		for _, level := range p.Levels {
			a.levels = append(a.levels, placeOf(level))
		}
	}
	return a.span(placeOf(p.Levels[0]), placeOf(p.Levels[len(p.Levels)-1]), paramMargin), placeOf
}

// isZeroThenDecades recognizes a few sorted numbers such as 0, 1e-5, 1e-3, which no scale spreads well.
func isZeroThenDecades(levels []any) bool {
	const maxLevels = 16
	const minRatio = 30
	n := len(levels)
	if n < 3 || n > maxLevels || levels[0] != 0.0 {
		return false
	}
	return levels[n-1].(float64) >= minRatio*levels[1].(float64)
}

package figure

import (
	"cmp"
	"context"
	"slices"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/support/input"
	"github.com/sweep/sweep/internal/support/words"
)

// slice shows every config's result against one parameter.
func slice(ctx context.Context, q *request) (*Figure, error) {
	x, err := q.param(q.options.X, nil)
	if err != nil {
		return nil, err
	}
	metrics := q.block.Objectives.Metrics()
	metric := cmp.Or(q.options.Y, q.block.Metric)
	objective := slices.Index(metrics, metric)
	if objective < 0 {
		return nil, input.Errorf("%w; --metric ranks by another", words.Unknown("metric", metric, metrics))
	}
	c, err := q.cloudOf(ctx, q.block.Brushed(q.options.Brushes), maxDots)
	if err != nil {
		return nil, err
	}
	xAxis, placeOf := paramAxis(x)
	f := &Figure{Title: c.title(metric + " against " + x.Name), x: xAxis}
	f.y = q.scoreAxis(metric+q.ofSeeds(), objective, c.scored(), 0)
	if objective == 0 {
		f.y.label = q.metricLabel()
	}
	place := func(i int) (float64, float64, bool) {
		if x.Of(i) == nil {
			return 0, 0, false
		}
		across := placeOf(x.Of(i))
		if xAxis.names != nil {
			across += jitter(q.block.Configs[i].ID)
		}
		return across, q.block.ScoreOf(i, objective), true
	}
	f.addDots(line{tint: new(faded(blue, dotOpacity))}, c.dots(c.byFate[analysis.IsRanked], place))
	c.markFates(f, place)
	return f, nil
}

// dotOpacity lets it show where dots crowd.
const dotOpacity = 0.75

// jitter moves a config a little aside from the others that have its value, by the same amount in every picture.
func jitter(id int64) float64 {
	const width = 0.4
	return width * (goldenShare(int(id)) - 0.5)
}

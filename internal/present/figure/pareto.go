package figure

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/support/input"
	"github.com/sweep/sweep/internal/support/lists"
	"github.com/sweep/sweep/internal/support/words"
)

// breakingStyle gives boxes to the configs that break a limit.
const breakingStyle lineStyle = 1

// paretoFront shows each config by two of its metrics, and sets the front apart.
func paretoFront(ctx context.Context, q *request) (*Figure, error) {
	b := q.block
	x, y, err := q.metricAxes()
	if err != nil {
		return nil, err
	}
	wholeFront := b.Front()
	front := lists.Spread(wholeFront, maxDots)
	c, err := q.cloudOf(ctx, b.Brushed(nil), maxDots, front...)
	if err != nil {
		return nil, err
	}
	place, err := c.byScores(ctx, x, y)
	if err != nil {
		return nil, err
	}

	f := &Figure{Title: c.title("the best " + b.Metric + q.ofSeeds())}
	leading := line{tint: &blue}
	if b.HasFront() {
		metrics := strings.Join(b.Objectives.Optimized().Metrics(), " and ")
		f.Title = c.title("the Pareto front of " + metrics + q.ofSeeds())
		leading.name = "front"
	}
	isOnFront := func(i int) bool { return slices.Contains(wholeFront, i) }
	beaten := slices.DeleteFunc(slices.Clone(c.byFate[analysis.IsRanked]), isOnFront)
	f.addDots(leading, c.dots(front, place))
	f.addDots(line{name: "beaten", tint: new(faded(grey, dotOpacity))}, c.dots(beaten, place))
	c.markFates(f, place)
	f.x = c.frontAxis(x, front)
	f.y = c.frontAxis(y, front)
	return f, nil
}

// byScores places configs by two objectives. Those that stopped early lie at the last x that they reported, if any.
func (c *cloud) byScores(ctx context.Context, x, y int) (placer, error) {
	var stopped []int
	for _, fate := range analysis.StoppedFates {
		stopped = append(stopped, c.byFate[fate]...)
	}
	reached, err := c.block.LastScores(ctx, c.reader, stopped, x)
	return func(i int) (float64, float64, bool) {
		if last, ok := reached[i]; ok {
			return last, math.NaN(), true
		}
		return c.block.ScoreOf(i, x), c.block.ScoreOf(i, y), true
	}, err
}

// frontAxis holds the whole front of a loss, and of the other configs all but the few with a huge value.
func (c *cloud) frontAxis(objective int, front []int) axis {
	highest := math.Inf(-1)
	for _, i := range front {
		highest = max(highest, c.block.ScoreOf(i, objective))
	}
	return c.scoreAxis(c.block.Objectives[objective].Metric, objective, c.scored(), highest)
}

// metricAxes returns the places among the block's objectives of the metrics along x and y.
func (q *request) metricAxes() (x, y int, err error) {
	metrics := q.block.Objectives.Metrics()
	distinct := lists.Distinct(metrics)
	otherThan := func(taken string) string {
		return distinct[slices.IndexFunc(distinct, func(name string) bool { return name != taken })]
	}
	yName := cmp.Or(q.options.Y, otherThan(q.options.X))
	xName := cmp.Or(q.options.X, otherThan(yName))
	for _, name := range []string{xName, yName} {
		if !slices.Contains(metrics, name) {
			return 0, 0, input.Error{Err: words.Unknown("metric", name, distinct)}
		}
	}
	return slices.Index(metrics, xName), slices.Index(metrics, yName), nil
}

// hasTwoMetrics reports whether the block's objectives and limits are enough for two axes.
func hasTwoMetrics(b *analysis.Block) bool {
	return len(lists.Distinct(b.Objectives.Metrics())) > 1
}

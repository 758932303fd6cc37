package figure

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/present/answer"
	"github.com/sweep/sweep/internal/support/input"
	"github.com/sweep/sweep/internal/support/lists"
	"github.com/sweep/sweep/internal/support/words"
)

// maxDots is the most configs of one kind that are drawn.
const maxDots = 1000

// The styles of the kinds of config: blue circles, orange boxes and grey circles.
const (
	frontStyle    lineStyle = 0
	breakingStyle lineStyle = 1
	beatenStyle   lineStyle = 6
)

// paretoFront shows each config by two of its metrics, and sets the front apart.
func paretoFront(ctx context.Context, q *request) (*Figure, error) {
	b := q.block
	x, y, err := q.metricAxes()
	if err != nil {
		return nil, err
	}
	f := &Figure{Title: q.title("the Pareto front of " + strings.Join(b.Objectives.Optimized().Metrics(), " and "))}
	frontName := "front"
	if !b.HasFront() {
		f.Title = q.title("the best " + b.Metric)
		frontName = "best"
	}
	front, beaten, breaking := sortByStanding(b)
	for _, kind := range []struct {
		line
		configs []int
	}{
		{line: line{name: frontName, style: frontStyle}, configs: front},
		{line: line{name: "beaten", style: beatenStyle}, configs: beaten},
		{line: line{name: "breaks a limit", style: breakingStyle}, configs: breaking},
	} {
		kind.marked = true
		kind.loose = true
		kind.points, err = q.dots(ctx, lists.Spread(kind.configs, maxDots), x, y)
		if err != nil {
			return nil, err
		}
		if len(kind.points) > 0 {
			f.lines = append(f.lines, kind.line)
		}
	}
	all := slices.Concat(front, beaten, breaking)
	f.x = scoreAxis(b, x, front, all)
	f.y = scoreAxis(b, y, front, all)
	return f, nil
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

// sortByStanding returns the indexes of the configs that have their scores.
func sortByStanding(b *analysis.Block) (front, beaten, breaking []int) {
	front = b.Front()
	onFront := map[int]bool{}
	for _, i := range front {
		onFront[i] = true
	}
	for i := range b.Configs {
		switch {
		case b.BreaksLimit(i):
			breaking = append(breaking, i)
		case b.ScoresOf(i) != nil && !onFront[i]:
			beaten = append(beaten, i)
		}
	}
	return front, beaten, breaking
}

func (q *request) dots(ctx context.Context, configs []int, x, y int) ([]point, error) {
	points := make([]point, len(configs))
	ids := make([]int64, len(configs))
	byID := map[int64]*point{}
	for place, i := range configs {
		scores := q.block.ScoresOf(i)
		detail := answer.Describe(q.block, i) + ", " + answer.DescribeScores(q.block, i)
		points[place] = point{x: scores[x], y: scores[y], detail: detail}
		ids[place] = q.block.Configs[i].ID
		byID[ids[place]] = &points[place]
	}
	err := q.reader.TellingRuns(ctx, ids, func(config, run int64) { byID[config].run = run })
	return points, err
}

// scoreAxis holds the whole front, and of the other configs all but the few with a huge loss.
func scoreAxis(b *analysis.Block, place int, front, all []int) axis {
	scoresOf := func(configs []int) []float64 {
		scores := make([]float64, len(configs))
		for n, i := range configs {
			scores[n] = b.ScoresOf(i)[place]
		}
		return scores
	}
	scores := scoresOf(all)
	ceiling := max(3*quantile(scores, 0.8), slices.Max(scoresOf(front)))
	o := b.Objectives[place]
	// A logarithmic axis would hide a score of 0.
	isLinear := o.Maximizes() || slices.Min(scores) <= 0
	return valueAxis(o.Metric, scores, ceiling, isLinear)
}

package figure

import (
	"context"
	"slices"

	"github.com/sweep/sweep/space"
)

const (
	maxMarkedBudget = 12 // up to this many configs, each has a mark
	maxLinearBudget = 30 // above this many, the axis is logarithmic
)

// budget shows the best result to expect from each number of random configs.
func budget(_ context.Context, q *request) (*Figure, error) {
	f := &Figure{Title: q.title("the best result to expect from n random configs")}
	mostConfigs := 1.0
	var results, afterThree []float64
	for _, c := range q.block.Budgets(q.by) {
		l := lineOf(c)
		l.marked = len(l.points) <= maxMarkedBudget
		f.lines = append(f.lines, l)
		mostConfigs = max(mostConfigs, slices.Max(c.Steps))
		results = append(results, c.Mean...)
		afterThree = append(afterThree, c.Mean[min(2, len(c.Mean)-1)])
	}
	if mostConfigs < 2 {
		return nil, nothing("a budget needs several configs to choose from")
	}

	x := axis{label: "configs tried", whole: true}
	if mostConfigs > maxLinearBudget {
		x.scale = space.Log
	}
	f.x = x.span(1, mostConfigs, stepMargin)
	ceiling := 10 * quantile(afterThree, 0.5) // one huge loss dominates what to expect from one or two configs
	f.y = valueAxis(q.metricLabel(), results, ceiling, q.block.Maximizes())
	assignStyles(f.lines)
	return f, nil
}

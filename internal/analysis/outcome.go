package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/sweep/sweep/internal/database"
)

// An outcome is the loss that a config came to, or would have come to if it had not been pruned.
type outcome struct {
	config int
	loss   float64 // +Inf if it diverged
}

func byLoss(a, b outcome) int { return cmp.Compare(a.loss, b.loss) }

// outcomes returns those of the configs that have a value, were pruned or diverged, best first.
// When a config is pruned depends on the others that came before it, so that alone would not place it. It is taken to
// gain from then on as much as the configs that completed did.
func (b *Block) outcomes(ctx context.Context, r *database.Reader) ([]outcome, error) {
	var outcomes []outcome
	var pruned []int
	var prunedIDs []int64
	for _, i := range b.order() {
		switch config := b.Configs[i]; {
		case b.isRanked(i), config.Diverged > 0:
			outcomes = append(outcomes, outcome{config: i, loss: b.Loss(config.Value)})
		case config.Pruned > 0:
			pruned = append(pruned, i)
			prunedIDs = append(prunedIDs, config.ID)
		}
	}
	if len(pruned) == 0 {
		return outcomes, nil
	}
	reaches, err := r.Reaches(ctx, ranking(b.Problems[0], b.filter, b.Objective), prunedIDs)
	if err != nil {
		return nil, err
	}
	gainAfter, err := b.typicalGains(ctx, r)
	if err != nil {
		return nil, err
	}
	for _, i := range pruned {
		if reach, ok := reaches[b.Configs[i].ID]; ok {
			outcomes = append(outcomes, outcome{config: i, loss: b.Loss(reach.Value) - gainAfter(reach.Step)})
		}
	}
	slices.SortStableFunc(outcomes, byLoss)
	return outcomes, nil
}

// typicalGains returns a function for the median of what the leading configs gained after a step.
func (b *Block) typicalGains(ctx context.Context, r *database.Reader) (func(step float64) float64, error) {
	const leaders = 9
	var trends []*trend
	for _, i := range b.top(leaders) {
		t, err := b.trendOf(ctx, r, i)
		if err != nil {
			return nil, err
		}
		if t != nil {
			trends = append(trends, t)
		}
	}
	return func(step float64) float64 {
		if len(trends) == 0 {
			return 0
		}
		gains := make([]float64, len(trends))
		for i, t := range trends {
			at, _ := slices.BinarySearch(t.Steps, step)
			gains[i] = b.lossUntil(t, min(at, t.last)) - b.lossUntil(t, t.last)
		}
		slices.Sort(gains)
		return gains[len(gains)/2]
	}, nil
}

// lossUntil returns the loss that a curve would be ranked by if it ended at an index.
func (b *Block) lossUntil(t *trend, index int) float64 {
	if !b.AtBest {
		return t.losses[index]
	}
	mean := 0.0
	for _, values := range t.seeds {
		best := math.Inf(1)
		for _, value := range values[:index+1] {
			best = min(best, b.Loss(value))
		}
		mean += best / float64(len(t.seeds))
	}
	return mean
}

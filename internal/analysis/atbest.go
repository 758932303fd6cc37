package analysis

import (
	"context"
	"maps"

	"github.com/sweep/sweep/internal/database"
)

// mostRescored is the most runs that are scored again by their best values. Reading them all would be too slow.
const mostRescored = 3000

// atBestAdvice looks among the leading configs for one that would win if runs were scored by their best values.
func (b *Block) atBestAdvice(ctx context.Context, r *database.Reader) ([]Advice, error) {
	if b.AtBest || b.Ranked < 2 {
		return nil, nil
	}
	leaders := b.top(max(mostRescored/max(b.Seeds, 1), 2))
	values, err := b.valuesAtBest(ctx, r, append(leaders, Winner))
	if err != nil {
		return nil, err
	}
	lossOf := func(i int) float64 { return b.Loss(values[b.Configs[i].ID]) }
	other := leaders[0]
	for _, i := range leaders {
		if lossOf(i) < lossOf(other) {
			other = i
		}
	}
	// A confirmed winner need not lead the search. That has nothing to do with best values.
	if other == Winner || other == leaders[0] {
		return nil, nil
	}
	return []Advice{OtherWinnerAtBest{
		Config: b.varyingValues(other),
		Metric: b.Metric,
		Value:  values[b.Configs[other].ID],
		Winner: values[b.Configs[Winner].ID],
	}}, nil
}

// valuesAtBest returns, by id, the mean over seeds of some configs' best values.
func (b *Block) valuesAtBest(ctx context.Context, r *database.Reader, configs []int) (map[int64]float64, error) {
	atBest := b.Objective
	atBest.AtBest = true
	ids := map[*database.Problem][]int64{}
	for _, i := range configs {
		ids[b.Configs[i].Problem] = append(ids[b.Configs[i].Problem], b.Configs[i].ID)
	}
	all := map[int64]float64{}
	for problem, ofProblem := range ids {
		values, err := r.Values(ctx, ranking(problem, b.filter, atBest), ofProblem)
		if err != nil {
			return nil, err
		}
		maps.Copy(all, values)
	}
	return all, nil
}

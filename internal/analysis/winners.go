package analysis

import (
	"context"
	"fmt"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/param"
)

// A Ranked is a config with its result.
type Ranked struct {
	Params param.Values
	Metric string
	Value  float64
	Runs   []int64
	Scores map[string]float64
}

// Winners returns the n best configs, where a query selects one task and data set.
func Winners(ctx context.Context, r *database.Reader, q Query, n int) ([]Ranked, error) {
	blocks, err := Blocks(ctx, r, q)
	if err != nil {
		return nil, err
	}
	blocks, err = Answerable(PreferCurrent(blocks))
	if err != nil {
		return nil, err
	}
	blocks, err = OnePerSubject(ctx, r, blocks)
	if err != nil {
		return nil, err
	}
	b := blocks[0]
	if len(blocks) > 1 {
		return nil, fmt.Errorf("there is a winner for %s and another for %s; name one task",
			b.Subject(), blocks[1].Subject())
	}
	standings, err := b.Standings(ctx, r, max(n, 0))
	var winners []Ranked
	for _, e := range standings.Leaders {
		winner := Ranked{Params: standings.Block.Values(e.Index), Metric: b.Metric, Value: e.Value, Runs: e.Runs()}
		winner.Scores = b.ScoresByName(e.Index)
		winners = append(winners, winner)
	}
	return winners, err
}

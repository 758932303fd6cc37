package analysis

import (
	"context"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/param"
)

// unrankedAdvice counts the configs that cannot be ranked, each for its first reason.
func (b *Block) unrankedAdvice(ctx context.Context, r *database.Reader) ([]Advice, error) {
	if b.Ranked == b.Total {
		return nil, nil
	}
	advice := Unranked{Configs: b.Total - b.Ranked, Metric: b.neededMetrics()}
	var others []int64
	for i, config := range b.Configs {
		switch {
		case b.isRanked(i):
		case b.BreaksLimit(i):
			advice.Breaking++
		case config.Diverged == config.Runs:
			advice.Diverged++
		case config.Diverged > 0:
			advice.PartlyDiverged++
			if advice.PartlyDiverged == 1 {
				advice.Example = b.varyingValues(i)
			}
		case config.Pruned > 0:
			advice.Pruned++
		case config.HasFailed:
			advice.Failed++
		default:
			others = append(others, config.ID)
		}
	}
	unfinished, err := r.CountUnfinished(ctx, others)
	advice.Unfinished = unfinished
	advice.WithoutValue = len(others) - unfinished
	return []Advice{advice}, err
}

// varyingValues returns the parameters that tell the i-th config from others.
func (b *Block) varyingValues(i int) param.Values {
	values := param.Values{}
	for _, c := range b.columns() {
		if value := c.value(i); c.varies && value != nil {
			values[c.name] = value
		}
	}
	return values
}

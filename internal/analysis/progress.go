package analysis

import (
	"context"
	"math"
	"slices"

	"github.com/sweep/sweep/internal/database"
)

// A Progress is how one sweep's best result grew with what it spent.
type Progress struct {
	Sweep string
	// Records holds each config that was better than all those proposed before it.
	Records []Record
	// Tried holds every config, in the order in which they were proposed.
	Tried []Record
	// Steps and Seconds are what all its configs cost, whatever became of them.
	Steps, Seconds float64
}

// A Record is a config, with what had been spent by its end.
type Record struct {
	Index          int // in Block.Configs
	Steps, Seconds float64
}

// Progress returns one for each of the block's sweeps that has a ranked config.
func (b *Block) Progress(ctx context.Context, r *database.Reader) ([]Progress, error) {
	var sweeps []string
	problems := map[string][]int64{}
	for _, problem := range b.Problems {
		if problems[problem.Sweep] == nil {
			sweeps = append(sweeps, problem.Sweep)
		}
		problems[problem.Sweep] = append(problems[problem.Sweep], problem.ID)
	}
	indexes := make(map[int64]int, len(b.Configs))
	for i, config := range b.Configs {
		indexes[config.ID] = i
	}
	var all []Progress
	for _, sweep := range sweeps {
		costs, err := r.Costs(ctx, problems[sweep], b.Metric)
		if err != nil {
			return nil, err
		}
		all = append(all, b.progressOf(sweep, costs, indexes))
	}
	all = slices.DeleteFunc(all, func(p Progress) bool { return p.Records == nil })
	return atMost(MaxLines, all), nil
}

func (b *Block) progressOf(sweep string, costs []database.Cost, indexes map[int64]int) Progress {
	p := Progress{Sweep: sweep}
	best := math.Inf(1)
	for _, cost := range costs {
		i, inBlock := indexes[cost.Config]
		if !inBlock {
			continue
		}
		p.Steps += cost.Steps
		p.Seconds += cost.Seconds
		tried := Record{Index: i, Steps: p.Steps, Seconds: p.Seconds}
		p.Tried = append(p.Tried, tried)
		if loss := b.Loss(b.Configs[i].Value); loss < best {
			best = loss
			p.Records = append(p.Records, tried)
		}
	}
	return p
}

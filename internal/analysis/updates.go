package analysis

import (
	"github.com/sweep/sweep/internal/tasks"
	"github.com/sweep/sweep/param"
)

// CountsUpdates reports whether the block's runs last a number of updates. Their epochs then differ in cost.
func (b *Block) CountsUpdates() bool { return b.builtIn && b.column(tasks.Updates.Name) != nil }

// updatesUntil returns the updates that the i-th config has made by the end of an epoch, or 0 if it counts epochs.
func (b *Block) updatesUntil(i int, epoch float64) float64 {
	if !b.CountsUpdates() {
		return 0
	}
	config := b.Configs[i]
	if config.Problem.Baseline == nil { // a surface makes one in each
		return epoch
	}
	return float64(tasks.UpdatesUntil(param.FromJSON(config.Params), int(epoch), config.Problem.Baseline.TrainingRows))
}

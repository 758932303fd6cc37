package train

import (
	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/param"
)

// UpdatesPerEpoch returns the length of one run's whole epochs. Where rows are grouped, it depends on the seed.
func (r *Runner) UpdatesPerEpoch(problem *engine.Problem, config param.Values, seed int64) int {
	return newPack(r.loaded[problem], &r.splits, seed, []param.Values{config}).model.StepsPerEpoch()
}

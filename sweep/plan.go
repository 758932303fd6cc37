package sweep

import (
	"context"
	"errors"
	"slices"

	"github.com/sweep/sweep/param"
)

// plan brings the record of one problem in line with the file, and counts its runs.
// It returns the configs that the file describes, each with just the runs of the file's seeds.
func (s *Sweep) plan(ctx context.Context, ledger Ledger, problem *Problem, retryFailed bool, count *Progress) ([]*Config, error) {
	stored, err := ledger.Configs(problem)
	if err != nil {
		return nil, err
	}
	configs, others := s.described(ctx, problem, stored)
	var drop, reset []*Run
	for _, config := range others {
		drop = append(drop, config.Runs...)
	}
	for _, config := range configs {
		drop = append(drop, config.keepSeeds(problem.Seeds)...)
		reset = append(reset, config.reopen(s.Spec.Prune.String(), retryFailed)...)
		for _, run := range config.Runs {
			count.count(run.Status)
		}
	}
	total := len(configs)
	if s.Learns() {
		total = max(total, int(s.Spec.configCount(problem)))
	}
	count.Total += total * len(problem.Seeds)

	for part := range slices.Chunk(configs, window) {
		if err := errors.Join(ctx.Err(), ledger.Add(problem, part)); err != nil {
			return nil, err
		}
	}
	if err := errors.Join(ctx.Err(), ledger.Reset(reset)); err != nil {
		return nil, err
	}
	return configs, ledger.Drop(slices.DeleteFunc(drop, func(run *Run) bool { return run.Status != Pending }))
}

// described returns the file's configs, stored or new, and the stored ones that it does not describe.
// A search that learns describes whatever it has tried within the space.
func (s *Sweep) described(ctx context.Context, problem *Problem, stored []*Config) (configs, others []*Config) {
	if s.Learns() {
		for _, config := range stored {
			if problem.Space.branchOf(param.FromJSON(config.Params)) != nil && (len(configs) < s.Spec.Trials || finished(config)) {
				configs = append(configs, config)
			} else {
				others = append(others, config)
			}
		}
		return configs, others
	}
	unmatched := make(map[string]*Config, len(stored))
	for _, config := range stored {
		unmatched[config.Params] = config
	}
	for config := range s.takeConfigs(problem) {
		if known := unmatched[config.Params]; known != nil {
			config = known
			delete(unmatched, config.Params)
		}
		if configs = append(configs, config); ctx.Err() != nil {
			break
		}
	}
	return configs, slices.DeleteFunc(stored, func(config *Config) bool { return unmatched[config.Params] == nil })
}

// keepSeeds gives the config one run for each seed, and returns its runs of other seeds. Both are sorted by seed.
func (c *Config) keepSeeds(seeds []int64) (others []*Run) {
	stored := c.Runs
	c.Runs = make([]*Run, len(seeds))
	for i, seed := range seeds {
		for len(stored) > 0 && stored[0].Seed < seed {
			others, stored = append(others, stored[0]), stored[1:]
		}
		if len(stored) > 0 && stored[0].Seed == seed {
			c.Runs[i], stored = stored[0], stored[1:]
		} else {
			c.Runs[i] = &Run{Seed: seed, Status: Pending}
		}
	}
	return append(others, stored...)
}

// reopen makes finished runs pending again where they must be, and returns them.
func (c *Config) reopen(rule string, retryFailed bool) (reopened []*Run) {
	again := func(applies func(*Run) bool) {
		for _, run := range c.Runs {
			if applies(run) {
				run.Status, reopened = Pending, append(reopened, run)
			}
		}
	}
	again(func(run *Run) bool {
		return run.Status == Failed && retryFailed || run.Status == Pruned && run.PrunedBy != rule
	})
	if c.has(Pending) { // a config's seeds share one fate, so they are judged together
		again(func(run *Run) bool { return run.Status == Pruned })
	}
	return reopened
}

package engine

import (
	"slices"

	"github.com/sweep/sweep/internal/record"
)

// This file decides what becomes of runs whose seeds the file no longer names. Configs rank together only if they have
// the same seeds, so such runs count only as long as every config has them. Otherwise they are surplus.

// droppedRuns holds one config's runs of such seeds that have ended, by seed.
type droppedRuns []*record.Run

func isDropped(run *record.Run, seeds []int64) bool {
	_, isNamed := slices.BinarySearch(seeds, run.Seed)
	return !isNamed && run.Status != record.Pending
}

func droppedOf(runs []*record.Run, seeds []int64) droppedRuns {
	var dropped droppedRuns
	for _, run := range runs {
		if isDropped(run, seeds) {
			dropped = append(dropped, run)
		}
	}
	return dropped
}

// canCountWith reports whether the runs are results, for the same seeds as the others.
func (d droppedRuns) canCountWith(others droppedRuns) bool {
	return slices.EqualFunc(d, others, func(run, other *record.Run) bool {
		return run.Seed == other.Seed && (run.Status == record.Completed || run.Status == record.Diverged)
	})
}

// markSurplus sets IsSurplus on the stored runs of the plan's configs and of others. It returns those that it changed.
func (p *plan) markSurplus(others []*record.Config) (changed []*record.Run) {
	keepsAll := p.keepsDroppedSeeds(others)
	mark := func(config *record.Config, isDescribed bool) {
		for _, run := range config.Runs {
			isSurplus := isDescribed && !keepsAll && isDropped(run, p.problem.Seeds)
			if run.IsSurplus != isSurplus {
				run.IsSurplus = isSurplus
				changed = append(changed, run)
			}
		}
	}
	for _, config := range p.configs {
		mark(config, true)
	}
	for _, config := range others {
		mark(config, false)
	}
	return changed
}

func (p *plan) keepsDroppedSeeds(others []*record.Config) bool {
	if p.isOpen() || len(p.configs) == 0 { // configs to come will lack them
		return false
	}
	first := droppedOf(p.configs[0].Runs, p.problem.Seeds)
	differs := func(config *record.Config) bool {
		return !droppedOf(config.Runs, p.problem.Seeds).canCountWith(first)
	}
	staysAndDiffers := func(config *record.Config) bool {
		hasEnded := func(run *record.Run) bool { return !isPending(run) }
		return slices.ContainsFunc(config.Runs, hasEnded) && differs(config)
	}
	return !slices.ContainsFunc(p.configs, differs) && !slices.ContainsFunc(others, staysAndDiffers)
}

package database

import (
	"slices"

	"github.com/sweep/sweep/internal/record"
)

// This file decides what in a source is already here. Sweeps and tracked runs are known by their uid. Within a sweep,
// a run is the same run if its problem, parameters and seed are, as it is for `sweep start`.

// findTwins sets the twin of everything in theirs that ours has too.
func findTwins(theirs, ours *inventory) {
	sweeps := map[string]*listedSweep{}
	for _, s := range ours.sweeps {
		sweeps[identity(s.uid, s.createdAt)] = s
	}
	for _, s := range theirs.sweeps {
		s.twin = sweeps[identity(s.uid, s.createdAt)]
		if s.twin == nil {
			continue
		}
		for _, p := range s.problems {
			p.twin = twinProblem(p, s.twin.problems)
			if p.twin != nil && !s.tracked {
				matchConfigs(p)
			}
		}
	}
	matchTrackedRuns(theirs.runs, ours.runs)
}

func matchTrackedRuns(theirs, ours []*listedRun) {
	known := map[string]*listedRun{}
	for _, run := range ours {
		if run.sweep().tracked {
			known[identity(run.uid, run.startedAt)] = run
		}
	}
	for _, run := range theirs {
		if run.sweep().tracked {
			run.twin = known[identity(run.uid, run.startedAt)]
		}
	}
}

// twinProblem knows a program's version by a run that both have, since each database numbers versions by itself.
func twinProblem(p *listedProblem, candidates []*listedProblem) *listedProblem {
	for _, other := range candidates {
		sameCommand := p.command == other.command || p.command == noCommand || other.command == noCommand
		switch {
		case p.sweep.tracked:
			return other
		case p.command == "" && other.command == "" && p.task == other.task && p.fingerprint == other.fingerprint:
			return other
		case p.command != "" && sameCommand && shareARun(p, other):
			return other
		}
	}
	return nil
}

// A runKey is equal for the copies of one run.
type runKey struct {
	uid, params string
	seed        int64
}

func (r *listedRun) key() runKey {
	return runKey{uid: originalUID(r.uid), params: r.config.params, seed: r.seed}
}

// configsByRun indexes a problem's configs by the keys of their runs.
func configsByRun(p *listedProblem) map[runKey]*listedConfig {
	index := map[runKey]*listedConfig{}
	for _, config := range p.configs {
		for _, run := range config.runs {
			index[run.key()] = config
		}
	}
	return index
}

// withSameRun returns the indexed config that has one of this config's runs, or nil.
func (c *listedConfig) withSameRun(index map[runKey]*listedConfig) *listedConfig {
	for _, run := range c.runs {
		if other := index[run.key()]; other != nil {
			return other
		}
	}
	return nil
}

func shareARun(p, other *listedProblem) bool {
	index := configsByRun(other)
	return slices.ContainsFunc(p.configs, func(c *listedConfig) bool { return c.withSameRun(index) != nil })
}

// matchConfigs goes by runs first, because another program's study may have tried the same parameters twice.
func matchConfigs(p *listedProblem) {
	index := configsByRun(p.twin)
	matched := map[*listedConfig]bool{}
	for _, config := range p.configs {
		config.twin = config.withSameRun(index)
		matched[config.twin] = true
	}
	byParams := map[string]*listedConfig{}
	for _, other := range p.twin.configs {
		if !matched[other] {
			byParams[other.params] = other
		}
	}
	for _, config := range p.configs {
		if config.twin == nil {
			config.twin = byParams[config.params]
			delete(byParams, config.params)
		}
		if config.twin != nil {
			matchSeeds(config)
		}
	}
}

func matchSeeds(config *listedConfig) {
	bySeed := map[int64]*listedRun{}
	for _, other := range config.twin.runs {
		bySeed[other.seed] = other
	}
	for _, run := range config.runs {
		run.twin = bySeed[run.seed]
	}
}

// isWanted reports whether a run of the source is new, or has got further than its twin. A result is never replaced
// by that of another start.
func (r *listedRun) isWanted() bool {
	switch {
	case r.twin == nil:
		return true
	case !r.hasEnded() || r.twin.status == record.Running:
		return false
	case !r.twin.hasEnded():
		return true
	case r.startedAt == r.twin.startedAt:
		return r.endedAt > r.twin.endedAt
	}
	return r.hasResult() && !r.twin.hasResult()
}

func (r *listedRun) hasResult() bool {
	return r.status == record.Completed || r.status == record.Diverged
}

// isRival reports whether the run and its twin each got a result of their own.
func (r *listedRun) isRival() bool {
	return r.twin != nil && r.hasResult() && r.twin.hasResult() && r.startedAt != r.twin.startedAt
}

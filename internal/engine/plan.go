package engine

import (
	"context"
	"slices"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/scheduler"
	"github.com/sweep/sweep/search"
)

// A plan is what the file asks of one problem.
type plan struct {
	problem   *Problem
	proposer  *proposer
	scheduler scheduler.Scheduler
	// configs holds those that the file describes, each with just the runs of the file's seeds.
	// An open plan describes whatever it has tried within the space, and adds more later.
	configs []*record.Config
	// undescribed holds the runs that have ended and that the file no longer describes.
	undescribed []*record.Run
	expected    int // how many configs progress counts on

	meter  *meter        // nil unless the sweep is stepwise
	pruner search.Pruner // nil without prune = true
}

// isOpen reports whether configs are added as the sweep goes.
func (p *plan) isOpen() bool { return p.meter != nil || p.proposer.learner() != nil }

// planAll brings the database in line with the file.
func (s *Sweep) planAll(ctx context.Context, claim *database.Claim, retryFailed bool) ([]*plan, error) {
	var plans []*plan
	var ids []int64
	for _, problem := range s.Problems {
		id, reported, err := claim.Problem(database.ProblemKey{
			Task: problem.Task, Data: problem.Data, Fingerprint: problem.Fingerprint, NewVersion: problem.NewVersion,
		})
		if err != nil {
			return nil, err
		}
		problem.ID = id
		if err := storeFacts(claim, problem); err != nil {
			return nil, err
		}
		p := &plan{
			problem:   problem,
			proposer:  s.newProposer(problem),
			scheduler: s.newScheduler(s.Spec.Prune, problem, reported),
		}
		if s.isStepwise() {
			p.meter = newMeter(s.Spec.Budget, len(s.Problems))
		}
		if s.Spec.AutoPrune {
			p.usePruner(s.schedulerProblem(problem, reported))
		}
		if err := p.store(ctx, claim, retryFailed); err != nil {
			return nil, err
		}
		if err := p.recallSpending(claim); err != nil {
			return nil, err
		}
		if err := claim.Doubt(id); err != nil {
			return nil, err
		}
		plans = append(plans, p)
		ids = append(ids, id)
	}
	if err := claim.DoubtUnits(); err != nil {
		return nil, err
	}
	return plans, claim.DropPendingExcept(ids)
}

// storeFacts stores what the runner knows of a problem.
func storeFacts(claim *database.Claim, problem *Problem) error {
	if len(problem.Imprints) > 0 {
		if err := claim.SetImprints(problem.ID, problem.Imprints); err != nil {
			return err
		}
	}
	if problem.Baseline == nil {
		return nil
	}
	return claim.SetBaseline(problem.ID, problem.Baseline())
}

// store adds the runs that are new, makes pending those that must run again, and drops those that are not wanted.
func (p *plan) store(ctx context.Context, claim *database.Claim, retryFailed bool) error {
	if err := claim.ReclaimSeeds(p.problem.ID, p.problem.Seeds); err != nil {
		return err
	}
	stored, err := claim.SearchConfigs(p.problem.ID)
	if err != nil {
		return err
	}
	others, err := p.describe(ctx, stored)
	if err != nil {
		return err
	}
	marked := p.markSurplus(others)
	var unwanted, again []*record.Run
	for _, config := range others {
		unwanted = append(unwanted, config.Runs...)
	}
	rule := p.scheduler.Rule()
	for _, config := range p.configs {
		unwanted = append(unwanted, keepSeeds(config, p.problem.Seeds)...)
		again = append(again, reopen(config, rule, retryFailed)...)
	}
	for part := range slices.Chunk(p.configs, runsAtOnce) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := claim.Add(p.problem.ID, part); err != nil {
			return err
		}
	}
	if err := claim.SetSurplus(marked); err != nil {
		return err
	}
	if err := claim.Reset(again); err != nil {
		return err
	}
	var pending []*record.Run
	for _, run := range unwanted {
		if run.Status == record.Pending {
			pending = append(pending, run)
		} else {
			p.undescribed = append(p.undescribed, run)
		}
	}
	return claim.Drop(pending)
}

// describe fills in the plan's configs, stored or new, and returns the stored ones that the file does not describe.
func (p *plan) describe(ctx context.Context, stored []*record.Config) (others []*record.Config, err error) {
	if p.isOpen() {
		return p.describeTried(stored), nil
	}
	unmatched := make(map[string]*record.Config, len(stored))
	for _, config := range stored {
		unmatched[config.Params] = config
	}
	for config, err := range p.proposer.all {
		if err != nil {
			return nil, err
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if known := unmatched[config.Params]; known != nil {
			config = known
			delete(unmatched, config.Params)
		}
		p.configs = append(p.configs, config)
	}
	p.proposer.seen = nil // it is large, and nothing more is proposed
	isDescribed := func(config *record.Config) bool { return unmatched[config.Params] == nil }
	return slices.DeleteFunc(stored, isDescribed), nil
}

// describeTried takes the listed configs, and then what the search has tried within the space.
func (p *plan) describeTried(stored []*record.Config) (others []*record.Config) {
	listedAt := map[string]int{}
	for place := range p.problem.Listed {
		config := p.proposer.nextListed()
		listedAt[config.Params] = place
		p.configs = append(p.configs, config)
	}
	isInSpace := p.proposer.spaceTest()
	for _, config := range stored {
		if place, isListed := listedAt[config.Params]; isListed {
			p.configs[place] = config
			continue
		}
		if isInSpace(config) && (len(p.configs) < p.problem.MaxConfigs || slices.ContainsFunc(config.Runs, hasBegun)) {
			p.configs = append(p.configs, config)
			p.proposer.seen[config.Params] = true
		} else {
			others = append(others, config)
		}
	}
	return others
}

func hasBegun(run *record.Run) bool { return run.HasStarted || run.Status != record.Pending }

// keepSeeds gives the config one run for each seed, and returns its runs of other seeds. Both are sorted by seed.
func keepSeeds(config *record.Config, seeds []int64) (others []*record.Run) {
	stored := config.Runs
	config.Runs = make([]*record.Run, len(seeds))
	for i, seed := range seeds {
		for len(stored) > 0 && stored[0].Seed < seed {
			others = append(others, stored[0])
			stored = stored[1:]
		}
		if len(stored) > 0 && stored[0].Seed == seed {
			config.Runs[i] = stored[0]
			stored = stored[1:]
		} else {
			config.Runs[i] = &record.Run{Seed: seed, Status: record.Pending}
		}
	}
	return append(others, stored...)
}

// reopen makes runs that have ended pending again where they must be, and returns them.
func reopen(config *record.Config, rule string, retryFailed bool) []*record.Run {
	var reopened []*record.Run
	for _, run := range config.Runs {
		isOutdated := run.Status == record.Pruned && run.PrunedBy != rule
		if isOutdated || run.Status == record.Failed && retryFailed {
			run.Status = record.Pending
			reopened = append(reopened, run)
		}
	}
	if config.Finished() {
		return reopened
	}
	for _, run := range config.Runs {
		if run.Status == record.Pruned { // a config's seeds share one fate, so they are judged together
			run.Status = record.Pending
			reopened = append(reopened, run)
		}
	}
	return reopened
}

func countRuns(plans []*plan) Progress {
	var count Progress
	for _, p := range plans {
		p.expected = len(p.configs)
		if p.isOpen() {
			p.expected = p.estimateConfigs()
		}
		count.Total += p.expected * len(p.problem.Seeds)
		for _, config := range p.configs {
			for _, run := range config.Runs {
				count.add(run.Status)
			}
		}
	}
	count.Earlier = count.Done()
	return count
}

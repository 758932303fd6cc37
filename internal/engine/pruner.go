package engine

import (
	"errors"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/scheduler"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/search"
)

// checkPruner reports a problem that prune = true cannot serve.
func (s *Sweep) checkPruner() error {
	problem := s.Problems[0]
	if s.Spec.AutoPrune && problem.Remote && problem.StateBytes != nil {
		return s.Spec.Blame(errors.New("prune = true cannot stop built-in runs on a cluster; "+
			"use a [prune] table, or run the sweep here"), "prune")
	}
	return nil
}

// newSearch starts the sweep's method, in the form that prune = true needs if that is set.
func (s *Sweep) newSearch(problem *Problem) search.Search {
	seed := s.Spec.SearchSeed
	switch {
	case s.Spec.AutoPrune && s.method.Name == "bayes":
		return search.NewCurveBayes(problem.Space, seed)
	case s.Spec.AutoPrune && s.method.Name == sweepfile.Grid:
		return search.NewCurveGrid(problem.Space, seed)
	}
	return s.method.New(problem.Space, seed)
}

// usePruner leaves pruning to the search, or to the built-in pruner if the search cannot prune.
func (p *plan) usePruner(runs scheduler.Problem) {
	p.pruner, _ = p.proposer.search.(search.Pruner)
	if p.pruner == nil {
		p.pruner = search.NewPruner(p.problem.Space)
	}
	isListed := map[string]bool{}
	for _, listed := range p.problem.Listed {
		isListed[listed.Fixed.JSON()] = true
	}
	p.scheduler = scheduler.NewForecasting(func(config *record.Config, curve scheduler.Curve) bool {
		if isListed[config.Params] || p.needsResult(curve.Steps[len(curve.Steps)-1]) {
			return true
		}
		return p.pruner.GoesOn(param.FromJSON(config.Params), search.Curve(curve))
	}, runs)
}

// needsResult reports whether a run that is at some step must go on, so that the sweep is sure to finish one.
// Until a config has completed, stopped ones may take only a part of the trials and of the budget.
func (p *plan) needsResult(step int) bool {
	const (
		shareOfTrials = 0.5
		shareOfBudget = 0.3
	)
	if p.meter.hasResult.Load() {
		return false
	}
	budget := p.meter.budget
	configs := float64(p.meter.configs.Load())
	steps := configs * float64(step*len(p.problem.Seeds))
	return configs > shareOfTrials*float64(p.problem.MaxConfigs) ||
		budget.Steps > 0 && steps > shareOfBudget*float64(budget.Steps) ||
		budget.Time > 0 && p.meter.timeSpent().Seconds() > shareOfBudget*budget.Time.Seconds()
}

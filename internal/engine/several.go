package engine

import (
	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/search"
)

// checkLearner refuses a search that could be told only the first of several metrics, and nothing of limits.
func (s *Sweep) checkLearner() error {
	refusal := s.Spec.Objectives.CheckSingle("the search method " + s.Spec.Method)
	if refusal == nil {
		return nil
	}
	learner := s.newProposer(s.Problems[0]).learner()
	if _, ok := learner.(search.MultiLearner); ok || learner == nil {
		return nil
	}
	return s.Spec.Blame(refusal, "method")
}

// tellAll is tell for a sweep with several metrics or with limits.
func (d *driver) tellAll(learner search.MultiLearner, config *record.Config) error {
	var resolved objective.List
	means := make([]float64, len(d.pool.objectives))
	for _, run := range config.Runs {
		list, scores, err := d.pool.claim.Scores(d.problem.ID, run)
		if err != nil {
			return err
		}
		resolved = list
		for i, score := range scores {
			means[i] += score / float64(len(config.Runs))
		}
	}
	losses, excesses := resolved.Weigh(means)
	learner.TellAll(param.FromJSON(config.Params), losses, excesses)
	return nil
}

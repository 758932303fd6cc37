package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/tasks"
)

// whatChanged says how a problem's data differs from that of an earlier one.
func whatChanged(now *engine.Problem, earlier *database.Problem) string {
	difference := tasks.Compare(now.Fingerprint, earlier.Fingerprint)
	switch {
	case !difference.InValues:
		steps := strings.Join(difference.InPreparation, ", and in ")
		return fmt.Sprintf("%s is now prepared differently, in %s", now.Data, steps)
	case earlier.Baseline == nil: // it is from format 1, whose rules may have read other values from the same file
		return fmt.Sprintf("%s is now prepared differently, or else its values have changed", now.Data)
	default:
		return fmt.Sprintf("the values read from %s, or the shares held out, have changed", now.Data)
	}
}

// explainNewProblems says why a task that the sweep has run on data of this name runs again.
func (s *starter) explainNewProblems(db *database.DB) error {
	if s.trainer == nil || db.IsNew() {
		return nil
	}
	return reading(func(c *cli.Context, r *database.Reader) error {
		stored, err := r.Problems(c.Context, database.Filter{})
		for _, problem := range s.sweep.Problems {
			if earlier := replacedProblem(problem, s.sweep.Spec.Name, stored); earlier != nil {
				advise(fmt.Sprintf("%s runs again, since %s. The earlier runs stay, and rank apart as %s.",
					problem.Task, whatChanged(problem, earlier), earlier.Data))
			}
		}
		return err
	})(s.c)
}

// replacedProblem returns the sweep's latest problem with the same task and name of data, if none is the same in all.
func replacedProblem(problem *engine.Problem, sweep string, stored []*database.Problem) *database.Problem {
	var latest *database.Problem
	for _, other := range slices.Backward(stored) {
		if other.Sweep != sweep || other.Task != problem.Task {
			continue
		}
		if other.Fingerprint == problem.Fingerprint {
			return nil
		}
		hasName := other.Data == problem.Data || strings.HasPrefix(other.Data, problem.Data+"#")
		if latest == nil && hasName {
			latest = other
		}
	}
	return latest
}

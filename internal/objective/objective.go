// Package objective decides what a sweep optimizes, and what a run's points make of its status and score.
package objective

import (
	"cmp"
	"fmt"
	"math"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/scalar"
)

// A Goal says which way a metric is better.
type Goal string

// The goals.
const (
	Minimize Goal = "minimize"
	Maximize Goal = "maximize"
)

// An Objective is one thing to optimize. As the user asks for it, the metric and goal may be empty, and the metric
// may be short for a longer name. Resolve fills them in.
type Objective struct {
	Metric string `json:"metric,omitempty"`
	Goal   Goal   `json:"goal,omitempty"`
	// AtBest scores a run by its best value, and not by its last.
	AtBest bool `json:"at_best,omitempty"`
	// Limit is set for an entry of `require`.
	Limit Limit `json:"limit,omitzero"`
}

// A List holds a sweep's objectives, and after them its limits. The score that is stored is that of the first.
type List []Objective

// Default is the list of a user who asks for nothing.
func Default() List { return List{{}} }

// New returns the objective that a user asks for. Either part may be empty, if the other is enough.
func New(metric string, goal Goal) (Objective, error) {
	if metric != "" && goal == "" {
		goal = GoalOf(metric)
		if goal == "" {
			return Objective{}, fmt.Errorf("the metric %q needs a goal: minimize or maximize", metric)
		}
	}
	return Objective{Metric: metric, Goal: goal}, nil
}

// Resolve returns the objective with the name of the series that it stands for, and with a goal.
// If no series fits yet, the metric stays as it was asked for, or is val_loss.
func (o Objective) Resolve(reported []string) Objective {
	o.Metric = cmp.Or(Choose(o.Metric, reported).Name, o.Metric, "val_loss")
	o.Goal = cmp.Or(o.Goal, GoalOf(o.Metric), Minimize)
	return o
}

// Resolve resolves each objective.
func (l List) Resolve(reported []string) List {
	resolved := make(List, len(l))
	for i, o := range l {
		resolved[i] = o.Resolve(reported)
	}
	return resolved
}

// Maximizes reports whether more is better.
func (o Objective) Maximizes() bool { return o.Goal == Maximize }

// Score returns what a series gives its run under a resolved objective. It is NaN if that is not finite.
func (o Objective) Score(stats record.Stats) float64 {
	score := stats.Last.Value
	if o.AtBest {
		score = o.Best(stats).Value
	}
	if !scalar.Finite(score) {
		return math.NaN()
	}
	return score
}

// Best returns the best point of a series.
func (o Objective) Best(stats record.Stats) record.Point {
	if o.Goal == Maximize {
		return stats.Max
	}
	return stats.Min
}

// Loss turns a score into a number of which less is better. No score, which is NaN, is worst.
func (o Objective) Loss(score float64) float64 {
	switch {
	case math.IsNaN(score):
		return math.Inf(1)
	case o.Goal == Maximize:
		return -score
	}
	return score
}

// String describes a resolved objective, as in "lowest final val_loss". Pruned runs are stored with this text.
func (o Objective) String() string {
	direction := "lowest"
	if o.Goal == Maximize {
		direction = "highest"
	}
	moment := "final"
	if o.AtBest {
		moment = "ever"
	}
	return direction + " " + moment + " " + o.Metric
}

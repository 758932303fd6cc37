package analysis

import (
	"cmp"
	"math"
	"slices"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/support/input"
)

// A Query selects runs and says how to score them. What it leaves empty is each sweep's own.
type Query struct {
	database.Filter
	Metric string
	Goal   objective.Goal
	At     At
}

// At says which of a run's values is its score.
type At string

// The values that can be a run's score.
const (
	Final At = "final"
	Best  At = "best"
)

// objectivesFor lays the query over a problem's own objectives. The limits hold whatever it ranks by.
func (q Query) objectivesFor(problem *database.Problem) (objective.List, error) {
	own := problem.Objectives.Optimized()
	switch {
	case q.Metric != "":
		metrics := own.Metrics()
		chosen := objective.Choose(q.Metric, problem.Reported).Name
		place := max(slices.Index(metrics, q.Metric), slices.Index(metrics, chosen), 0)
		own = own[place : place+1]
	case q.Goal != "" && len(own) > 1:
		return nil, input.Errorf("the sweep %s has several metrics, so a goal needs --metric", problem.Sweep)
	}
	var list objective.List
	for _, o := range own {
		o, err := q.layOver(o, problem)
		if err != nil {
			return nil, err
		}
		list = append(list, o)
	}
	return append(list, problem.Objectives.Limits()...), nil
}

func (q Query) layOver(o objective.Objective, problem *database.Problem) (objective.Objective, error) {
	if q.Goal != "" && q.Goal != objective.Minimize && q.Goal != objective.Maximize {
		return o, input.Errorf("the goal is minimize or maximize, not %q", q.Goal)
	}
	if q.Metric != "" && objective.Choose(q.Metric, problem.Reported).Name != o.Metric && q.Metric != o.Metric {
		other, err := objective.New(q.Metric, q.Goal)
		if err != nil {
			return o, input.Error{Err: err}
		}
		other.AtBest = o.AtBest
		o = other.Resolve(problem.Reported)
	}
	o.Goal = cmp.Or(q.Goal, o.Goal)
	if q.At != "" {
		o.AtBest = q.At == Best
	}
	return o, nil
}

// Maximizes reports whether more of a metric is better: as the first problem that ranks by it says, or else its name.
func Maximizes(metric string, problems ...*database.Problem) bool {
	for _, problem := range problems {
		optimized := problem.Objectives.Optimized()
		if place := slices.Index(optimized.Metrics(), metric); place >= 0 {
			return optimized[place].Maximizes()
		}
	}
	return objective.GoalOf(metric) == objective.Maximize
}

// ranking asks the database to score the configs of a problem that pass a filter.
func ranking(problem *database.Problem, filter database.Filter, o objective.Objective) database.Ranking {
	return database.Ranking{Problem: problem, Optimizer: filter.Optimizer, Where: filter.Where, Objective: o}
}

// leastRoom keeps the noise in an accuracy of nearly 1 from counting as a large change.
const leastRoom = 0.05

// room is what is left to gain: a loss itself, or what an accuracy lacks of 1. Changes are measured against it.
func (b *Block) room(value float64) float64 {
	if b.Maximizes() && value > 0 && value <= 1 {
		return max(1-value, leastRoom)
	}
	return math.Abs(value)
}

package analysis

import (
	"math"
	"strings"

	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

// A Query selects runs and says how to score them. What it leaves empty is each sweep's own.
type Query struct {
	store.Filter
	Metric string
	Goal   string
	At     At
}

// At says which of a run's values is its score.
type At string

// The values that can be a run's score.
const (
	Final At = "final"
	Best  At = "best"
)

// A Scoring is the objective in force: a metric, the way in which it is better, and which of its values counts.
type Scoring struct {
	Metric   string
	Maximize bool
	AtBest   bool
}

// ScoringOf returns a problem's own scoring.
func ScoringOf(problem *store.Problem) Scoring {
	return Scoring{Metric: problem.Metric, Maximize: problem.Maximize}
}

// scoring lays the query over a problem's own scoring.
func (q Query) scoring(problem *store.Problem) (Scoring, error) {
	s := ScoringOf(problem)
	if q.At != "" {
		s.AtBest = q.At == Best
	}
	otherMetric := q.Metric != "" && q.Metric != s.Metric
	if otherMetric {
		s.Metric = q.Metric
	}
	if otherMetric || q.Goal != "" {
		maximize, err := sweep.Maximizes(s.Metric, q.Goal)
		if err != nil {
			return s, sweep.InputError{Err: err}
		}
		s.Maximize = maximize
	}
	return s, nil
}

// Maximizes reports whether more of a metric is better: as the first problem that ranks by it says, or else its name.
func Maximizes(metric string, problems ...*store.Problem) bool {
	for _, problem := range problems {
		if own := ScoringOf(problem); own.Metric == metric {
			return own.Maximize
		}
	}
	s, _ := Query{Metric: metric}.scoring(&store.Problem{}) // a name that does not say counts as a loss
	return s.Maximize
}

// ranking asks the store to score the configs of a problem that pass a filter.
func (s Scoring) ranking(problem *store.Problem, filter store.Filter) store.Ranking {
	return store.Ranking{
		Problem:   problem,
		Optimizer: filter.Optimizer,
		Where:     strings.TrimSpace(filter.Where),
		Metric:    s.Metric,
		Maximize:  s.Maximize,
		AtBest:    s.AtBest,
	}
}

// loss turns a value into one where lower is better, and no value is worst.
func (s Scoring) loss(value float64) float64 {
	switch {
	case math.IsNaN(value):
		return math.Inf(1)
	case s.Maximize:
		return -value
	}
	return value
}

// leastRoom keeps the noise in an accuracy of nearly 1 from counting as a large change.
const leastRoom = 0.05

// room is what is left to gain: a loss itself, or what an accuracy lacks of 1. Changes are measured against it.
func (s Scoring) room(value float64) float64 {
	if s.Maximize && value > 0 && value <= 1 {
		return max(1-value, leastRoom)
	}
	return math.Abs(value)
}

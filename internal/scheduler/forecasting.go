package scheduler

import (
	"math"

	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
)

// A Curve holds a config's loss after some numbers of reports. If it has Ended, the last one is its result.
type Curve struct {
	Steps  []int
	Losses []float64
	Ended  bool
}

// GoesOn says whether a config's training should go on, given its curve so far.
type GoesOn func(config *record.Config, curve Curve) bool

// NewForecasting returns the scheduler for prune = true, which leaves every verdict to the search.
func NewForecasting(goesOn GoesOn, problem Problem) Scheduler {
	rule := forecasting{goesOn: goesOn}
	if problem.StateBytes != nil {
		return newSynchronous(rule, problem)
	}
	return newAsynchronous(rule, problem)
}

// forecasting is the rule that judges each config on its own, by a forecast of its result.
type forecasting struct{ goesOn GoesOn }

// rung counts 1, 2, 3, 4, 6, 8, 12, 16 and so on.
func (forecasting) rung(n int) int {
	switch {
	case n == 0:
		return 1
	case n%2 == 1:
		return 2 << (n / 2)
	}
	return 3 << (n/2 - 1)
}

func (forecasting) fewestRivals() int { return 1 }

func (forecasting) describe(o objective.Objective) string {
	return "the forecast result, by " + o.String()
}

func (f forecasting) curveOf(losses []float64) Curve {
	curve := Curve{Losses: losses}
	for rung := range losses {
		curve.Steps = append(curve.Steps, f.rung(rung))
	}
	return curve
}

func (f forecasting) divide(ranked []*record.Config, round int) (losers, survivors []*record.Config) {
	for _, config := range ranked {
		losses := make([]float64, round+1)
		for rung := range losses {
			losses[rung], _ = meanLoss(config, rung)
		}
		if !math.IsInf(losses[round], 1) && f.goesOn(config, f.curveOf(losses)) {
			survivors = append(survivors, config)
		} else {
			losers = append(losers, config)
		}
	}
	return losers, survivors
}

func (f forecasting) newJudge() judge {
	return &forecastJudge{rule: f, entries: map[*record.Config]*entry{}}
}

type forecastJudge struct {
	rule    forecasting
	entries map[*record.Config]*entry
}

func (j *forecastJudge) enter(config *record.Config, rung int, loss float64) bool {
	e := entryOf(j.entries, config)
	if rung != len(e.losses) || e.completed {
		return true
	}
	e.losses = append(e.losses, loss)
	return j.rule.goesOn(config, j.rule.curveOf(e.losses))
}

func (j *forecastJudge) end(config *record.Config, status record.Status, _ int) {
	if status == record.Completed {
		entryOf(j.entries, config).completed = true
	}
}

// CurveOf returns the curve of a finished config, given the metric of each of its runs. A loss is the mean over the
// runs that got so far. The curve has no steps if the config was pruned before it reported any.
func CurveOf(config *record.Config, o objective.Objective, metric []record.Series) Curve {
	var rule forecasting
	var sums, counts []float64
	var result float64
	length := 0
	for _, series := range metric {
		c := curveFrom(rule, series)
		for rung, loss := range c.losses(o) {
			if rung == len(sums) {
				sums = append(sums, 0)
				counts = append(counts, 0)
			}
			sums[rung] += loss
			counts[rung]++
		}
		result += o.Loss(o.Score(c.Stats())) / float64(len(metric))
		length = max(length, c.Points())
	}
	for rung := range sums {
		sums[rung] /= counts[rung]
	}
	curve := rule.curveOf(sums)
	switch {
	case config.Has(record.Diverged) || config.Has(record.Failed):
		result = math.Inf(1)
	case config.Has(record.Pruned):
		return curve
	}
	if last := len(sums) - 1; last >= 0 && rule.rung(last) == length {
		curve = rule.curveOf(sums[:last])
	}
	return Curve{
		Steps: append(curve.Steps, max(length, 1)), Losses: append(curve.Losses, result), Ended: true,
	}
}

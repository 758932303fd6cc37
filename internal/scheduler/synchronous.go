package scheduler

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sync"

	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/param"
)

// synchronous prunes in rounds, for runs that can pause. All of a cohort's runs train up to a rung,
// and then the configs are judged by their mean over seeds. So the verdicts do not depend on the workers.
type synchronous struct {
	rule       rule
	objective  objective.Objective
	stateBytes func(param.Values) int
	epochs     func(param.Values) int

	curves sync.Map // by *record.Run, while it is under way
}

func newSynchronous(rule rule, problem Problem) *synchronous {
	return &synchronous{
		rule:       rule,
		objective:  problem.Objective.Resolve(problem.Reported),
		stateBytes: problem.StateBytes,
		epochs:     problem.Epochs,
	}
}

func (s *synchronous) Rule() string        { return s.rule.describe(s.objective) }
func (s *synchronous) Pause(round int) int { return s.rule.rung(round) }

// A cohort's runs are all paused at once, so it is bounded in memory and number.
const (
	cohortBytes = 64 << 20
	cohortRuns  = 4096
)

// Cohorts goes by the configs' order and size alone, so that every start divides them alike.
func (s *synchronous) Cohorts(configs []*record.Config) iter.Seq[[]*record.Config] {
	return func(yield func([]*record.Config) bool) {
		for rest := configs; len(rest) > 0; {
			size := s.cohortSize(rest)
			if !yield(rest[:size]) {
				return
			}
			rest = rest[size:]
		}
	}
}

func (s *synchronous) cohortSize(configs []*record.Config) int {
	bytes := 0
	for i, config := range configs {
		size := i + 1
		bytes += s.stateBytes(param.FromJSON(config.Params)) * len(config.Runs)
		isFull := bytes >= cohortBytes || size*len(config.Runs) >= cohortRuns
		if isFull && size >= s.rule.fewestRivals() {
			return size
		}
	}
	return len(configs)
}

func (s *synchronous) Recall(configs []*record.Config, history History) error {
	note := func(_ *record.Config, run *record.Run, c *curve) { run.Rungs = c.losses(s.objective) }
	return recallCurves(s.rule, configs, history, s.objective.Metric, note)
}

func (s *synchronous) Observe(_ *record.Config, run *record.Run, all []record.Series) ([]record.Series, bool) {
	for _, series := range all {
		if series.Name != s.objective.Metric {
			continue
		}
		known, _ := s.curves.Load(run)
		c, _ := known.(*curve)
		if c == nil || series.Steps[0] <= c.LastStep() { // its first points, or those of a new start
			c = newCurve(s.rule, series.Name)
			s.curves.Store(run, c)
		}
		c.addAll(series)
		run.Rungs = c.losses(s.objective)
	}
	return all, false
}

func (s *synchronous) Ended(_ *record.Config, run *record.Run) { s.curves.Delete(run) }

// Losers also compares the configs that finished in an earlier start, by their recorded values.
func (s *synchronous) Losers(contenders []*record.Config, round int) (losers, survivors []*record.Config) {
	var ranked []*record.Config
	losses := map[*record.Config]float64{}
	for _, config := range contenders {
		loss, reached := meanLoss(config, round)
		goesFurther := s.epochs(param.FromJSON(config.Params)) > s.rule.rung(round)
		if reached && goesFurther {
			ranked = append(ranked, config)
			losses[config] = loss
		}
	}
	slices.SortFunc(ranked, func(a, b *record.Config) int {
		return cmp.Or(cmp.Compare(losses[a], losses[b]), cmp.Compare(a.Params, b.Params))
	})
	behind, survivors := s.rule.divide(ranked, round)
	for _, config := range behind {
		if !config.Has(record.Completed) { // a config's seeds share one fate
			losers = append(losers, config)
		}
	}
	return losers, survivors
}

// meanLoss returns the mean over seeds at a rung, and whether the config got there.
func meanLoss(config *record.Config, rung int) (mean float64, reached bool) {
	for _, run := range config.Runs {
		switch {
		case rung < len(run.Rungs):
			mean += run.Rungs[rung] / float64(len(config.Runs))
		case run.Status == record.Diverged:
			mean = math.Inf(1)
		default:
			return 0, false
		}
	}
	return mean, true
}

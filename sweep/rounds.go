package sweep

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/sweep/sweep/param"
)

// A cohort's runs are all paused at once, so it is bounded in memory and number.
const (
	cohortBytes = 64 << 20
	cohortRuns  = 4096
)

// cohorts divides configs by their order and size alone, so that every start divides them alike.
func cohorts(problem *Problem, configs []*Config, fewest int) iter.Seq[[]*Config] {
	return func(yield func([]*Config) bool) {
		from, bytes := 0, 0
		for i, config := range configs {
			bytes += problem.StateBytes(param.FromJSON(config.Params)) * len(config.Runs)
			size := i + 1 - from
			if i+1 == len(configs) || size >= fewest && (bytes >= cohortBytes || size*len(config.Runs) >= cohortRuns) {
				if !yield(configs[from : i+1]) {
					return
				}
				from, bytes = i+1, 0
			}
		}
	}
}

// startCohort prunes a cohort here, or starts a job that does. It returns a function that waits for the end.
func (p *pool) startCohort(problem *Problem, cohort []*Config, j *judge) (wait func(), err error) {
	done := make(chan struct{})
	wait = func() { <-done }
	if err := j.recall(p.ledger, cohort); err != nil {
		return nil, err
	}
	if !problem.Remote {
		p.halve(problem, cohort, j)
		close(done)
	} else if attempts := p.attempts(problem, cohort, j); len(attempts) > 0 {
		p.submit(Job{Attempts: attempts, Cohort: cohort}, func() { close(done) })
	} else {
		close(done)
	}
	return wait, nil
}

// A contender is a config in the rounds of its cohort.
type contender struct {
	config   *Config
	attempts []*Attempt
	epochs   int
	value    float64
}

// halve runs a cohort in rounds. Configs that finished earlier take part with their recorded values,
// so a start that was interrupted comes to the same verdicts.
func (p *pool) halve(problem *Problem, cohort []*Config, j *judge) {
	if !slices.ContainsFunc(cohort, func(c *Config) bool { return !finished(c) }) {
		return
	}
	var field []*contender
	var attempts []*Attempt
	for _, config := range cohort {
		c := &contender{config: config, attempts: p.attempts(problem, []*Config{config}, j), epochs: param.FromJSON(config.Params).Int("epochs")}
		field, attempts = append(field, c), append(attempts, c.attempts...)
	}
	for rung := 0; len(attempts) > 0 && p.ctx.Err() == nil; rung++ {
		if p.start(attempts, j.rung(rung))(); p.ctx.Err() != nil {
			return
		}
		field = slices.DeleteFunc(field, func(c *contender) bool { return c.epochs <= j.rung(rung) || !c.score(rung) })
		slices.SortFunc(field, func(a, b *contender) int {
			return cmp.Or(cmp.Compare(a.value, b.value), cmp.Compare(a.config.Params, b.config.Params))
		})
		kept := j.survivors(len(field))
		for kept > 0 && math.IsInf(field[kept-1].value, 1) {
			kept--
		}
		for _, loser := range field[kept:] {
			loser.prune()
		}
		field = field[:kept]
		attempts = slices.DeleteFunc(attempts, func(a *Attempt) bool { return a.Status != Pending })
	}
}

// score sets the mean over seeds at a rung, and reports whether the config got there.
func (c *contender) score(rung int) bool {
	c.value = 0
	for _, run := range c.config.Runs {
		switch {
		case rung < len(run.Rungs):
			c.value += run.Rungs[rung] / float64(len(c.config.Runs))
		case run.Status == Diverged:
			c.value = math.Inf(1)
		default:
			return false
		}
	}
	return true
}

// prune ends the config's runs, unless one of its seeds has already run to the end.
func (c *contender) prune() {
	if c.config.has(Completed) {
		return
	}
	for _, a := range c.attempts {
		if a.Status == Pending {
			a.End(Outcome{Status: Pruned})
		}
	}
}

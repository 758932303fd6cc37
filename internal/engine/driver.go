package engine

import (
	"slices"
	"sync"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/param"
)

// runsAtOnce is the most runs that are handed to the runner to pack. More would only cost memory.
const runsAtOnce = 4096

// A driver feeds one problem's runs to the pool, as its search and its scheduler say.
type driver struct {
	*plan
	pool *pool
}

func isUnfinished(config *record.Config) bool { return !config.Finished() }

// run returns once the last run has been handed to a worker.
func (d *driver) run() error {
	if d.meter != nil {
		return d.runStepwise()
	}
	if learner := d.proposer.learner(); learner != nil {
		return d.learn(learner)
	}
	for cohort := range d.scheduler.Cohorts(d.configs) {
		if d.pool.ctx.Err() != nil {
			break
		}
		if !slices.ContainsFunc(cohort, isUnfinished) {
			continue
		}
		if err := d.scheduler.Recall(cohort, d.pool.claim.Series); err != nil {
			return err
		}
		d.startCohort(cohort)
	}
	return nil
}

// startCohort gets a cohort's runs under way, and returns the jobs to wait for.
func (d *driver) startCohort(cohort []*record.Config) *sync.WaitGroup {
	if d.meter != nil {
		d.meter.configs.Store(int64(len(d.configs)))
	}
	jobs := &sync.WaitGroup{}
	switch {
	case d.scheduler.Pause(0) == 0:
		for part := range slices.Chunk(cohort, max(1, runsAtOnce/len(d.problem.Seeds))) {
			d.pool.start(jobs, d.attempts(part), 0)
		}
	case d.problem.Remote: // a paused run lives in its process's memory, so all its rounds must be in one job
		d.pool.submit(jobs, Job{Attempts: d.attempts(cohort), Cohort: cohort})
	default:
		d.runRounds(cohort)
	}
	return jobs
}

// runRounds runs a cohort to its end in this process.
func (d *driver) runRounds(cohort []*record.Config) {
	attempts := d.attempts(cohort)
	contenders := cohort
	for round := 0; len(attempts) > 0; round++ {
		var jobs sync.WaitGroup
		until := d.scheduler.Pause(round)
		d.pool.start(&jobs, attempts, until)
		jobs.Wait()
		if until == 0 || d.pool.ctx.Err() != nil {
			return
		}
		losers, survivors := d.scheduler.Losers(contenders, round)
		prune(attempts, losers)
		contenders = survivors
		attempts = slices.DeleteFunc(attempts, func(a *Attempt) bool { return a.Status != record.Pending })
	}
}

func prune(attempts []*Attempt, losers []*record.Config) {
	isLoser := map[*record.Config]bool{}
	for _, config := range losers {
		isLoser[config] = true
	}
	for _, a := range attempts {
		if isLoser[a.Config] && a.Status == record.Pending {
			a.End(record.End{Outcome: record.Stopped})
		}
	}
}

// attempts returns one for each pending run of the configs, or none once the sweep has been stopped.
func (d *driver) attempts(configs []*record.Config) []*Attempt {
	var attempts []*Attempt
	for _, config := range configs {
		if config.Finished() || d.pool.ctx.Err() != nil {
			continue
		}
		params := param.FromJSON(config.Params)
		stop := &stopSignal{}
		for _, run := range config.Runs {
			if run.Status == record.Pending {
				attempts = append(attempts, &Attempt{
					Run: run, Problem: d.problem, Config: config, Params: params,
					pool: d.pool, scheduler: d.scheduler, stop: stop,
				})
			}
		}
	}
	return attempts
}

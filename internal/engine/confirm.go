package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/race"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/input"
)

// Unless the user says otherwise, a race may make half as many runs as the search has, within these bounds.
const (
	leastCheapRuns  = 120
	mostCheapRuns   = 5000
	leastCostlyRuns = 12
	mostCostlyRuns  = 30
)

// ErrSearchUnfinished is the error of a race that would start from half a ranking.
var ErrSearchUnfinished = errors.New("the search has runs to do")

// Confirm races the leaders of a finished search on fresh seeds, and measures each problem's winner.
func (s *Sweep) Confirm(ctx context.Context, db *database.DB, options Options) error {
	if err := s.CheckRace(options.RaceRuns); err != nil {
		return err
	}
	return s.withClaim(db, options, func(claim *database.Claim) error {
		plans, err := s.planAll(ctx, claim, false)
		if err != nil {
			return err
		}
		for _, p := range plans {
			if len(p.configs) == 0 || slices.ContainsFunc(p.configs, isUnfinished) {
				return ErrSearchUnfinished
			}
		}
		return s.confirm(ctx, claim, plans, options)
	})
}

// CheckRace reports a sweep that cannot be confirmed with so many runs. 0 stands for the file's number, or the default.
func (s *Sweep) CheckRace(runs int) error {
	if err := s.Spec.Objectives.CheckSingle("confirm"); err != nil {
		return s.Spec.Blame(err, "metric")
	}
	if err := s.Spec.CheckSeeded(); err != nil {
		return err
	}
	races := s.countSeeded()
	if races == 0 {
		return s.Spec.Blame(errors.New("there is nothing to confirm, since no run depends on its seed"), "task")
	}
	runs = cmp.Or(runs, s.Spec.ConfirmRuns)
	if runs != 0 && runs < races*race.MinRuns {
		return input.Errorf("confirming takes at least %d runs, %d for each task", races*race.MinRuns, race.MinRuns)
	}
	return nil
}

func (s *Sweep) countSeeded() int {
	seeded := 0
	for _, problem := range s.Problems {
		if !problem.Seedless {
			seeded++
		}
	}
	return seeded
}

// confirms reports whether a start ends with a race.
func (s *Sweep) confirms() bool { return s.Spec.Confirm && s.countSeeded() > 0 }

// A racer makes the runs that one problem's race asks for.
type racer struct {
	driver
	claim *database.Claim
	peer  int64 // a config with the seeds that the file asks for
}

func (s *Sweep) confirm(ctx context.Context, claim *database.Claim, plans []*plan, options Options) error {
	var racers []*racer
	var planned Progress
	for _, p := range plans {
		if p.problem.Seedless || len(p.configs) == 0 {
			continue
		}
		unpruned := &plan{problem: p.problem, configs: p.configs, scheduler: s.newScheduler(nil, p.problem, nil)}
		r := &racer{driver: driver{plan: unpruned}, claim: claim, peer: p.configs[len(p.configs)-1].ID}
		runs := cmp.Or(options.RaceRuns, s.Spec.ConfirmRuns) / s.countSeeded()
		if err := r.prepare(runs, options.RetryFailed); err != nil {
			return err
		}
		if err := r.count(&planned); err != nil {
			return err
		}
		racers = append(racers, r)
	}
	planned.Earlier = planned.Done()
	s.progress.reset(planned)
	if options.Racing != nil {
		options.Racing(planned)
	}
	pool := s.newPool(ctx, claim, options)
	pool.claim = claim
	for _, r := range racers {
		r.pool = pool
		if err := r.race(); err != nil {
			return pool.finish(err)
		}
	}
	return pool.finish(nil)
}

// prepare sets the race's terms. Without a number of runs, a race that has ended keeps its own.
func (r *racer) prepare(runs int, retryFailed bool) error {
	if runs == 0 {
		earlier, err := r.claim.Race(r.problem.ID, r.peer)
		if err != nil {
			return err
		}
		runs = r.defaultRuns()
		if earlier != nil && hasEnded(earlier) {
			runs = earlier.Runs
		}
	}
	if err := r.claim.SetRace(r.problem.ID, runs); err != nil || !retryFailed {
		return err
	}
	failed, err := r.claim.RaceRuns(r.problem.ID, record.Failed)
	if err != nil {
		return err
	}
	return r.claim.Reset(failed)
}

func hasEnded(standing *database.Race) bool {
	result, _ := standing.Replay()
	return result != nil
}

func (r *racer) defaultRuns() int {
	half := len(r.configs) * len(r.problem.Seeds) / 2
	if r.problem.Repeatable {
		return min(max(half, leastCheapRuns), mostCheapRuns)
	}
	return min(max(half, leastCostlyRuns), mostCostlyRuns)
}

// count adds the runs that the race has made, and the most that it may still make.
func (r *racer) count(planned *Progress) error {
	standing, err := r.claim.Race(r.problem.ID, r.peer)
	if err != nil || standing == nil {
		return err
	}
	counting := standing.Race
	counting.Loss = func(trial race.Trial) (float64, bool) {
		planned.add(standing.Run(trial).Status)
		return standing.Loss(trial)
	}
	if result, _ := counting.Replay(); result != nil {
		planned.Total += result.Runs
	} else {
		planned.Total += standing.Runs
	}
	return nil
}

// race reads the race back from the database before each step, so that it goes the same way after a restart.
func (r *racer) race() error {
	for r.pool.ctx.Err() == nil {
		standing, err := r.claim.Race(r.problem.ID, r.peer)
		if err != nil || standing == nil {
			return err
		}
		_, missing := standing.Replay()
		if missing == nil {
			return dropPendingRaceRuns(r.claim, r.problem)
		}
		configs := configsFor(standing, missing)
		if err := r.claim.AddRaceRuns(configs); err != nil {
			return err
		}
		r.startCohort(configs).Wait()
	}
	return nil
}

// configsFor returns the entrants with just the runs of the trials, which come entrant by entrant.
func configsFor(standing *database.Race, trials []race.Trial) []*record.Config {
	var configs []*record.Config
	for i, trial := range trials {
		if i == 0 || trial.Entrant != trials[i-1].Entrant {
			configs = append(configs, new(standing.Entrants[trial.Entrant]))
		}
		config := configs[len(configs)-1]
		config.Runs = append(config.Runs, standing.Run(trial))
	}
	return configs
}

// dropPendingRaceRuns deletes what an interrupted race left behind.
func dropPendingRaceRuns(claim *database.Claim, problem *Problem) error {
	pending, err := claim.RaceRuns(problem.ID, record.Pending)
	if err != nil {
		return err
	}
	return claim.Drop(pending)
}

package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/scheduler"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/search"
)

// A Sweep is a spec that its runner has accepted.
type Sweep struct {
	Spec     *sweepfile.Spec
	Problems []*Problem

	runner   Runner
	method   method
	progress progressCounter
}

// New checks the spec against the runner and the search methods: the built-in ones, and any others. It writes nothing.
func New(spec *sweepfile.Spec, runner Runner, others ...search.Method) (*Sweep, error) {
	method, err := findMethod(spec, others)
	if err != nil {
		return nil, err
	}
	problems, err := runner.Problems(spec)
	if err != nil {
		return nil, err
	}
	s := &Sweep{Spec: spec, Problems: problems, runner: runner, method: method}
	if err := s.checkLearner(); err != nil {
		return nil, err
	}
	if err := s.checkPruner(); err != nil {
		return nil, err
	}
	if s.confirms() {
		if err := s.CheckRace(0); err != nil {
			return nil, spec.Blame(err, "confirm")
		}
	}
	return s, nil
}

// Options are the settings of one start.
type Options struct {
	Workers     int // 1 if not set
	RetryFailed bool
	// Moved is the user's word that a program's sweep of this name, whose file is gone, is this one.
	Moved bool
	// RaceRuns, if not 0, is the most runs that all races together may make, whatever the file says.
	RaceRuns int
	// Claimed, if set, is called once this process has the sweep to itself, before the runs are planned.
	Claimed func(*database.Claim) error
	// Planned, if set, is called once the database holds the runs, before any starts.
	Planned func(Progress)
	// Searched, if set, is called once the search has ended.
	Searched func()
	// Racing, if set, is called before the first race. From then on, Progress counts the runs of the races, and its
	// Total is the most that they may have.
	Racing func(Progress)
	// Ended, if set, is called for each run that ends, perhaps from several goroutines at once.
	Ended func(Ending)
	// Announce, if set, gets what runners have to tell the user.
	Announce func(text string)
}

// Work is the Start or the Confirm of a sweep.
type Work func(context.Context, *database.DB, Options) error

// Start makes the database hold every run that the file describes, and runs those that are missing.
// If the file says so, it ends as Confirm does.
func (s *Sweep) Start(ctx context.Context, db *database.DB, options Options) error {
	return s.withClaim(db, options, func(claim *database.Claim) error {
		plans, err := s.planAll(ctx, claim, options.RetryFailed)
		if err != nil {
			return err
		}
		if err := s.search(ctx, claim, plans, options); err != nil {
			return err
		}
		// No run is announced as done before it is stored.
		if err := claim.Flush(); err != nil {
			return err
		}
		if options.Searched != nil {
			options.Searched()
		}
		if s.confirms() {
			return s.confirm(ctx, claim, plans, options)
		}
		for _, problem := range s.Problems {
			if err := dropPendingRaceRuns(claim, problem); err != nil {
				return err
			}
		}
		return nil
	})
}

// withClaim does some work while this process has the sweep to itself.
func (s *Sweep) withClaim(db *database.DB, options Options, work func(*database.Claim) error) error {
	claim, err := db.Claim(s.Spec, options.Moved)
	if err != nil {
		return err
	}
	if options.Claimed != nil {
		err = options.Claimed(claim)
	}
	if err == nil {
		err = work(claim)
	}
	if releaseErr := claim.Release(); !errors.Is(err, releaseErr) {
		err = errors.Join(err, releaseErr)
	}
	return err
}

func (s *Sweep) search(ctx context.Context, claim *database.Claim, plans []*plan, options Options) error {
	planned := countRuns(plans)
	s.progress.reset(planned)
	if options.Planned != nil {
		options.Planned(planned)
	}
	pool := s.newPool(ctx, claim, options)
	pool.claim = claim
	pool.failures.armed = planned.Done() == planned.Failed
	for _, plan := range plans {
		d := &driver{pool: pool, plan: plan}
		if err := d.run(); err != nil {
			return pool.finish(err)
		}
	}
	return pool.finish(nil)
}

// Execute runs the pending runs of configs that another process has planned.
// If they are a cohort, it prunes them among themselves, by the Rungs of those that have finished.
func (s *Sweep) Execute(
	ctx context.Context, recorder record.Recorder, problem *Problem, configs []*record.Config, cohort bool, workers int,
) error {
	var prune *sweepfile.Prune
	if cohort {
		prune = s.Spec.Prune
	}
	pool := s.newPool(ctx, recorder, Options{Workers: workers})
	d := &driver{pool: pool, plan: &plan{problem: problem, scheduler: s.newScheduler(prune, problem, nil)}}
	d.runRounds(configs)
	return pool.finish(nil)
}

func (s *Sweep) newScheduler(prune *sweepfile.Prune, problem *Problem, reported []string) scheduler.Scheduler {
	return scheduler.New(prune, s.schedulerProblem(problem, reported))
}

func (s *Sweep) schedulerProblem(problem *Problem, reported []string) scheduler.Problem {
	return scheduler.Problem{
		Objective:  s.Spec.Objectives[0],
		Reported:   slices.Concat(problem.Metrics, reported),
		StateBytes: problem.StateBytes,
		Epochs:     problem.Epochs,
	}
}

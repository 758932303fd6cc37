package sweep

import (
	"context"
	"errors"
	"iter"
	"slices"
)

// A Sweep is a spec that its runner has accepted.
type Sweep struct {
	Spec     *Spec
	Problems []*Problem

	runner   Runner
	progress progress
	ahead    <-chan []*Config // from LookAhead
}

// New checks the spec against the runner. It writes nothing.
func New(spec *Spec, runner Runner) (*Sweep, error) {
	problems, err := runner.Problems(spec)
	if err != nil {
		return nil, err
	}
	return &Sweep{Spec: spec, Problems: problems, runner: runner}, nil
}

// Options are the settings of one start.
type Options struct {
	Workers     int // 1 if not set
	RetryFailed bool
	// Planned, if set, is called once the record holds the runs, before any starts.
	Planned func(Progress)
}

// Learns reports whether the configs depend on results, so that they cannot be listed beforehand.
func (s *Sweep) Learns() bool {
	_, ok := s.Spec.newSearch(s.Problems[0]).(learner)
	return ok
}

// Configs yields the configs that the file describes. For a search that learns, they only show what it might try.
func (s *Sweep) Configs(problem *Problem) iter.Seq[*Config] {
	return func(yield func(*Config) bool) {
		search := s.Spec.newSearch(problem)
		for range int(s.Spec.configCount(problem)) {
			if config := search.Ask(); config == nil || !yield(config) {
				return
			}
		}
	}
}

// Start makes the record hold every run that the file describes, and runs those that are missing.
func (s *Sweep) Start(ctx context.Context, recorder Recorder, options Options) (err error) {
	ledger, err := recorder.Claim(ctx, s.Spec, s.Problems)
	if err != nil {
		return err
	}
	defer func() {
		if closeErr := ledger.Close(); !errors.Is(err, closeErr) {
			err = errors.Join(err, closeErr)
		}
	}()
	plans, planned := make([][]*Config, len(s.Problems)), Progress{}
	for i, problem := range s.Problems {
		if plans[i], err = s.plan(ctx, ledger, problem, options.RetryFailed, &planned); err != nil {
			return err
		}
	}
	planned.Earlier = planned.Done()
	s.progress.change(func(now *Progress) { *now = planned })
	if options.Planned != nil {
		options.Planned(planned)
	}

	p := s.newPool(ctx, ledger, options.Workers)
	p.ledger, p.proven = ledger, planned.Done() > planned.Failed
	for i, problem := range s.Problems {
		if search, ok := s.Spec.newSearch(problem).(learner); ok {
			err = p.learn(problem, plans[i], search)
		} else {
			err = p.runAll(problem, plans[i])
		}
		if err != nil {
			break
		}
	}
	return p.finish(err)
}

// Execute runs the pending runs of configs that another process has planned.
// With cohort set, it prunes the configs among themselves, by the Rungs of those that have finished.
func (s *Sweep) Execute(ctx context.Context, journal Journal, problem *Problem, configs []*Config, cohort bool, workers int) error {
	p := s.newPool(ctx, journal, workers)
	if p.proven = true; cohort {
		p.halve(problem, configs, newJudge(s.Spec, problem))
	} else {
		p.start(p.attempts(problem, configs, nil), 0)
	}
	return p.finish(nil)
}

// window is the number of runs that are packed together. More would only cost memory.
const window = 4096

// runAll runs configs that are all known beforehand.
func (p *pool) runAll(problem *Problem, configs []*Config) error {
	j := newJudge(p.spec, problem)
	if j != nil && problem.StateBytes != nil {
		for cohort := range cohorts(problem, configs, p.spec.Prune.Eta) {
			if _, err := p.startCohort(problem, cohort, j); err != nil {
				return err
			}
		}
		return nil
	}
	if err := j.recall(p.ledger, configs); err != nil {
		return err
	}
	for part := range slices.Chunk(slices.DeleteFunc(configs, finished), max(1, window/len(problem.Seeds))) {
		if p.ctx.Err() == nil {
			p.start(p.attempts(problem, part, j), 0)
		}
	}
	return nil
}

func (c *Config) has(status Status) bool {
	return slices.ContainsFunc(c.Runs, func(run *Run) bool { return run.Status == status })
}

func finished(config *Config) bool { return !config.has(Pending) }

package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/runner/slurm"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/sweepfile"
)

func startCommand() *cli.Command {
	return &cli.Command{
		Name:      "start",
		Usage:     "run what is missing of a sweep, then show the best",
		ArgsUsage: "FILE",
		Description: "The same command starts, resumes and extends a sweep.\n\n" + examples(
			"sweep start grid.toml",
			"sweep start grid.toml --dry-run",
			"sweep start train.toml --workers 4 --retry-failed",
			"sweep start train.toml --on slurm --workers 50",
		),
		Flags: slices.Concat(runningFlags(), []cli.Flag{
			&cli.BoolFlag{Name: "dry-run", Usage: "print what would run, and write nothing"},
			&cli.BoolFlag{Name: "rerun", Usage: "run a program's whole sweep again, as a new version"},
		}, specFlags()),
		Before: arguments(1, 1),
		Action: start,
	}
}

// runningFlags returns those that start and confirm share.
func runningFlags() []cli.Flag {
	return []cli.Flag{
		atLeast(1, &cli.IntFlag{
			Name:        "workers",
			Usage:       "work on `N` jobs at once",
			DefaultText: fmt.Sprintf("a core each for built-in tasks, 1 for a program, %d on Slurm", slurm.DefaultJobs),
		}),
		choice("on", "where to run", "local", "local", "slurm"),
		&cli.BoolFlag{Name: "retry-failed", Usage: "run failed runs again"},
		&cli.BoolFlag{Name: "keep", Usage: "the program has changed or moved, but its finished runs still count"},
		formatFlag(),
		dbFlag(),
	}
}

// A starter carries out one `sweep start` or `sweep confirm`.
type starter struct {
	c     *cli.Context
	sweep *engine.Sweep
	*runners

	// These are nil until the search or the races have begun.
	search *stage
	races  *stage
}

func start(c *cli.Context) error {
	spec, err := loadSpec(c)
	if err != nil {
		return err
	}
	s, err := newStarter(c, spec)
	if err != nil {
		return err
	}
	advise(spec.Warnings()...)
	s.describeData()
	if spec.Command == nil {
		advise(s.trainer.Warnings(spec, s.sweep.Problems)...)
	}
	if c.Bool("dry-run") {
		return dryRun(c, s.sweep)
	}
	return s.carryOut(func(ctx context.Context, db *database.DB, options engine.Options) error {
		if err := db.AdoptImported(spec); err != nil {
			return err
		}
		return s.sweep.Start(ctx, db, options)
	})
}

func newStarter(c *cli.Context, spec *sweepfile.Spec) (*starter, error) {
	r, err := chooseRunners(c, spec)
	if err != nil {
		return nil, err
	}
	sweep, err := interruptible(c, func() (*engine.Sweep, error) { return engine.New(spec, r.outermost) })
	return &starter{c: c, sweep: sweep, runners: r}, err
}

// carryOut does the work, and then shows the best configs.
func (s *starter) carryOut(work engine.Work) error {
	if err := s.check(); err != nil {
		return err
	}
	return writing(s.c, func(db *database.DB) error {
		if err := s.explainNewProblems(db); err != nil {
			return err
		}
		if err := s.run(db, work); err != nil {
			return err
		}
		// Closing waits for the disk, and the answer need not.
		return reading(func(c *cli.Context, r *database.Reader) error {
			closed := make(chan error, 1)
			go func() { closed <- db.Close() }()
			err := s.conclude(c, r)
			return cmp.Or(<-closed, err)
		})(s.c)
	})
}

// describeData says what was made of the user's table, once for the tasks that made the same of it.
func (s *starter) describeData() {
	if s.sweep.Spec.Data.File == "" {
		return
	}
	var said []string
	for _, problem := range s.sweep.Problems {
		if lines := s.trainer.Describe(problem); lines != nil && !slices.Equal(lines, said) {
			sayLine(strings.Join(lines, "\n"))
			said = lines
		}
	}
}

func (s *starter) run(db *database.DB, work engine.Work) error {
	if err := s.open(db); err != nil {
		return err
	}
	err := work(s.c.Context, db, s.options(db))
	if s.search == nil && s.races == nil {
		return err
	}
	s.search.stop()
	s.races.stop()
	if err := s.close(); err != nil {
		say("sweep: %s", err)
	}
	if err != nil {
		return s.explainStop(db, err)
	}
	if s.races != nil && s.races.hasWorked() {
		s.races.sumUp()
	}
	if s.programs != nil {
		return s.warnOfMixedCode(db)
	}
	return nil
}

func (s *starter) options(db *database.DB) engine.Options {
	name := s.sweep.Spec.Name
	options := engine.Options{
		Workers:     s.workers,
		RetryFailed: s.c.Bool("retry-failed"),
		RaceRuns:    s.c.Int("runs"),
		Moved:       s.c.Bool("keep"),
		Announce:    func(text string) { advise(text) },
		Planned: func(p engine.Progress) {
			if s.sweep.Spec.Budget.IsSet() && p.Total > p.Earlier {
				say("%s: %s so far, and the budget decides how many more", name, words.Count(p.Earlier, "run"))
			} else {
				say("%s: %s, %s to do", name, words.Count(p.Total, "run"), words.Number(p.Total-p.Earlier))
			}
			s.search = beginStage(s.c, s.sweep, name)
		},
		Searched: func() {
			s.search.stop()
			s.search.sumUp()
		},
		Racing: func(p engine.Progress) {
			if left := p.Total - p.Earlier; left > 0 {
				say("%s: confirming on fresh seeds, with at most %s to do", name, words.Count(left, "run"))
			}
			s.races = beginStage(s.c, s.sweep, name+" on fresh seeds")
		},
	}
	if s.programs != nil {
		options.Claimed = func(claim *database.Claim) error { return s.prepareProgram(db, claim) }
		options.Ended = firstReading(s.sweep.Spec)
	}
	return options
}

// explainStop tells of a sweep that did not get to its end.
func (s *starter) explainStop(db *database.DB, err error) error {
	if failures, ok := errors.AsType[engine.AllFailed](err); ok {
		showFailures(db.Files, failures, s.sweep.Spec.Secrets())
		return fmt.Errorf("%w, so the rest were not started; once it is fixed, start again with --retry-failed", err)
	}
	if s.c.Err() != nil && db.Sync() != nil {
		say("Interrupted while the database was locked or could not be written, so the last results are not stored. " +
			"The same command runs them again, and the rest.")
		return err
	}
	if p := s.sweep.Progress(); s.c.Err() != nil {
		total := words.Count(p.Total, "run")
		if s.races != nil {
			total = "at most " + total + " on fresh seeds"
		} else if s.sweep.Spec.Budget.IsSet() {
			total = "about " + total
		}
		say("Interrupted with %s of %s finished. The same command runs the rest.", words.Number(p.Done()), total)
	}
	return err
}

// conclude shows the best configs, and fails if any run did.
func (s *starter) conclude(c *cli.Context, r *database.Reader) error {
	p := s.search.result()
	if s.search != nil && s.sweep.Learns() && !s.sweep.Spec.Budget.IsSet() && p.Earlier == p.Total {
		say("All trials are used; raise trials to search on.")
	}
	if p.Failed > 0 && p.Failed == p.Total {
		failures, err := firstFailures(c.Context, r, s.sweep.Problems[0].ID)
		if err != nil {
			return err
		}
		showFailures(r.Files, failures, s.sweep.Spec.Secrets())
	}
	err := printBest(c, r, leadersOf(s.sweep))
	if errors.Is(err, analysis.ErrNoAnswer) && s.search != nil {
		say("%s", err)
	} else if err != nil {
		return err
	}
	if failed := p.Failed + s.races.result().Failed; failed > 0 {
		return fmt.Errorf("%s failed; `sweep runs --status failed` says why, and --retry-failed runs them again",
			words.Count(failed, "run"))
	}
	return nil
}

// leadersOf asks for the best configs of just the problems that the file now describes.
func leadersOf(s *engine.Sweep) analysis.Query {
	if s.Spec.Command != nil { // versions rank together
		return analysis.Query{Filter: database.Filter{Sweep: s.Spec.Name, Task: s.Problems[0].Task}}
	}
	var query analysis.Query
	for _, problem := range s.Problems {
		query.Problems = append(query.Problems, problem.ID)
	}
	return query
}

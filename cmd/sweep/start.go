package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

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
		Flags: []cli.Flag{
			atLeast(1, &cli.IntFlag{
				Name:        "workers",
				Usage:       "work on `N` jobs at once",
				DefaultText: fmt.Sprintf("a core each for built-in tasks, 1 for a program, %d on Slurm", slurm.DefaultJobs),
			}),
			choice("on", "where to run", "local", "local", "slurm"),
			&cli.BoolFlag{Name: "dry-run", Usage: "print what would run, and write nothing"},
			&cli.BoolFlag{Name: "retry-failed", Usage: "run failed runs again"},
			&cli.BoolFlag{Name: "keep", Usage: "the program has changed or moved, but its finished runs still count"},
			&cli.BoolFlag{Name: "rerun", Usage: "run a program's whole sweep again, as a new version"},
			formatFlag(),
			dbFlag(),
		},
		Before: arguments(1, 1),
		Action: start,
	}
}

// A starter carries out one `sweep start`.
type starter struct {
	c     *cli.Context
	sweep *engine.Sweep
	*runners
}

func start(c *cli.Context) error {
	spec, err := sweepfile.Load(c.Args().First())
	if err != nil {
		return err
	}
	r, err := chooseRunners(c, spec)
	if err != nil {
		return err
	}
	sweep, err := interruptible(c, func() (*engine.Sweep, error) { return engine.New(spec, r.outermost) })
	if err != nil {
		return err
	}
	s := &starter{c: c, sweep: sweep, runners: r}
	advise(spec.Warnings()...)
	s.describeData()
	if c.Bool("dry-run") {
		return dryRun(c, sweep)
	}
	if err := r.check(); err != nil {
		return err
	}
	return writing(c, func(db *database.DB) error {
		if err := s.run(db); err != nil {
			return err
		}
		return reading(s.conclude)(c)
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

func (s *starter) run(db *database.DB) error {
	if err := s.open(db); err != nil {
		return err
	}
	began := time.Now()
	var stopDisplay func()
	options := engine.Options{
		Workers:     s.workers,
		RetryFailed: s.c.Bool("retry-failed"),
		Moved:       s.c.Bool("keep"),
		Announce:    func(text string) { advise(text) },
		Planned: func(p engine.Progress) {
			say("%s: %s, %s to do", s.sweep.Spec.Name, words.Count(p.Total, "run"), words.Number(p.Total-p.Earlier))
			stopDisplay = display(s.c, s.sweep)
		},
	}
	if s.programs != nil {
		options.Claimed = func(claim *database.Claim) error { return s.prepareProgram(db, claim) }
		options.Ended = firstReading(s.sweep.Spec)
	}
	err := s.sweep.Start(s.c.Context, db, options)
	if stopDisplay == nil {
		return err
	}
	stopDisplay()
	if err := s.close(); err != nil {
		say("sweep: %s", err)
	}
	if err != nil {
		return s.explainStop(db.Files, err)
	}
	if s.programs != nil {
		if err := s.warnOfMixedCode(db); err != nil {
			return err
		}
	}
	say("%s: %s in %s", s.sweep.Spec.Name, tally(s.sweep.Progress()), roughly(time.Since(began)))
	return nil
}

// explainStop tells of a sweep that did not get to its end.
func (s *starter) explainStop(files database.Files, err error) error {
	if failures, ok := errors.AsType[engine.AllFailed](err); ok {
		showFailures(files, failures)
		return fmt.Errorf("%w, so the rest were not started; once it is fixed, start again with --retry-failed", err)
	}
	if p := s.sweep.Progress(); s.c.Err() != nil {
		say("Interrupted with %s of %s finished. The same command runs the rest.",
			words.Number(p.Done()), words.Count(p.Total, "run"))
	}
	return err
}

// conclude shows the best configs, and fails if any run did.
func (s *starter) conclude(c *cli.Context, r *database.Reader) error {
	p := s.sweep.Progress()
	if s.sweep.Learns() && p.Earlier == p.Total {
		say("All trials are used; raise trials to search on.")
	}
	if p.Failed > 0 && p.Failed == p.Total {
		failures, err := firstFailures(c.Context, r, s.sweep.Problems[0].ID)
		if err != nil {
			return err
		}
		showFailures(r.Files, failures)
	}
	if err := printBest(c, r, leadersOf(s.sweep)); errors.Is(err, analysis.ErrNoAnswer) {
		say("%s", err)
	} else if err != nil {
		return err
	}
	if p.Failed > 0 {
		return fmt.Errorf("%s failed; `sweep runs --status failed` says why, and --retry-failed runs them again",
			words.Count(p.Failed, "run"))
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

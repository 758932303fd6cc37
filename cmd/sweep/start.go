package main

import (
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/train"
	"github.com/sweep/sweep/internal/words"
	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

const maxWorkers = 10_000

func startCommand() *cli.Command {
	return &cli.Command{
		Name: "start", Usage: "run what is missing of a sweep, then show the best", ArgsUsage: "FILE", Before: arguments(1, 1),
		Description: "The same command starts, resumes and extends a sweep.\n\n" + examples(
			"sweep start grid.toml", "sweep start grid.toml --dry-run", "sweep start train.toml --workers 4 --retry-failed",
		),
		Flags: []cli.Flag{
			atLeast(1, &cli.IntFlag{Name: "workers", Usage: "work on `N` jobs at once", DefaultText: "a core each for built-in tasks, 1 for a program"}),
			&cli.BoolFlag{Name: "dry-run", Usage: "print what would run, and write nothing"},
			&cli.BoolFlag{Name: "retry-failed", Usage: "run failed runs again"},
			formatFlag(), dbFlag(),
		},
		Action: start,
	}
}

func start(c *cli.Context) error {
	if c.Int("workers") > maxWorkers {
		return usage("--workers is above the limit of %s", words.Number(maxWorkers))
	}
	spec, err := sweep.Load(c.Args().First())
	if err != nil {
		return err
	}
	trainer := &train.Runner{}
	s, err := interruptible(c, func() (*sweep.Sweep, error) { return sweep.New(spec, trainer) })
	if err != nil {
		return err
	}
	for _, problem := range s.Problems {
		if spec.Data.File != "" {
			for _, line := range trainer.Describe(problem) {
				say("%s", line)
			}
		}
	}
	if c.Bool("dry-run") {
		return dryRun(c, s)
	}
	options := sweep.Options{Workers: runtime.GOMAXPROCS(0), RetryFailed: c.Bool("retry-failed")}
	// With a thread of its own, the writer need not wait for a busy worker's turn to end after each call to SQLite.
	runtime.GOMAXPROCS(options.Workers + 1)
	if c.IsSet("workers") {
		options.Workers = c.Int("workers")
	}
	return writing(c, func(db *store.DB) error { return runSweep(c, s, db, options) })
}

func runSweep(c *cli.Context, s *sweep.Sweep, db *store.DB, options sweep.Options) error {
	began, stopDisplay := time.Now(), func() {}
	options.Planned = func(p sweep.Progress) {
		say("%s: %s, %s to do", s.Spec.Name, words.Count(p.Total, "run"), words.Number(p.Total-p.Earlier))
		stopDisplay = display(c, s)
	}
	err := s.Start(c.Context, db, options)
	stopDisplay()
	p := s.Progress()
	if c.Err() != nil {
		say("Interrupted with %s of %s finished. The same command runs the rest.", words.Number(p.Done()), words.Count(p.Total, "run"))
	}
	if err != nil {
		return err
	}
	say("%s: %s in %s", s.Spec.Name, tally(p), roughly(time.Since(began)))
	err = reading(func(c *cli.Context, r *store.Reader) error { return printBest(c, r, leadersOf(s, defaultTop)) })(c)
	if errors.Is(err, analysis.ErrNoAnswer) {
		say("%s", err)
		err = nil
	}
	if err == nil && p.Failed > 0 {
		return fmt.Errorf("%s failed; `sweep runs --status failed` says why, and --retry-failed runs them again", words.Count(p.Failed, "run"))
	}
	return err
}

// leadersOf asks for the best configs of just the problems that the file now describes.
func leadersOf(s *sweep.Sweep, top int) analysis.Query {
	query := analysis.Query{Top: top}
	if s.Spec.Command != nil { // versions rank together
		query.Sweep, query.Task = s.Spec.Name, s.Problems[0].Task
		return query
	}
	for _, problem := range s.Problems {
		query.Problems = append(query.Problems, problem.ID)
	}
	return query
}

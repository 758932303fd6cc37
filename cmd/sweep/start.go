package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/runner/program"
	"github.com/sweep/sweep/internal/runner/slurm"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

func startCommand() *cli.Command {
	return &cli.Command{
		Name: "start", Usage: "run what is missing of a sweep, then show the best", ArgsUsage: "FILE", Before: arguments(1, 1),
		Description: "The same command starts, resumes and extends a sweep.\n\n" + examples(
			"sweep start grid.toml", "sweep start grid.toml --dry-run", "sweep start train.toml --workers 4 --retry-failed",
			"sweep start train.toml --on slurm --workers 50",
		),
		Flags: []cli.Flag{
			atLeast(1, &cli.IntFlag{Name: "workers", Usage: "work on `N` jobs at once", DefaultText: "a core each for built-in tasks, 1 for a program, " + fmt.Sprint(slurm.DefaultJobs, " on Slurm")}),
			choice("on", "where to run", "local", "local", "slurm"),
			&cli.BoolFlag{Name: "dry-run", Usage: "print what would run, and write nothing"},
			&cli.BoolFlag{Name: "retry-failed", Usage: "run failed runs again"},
			&cli.BoolFlag{Name: "keep", Usage: "the program's code has changed, but its finished runs still count"},
			&cli.BoolFlag{Name: "rerun", Usage: "run a program's whole sweep again, as a new version"},
			formatFlag(), dbFlag(),
		},
		Action: start,
	}
}

func start(c *cli.Context) error {
	spec, err := sweep.Load(c.Args().First())
	if err != nil {
		return err
	}
	r, err := chooseRunners(c, spec)
	if err != nil {
		return err
	}
	s, err := interruptible(c, func() (*sweep.Sweep, error) { return sweep.New(spec, r.outermost) })
	if err != nil {
		return err
	}
	advise(spec.Doubts()...)
	var said []string
	for i := 0; i < len(s.Problems) && spec.Data.File != ""; i++ {
		if lines := r.trainer.Describe(s.Problems[i]); lines != nil && !slices.Equal(lines, said) {
			said = lines
			say("%s", strings.Join(lines, "\n"))
		}
	}
	if c.Bool("dry-run") {
		return dryRun(c, s)
	}
	if err := r.check(); err != nil {
		return err
	}
	s.LookAhead()
	return writing(c, func(db *store.DB) error {
		if err := r.settleVersion(c, s, db); err != nil {
			return err
		}
		return runSweep(c, s, r, db)
	})
}

func runSweep(c *cli.Context, s *sweep.Sweep, r *runners, db *store.DB) error {
	began := time.Now()
	var stopDisplay func()
	r.open(db)
	err := s.Start(c.Context, db, sweep.Options{Workers: r.workers, RetryFailed: c.Bool("retry-failed"), Planned: func(p sweep.Progress) {
		say("%s: %s, %s to do", s.Spec.Name, words.Count(p.Total, "run"), words.Number(p.Total-p.Earlier))
		stopDisplay = display(c, s)
	}})
	if stopDisplay == nil {
		return err
	}
	stopDisplay()
	if closeErr := r.close(); closeErr != nil {
		say("sweep: %s", closeErr)
	}
	if failures, ok := errors.AsType[sweep.AllFailed](err); ok {
		showFailures(db.Files, failures)
		return fmt.Errorf("%w, so the rest were not started; once it is fixed, start again with --retry-failed", err)
	}
	p := s.Progress()
	if c.Err() != nil {
		say("Interrupted with %s of %s finished. The same command runs the rest.", words.Number(p.Done()), words.Count(p.Total, "run"))
	}
	if err != nil {
		return err
	}
	if err := r.warnOfMixedCode(s, db); err != nil {
		return err
	}
	db.Settle()
	say("%s: %s in %s", s.Spec.Name, tally(p), roughly(time.Since(began)))
	if s.Learns() && p.Earlier == p.Total {
		say("All trials are used; raise trials to search on.")
	}
	err = reading(func(c *cli.Context, r *store.Reader) error {
		if p.Failed > 0 && p.Failed == p.Total {
			showFailures(db.Files, firstFailures(c, r, s))
		}
		return printBest(c, r, leadersOf(s))
	})(c)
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
func leadersOf(s *sweep.Sweep) analysis.Query {
	var query analysis.Query
	if s.Spec.Command != nil { // versions rank together
		query.Sweep, query.Task = s.Spec.Name, s.Problems[0].Task
		return query
	}
	for _, problem := range s.Problems {
		query.Problems = append(query.Problems, problem.ID)
	}
	return query
}

func firstFailures(c *cli.Context, r *store.Reader, s *sweep.Sweep) (failures []sweep.Failure) {
	failed := store.Filter{Problems: []int64{s.Problems[0].ID}, Status: string(sweep.Failed)}
	_ = r.EachRun(c.Context, store.Listing{Filter: failed, Columns: "id, status, error", Limit: 3}, func(run *store.Run) { // the next query meets any error again
		failures = append(failures, sweep.Failure{Run: run.ID, Reason: run.Text("error")})
	})
	return failures
}

// showFailures prints the reasons, and the end of each run's output where that differs from the one before.
func showFailures(files store.Files, failures []sweep.Failure) {
	shown := ""
	for _, failure := range failures {
		say("Run %d failed: %s", failure.Run, failure.Reason)
		log, _ := os.ReadFile(files.Log(failure.Run)) // it may have printed nothing
		if tail := program.LastLines(string(log), 15); tail != shown && tail != "" {
			shown = tail
			say("  | %s", strings.ReplaceAll(tail, "\n", "\n  | "))
		}
	}
}

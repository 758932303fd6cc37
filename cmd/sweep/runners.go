package main

import (
	"cmp"
	"runtime"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/runner/program"
	"github.com/sweep/sweep/internal/runner/slurm"
	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

// runners holds the parts that one start needs. It has a trainer or programs, and perhaps a cluster around that.
type runners struct {
	outermost sweep.Runner
	trainer   *train.Runner
	programs  *program.Runner
	cluster   *slurm.Runner
	workers   int
}

const maxWorkers = 10_000

func chooseRunners(c *cli.Context, spec *sweep.Spec) (*runners, error) {
	r := &runners{}
	if spec.Command == nil {
		r.trainer, r.workers = &train.Runner{}, runtime.GOMAXPROCS(0)
		r.outermost = r.trainer
		// With a thread of its own, the writer need not wait for a busy worker's turn to end after each call to SQLite.
		runtime.GOMAXPROCS(r.workers + 1)
	} else {
		r.programs, r.workers = &program.Runner{}, max(len(spec.GPUs), 1)
		r.outermost = r.programs
	}
	if c.String("on") == "slurm" {
		r.cluster, r.workers = &slurm.Runner{Local: r.outermost, Say: func(line string) { say("%s", line) }}, slurm.DefaultJobs
		r.outermost = r.cluster
	}
	switch r.workers = cmp.Or(c.Int("workers"), r.workers); {
	case r.workers > maxWorkers:
		return nil, usage("--workers is above the limit of %s", words.Number(maxWorkers))
	case c.Bool("keep") && c.Bool("rerun"):
		return nil, usage("give --keep or --rerun, not both")
	case r.programs == nil && (c.Bool("keep") || c.Bool("rerun")):
		return nil, usage("--keep and --rerun are about a command's code; a built-in task would give the same results again")
	}
	return r, nil
}

// check finds what is missing on this machine, before anything is written.
func (r *runners) check() error {
	switch {
	case r.cluster != nil:
		return slurm.Check()
	case r.programs != nil:
		return r.programs.CheckCommand()
	}
	return nil
}

func (r *runners) open(db *store.DB) {
	if r.cluster != nil {
		r.cluster.Open(db.Root, db.Sync)
	} else if r.programs != nil {
		r.programs.Home = db
	}
}

// close is only for a process that got to claim the sweep. Otherwise any jobs are another's.
func (r *runners) close() error {
	switch {
	case r.cluster != nil:
		return r.cluster.Close()
	case r.programs != nil:
		return r.programs.Close()
	}
	return nil
}

// settleVersion decides what becomes of finished runs if the program's code is no longer theirs.
func (r *runners) settleVersion(c *cli.Context, s *sweep.Sweep, db *store.DB) error {
	if r.programs == nil {
		return nil
	}
	code := r.programs.Code()
	others, over, err := db.OtherCode(s.Spec, code.Hash)
	switch {
	case err != nil:
		return err
	case c.Bool("rerun"): // while a version is unfinished, the same command must resume it
		s.Problems[0].NewVersion = len(others) > 0 || over
	case len(others) > 0 && c.Bool("keep"):
		return db.KeepFor(s.Spec, code.Hash)
	case len(others) > 0:
		return usage("the code has changed since this sweep's finished runs: %s\nPass --keep if they still count, or --rerun to run everything as a new version.",
			words.List(program.Changed(code, others)))
	}
	return nil
}

// warnOfMixedCode tells of an edit that was made while the sweep ran.
func (r *runners) warnOfMixedCode(s *sweep.Sweep, db *store.DB) error {
	if r.programs == nil {
		return nil
	}
	code := r.programs.Code()
	others, _, err := db.OtherCode(s.Spec, code.Hash)
	if len(others) > 0 {
		advise("The code changed while the sweep ran (" + words.List(program.Changed(code, others)) + "), so its runs may not be comparable. " +
			"Start again with --rerun to repeat them, or with --keep if they count.")
	}
	return err
}

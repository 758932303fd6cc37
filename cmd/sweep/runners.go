package main

import (
	"errors"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/runner/program"
	"github.com/sweep/sweep/internal/runner/slurm"
	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/sweepfile"
)

// runners holds the parts that one start needs. It has a trainer or programs, and perhaps a cluster around that.
type runners struct {
	outermost engine.Runner
	trainer   *train.Runner
	programs  *program.Runner
	cluster   *slurm.Runner
	workers   int
}

const maxWorkers = 10_000

func chooseRunners(c *cli.Context, spec *sweepfile.Spec) (*runners, error) {
	r := &runners{}
	if spec.Command == nil {
		r.trainer = &train.Runner{}
		r.outermost = r.trainer
		r.workers = runtime.GOMAXPROCS(0)
	} else {
		r.programs = &program.Runner{WatchFolder: true}
		r.outermost = r.programs
		r.workers = max(len(spec.GPUs), 1)
	}
	if c.String("on") == "slurm" {
		r.cluster = &slurm.Runner{Local: r.outermost, Say: sayLine}
		r.outermost = r.cluster
		r.workers = slurm.DefaultJobs
		// A lost connection must not cancel the jobs, as an orderly end would. The next start takes them over.
		signal.Reset(syscall.SIGHUP)
	}
	if c.IsSet("workers") {
		r.workers = c.Int("workers")
	}
	switch {
	case r.workers > maxWorkers:
		return nil, usage("--workers is above the limit of %s", words.Number(maxWorkers))
	case r.workers > 1 && spec.Outputs != nil:
		return nil, spec.Blame(errors.New("with several workers, outputs cannot tell whose file is whose; "+
			"have the program write into {run_dir}, or pass --workers 1"), "outputs")
	case c.Bool("keep") && c.Bool("rerun"):
		return nil, usage("give --keep or --rerun, not both")
	case r.programs == nil && (c.Bool("keep") || c.Bool("rerun")):
		return nil, usage("--keep and --rerun are about a command's code; " +
			"a built-in task would give the same results again")
	}
	return r, nil
}

func sayLine(line string) { say("%s", line) }

// warn points out what the runner takes for a slip in the file.
func (r *runners) warn() {
	if r.programs != nil {
		advise(r.programs.Warnings()...)
	}
}

// check finds what is missing on this machine, before anything is written.
func (r *runners) check() error {
	r.warn()
	switch {
	case r.cluster != nil:
		return slurm.Check()
	case r.programs != nil:
		return r.programs.CheckCommand()
	}
	return nil
}

func (r *runners) open(db *database.DB) error {
	switch {
	case r.cluster != nil:
		shared, err := db.SharedFolder()
		r.cluster.Open(db.Root, shared, db.Sync)
		return err
	case r.programs != nil:
		r.programs.Home = db
	}
	return nil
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

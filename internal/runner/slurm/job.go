package slurm

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime"
	"strconv"
	"syscall"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/internal/sweepfile"
)

// JobCommand is the argument with which a batch script calls Work.
const JobCommand = "__job"

// Work carries out the task in a folder, on a compute node. It never opens the database.
func Work(ctx context.Context, folder string) error {
	// Only SIGTERM ends a job. SIGINT, which ends the caller's context too, may be a warning for the program.
	ctx, stop := signal.NotifyContext(context.WithoutCancel(ctx), syscall.SIGTERM)
	defer stop()

	t := task{folder: folder}
	o, err := t.readOrder()
	if err != nil {
		return err
	}
	o.skipFinished(t)
	events, err := newEventWriter(ctx, t)
	if err != nil {
		return err
	}
	err = carryOut(ctx, t, o, events)
	done := err == nil && ctx.Err() == nil
	return errors.Join(err, events.close(done))
}

func carryOut(ctx context.Context, t task, o *order, events *eventWriter) error {
	spec, err := sweepfile.Parse(o.SpecPath, o.SpecText)
	if err != nil {
		return err
	}
	var runner engine.Runner = &train.Runner{}
	workers := allottedCores()
	if spec.Command != nil {
		programs := newNodeRunner(t, nodeHome{Files: database.Files{Root: o.RunsRoot}, eventWriter: events})
		defer programs.Close()
		programs.Expected = o.Code
		runner = programs
		workers = 1
	}
	s, err := engine.New(spec, runner)
	if err != nil {
		return err
	}
	for _, problem := range s.Problems {
		if problem.Task == o.Task && problem.Fingerprint == o.Fingerprint {
			return s.Execute(ctx, events, problem, o.Configs, o.Cohort, workers)
		}
	}
	return errors.New("the data has changed since the sweep was started")
}

func allottedCores() int {
	cores, _ := strconv.Atoi(os.Getenv("SLURM_CPUS_PER_TASK")) // unset, unless the job asked for some
	return min(max(cores, 1), runtime.GOMAXPROCS(0))
}

package slurm

import (
	"context"
	"errors"
	"os"
	"runtime"
	"strconv"
	"time"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/runner/program"
	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/internal/support/clock"
	"github.com/sweep/sweep/internal/sweepfile"
)

// JobCommand is the argument with which a batch script calls Work.
const JobCommand = "__job"

// startProgramsFor is how long a job goes on starting programs.
// Short runs thus share a job, and a long one has the job's time limit to itself.
const startProgramsFor = 2 * time.Minute

// Work carries out the task in a folder, on a compute node. It never opens the database.
func Work(ctx context.Context, folder string) error {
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
		programs := &program.Runner{Home: nodeHome{Files: database.Files{Root: o.RunsRoot}, eventWriter: events}}
		defer programs.Close()
		runner = &nodeRunner{Runner: programs, task: t, startUntil: time.Now().Add(startProgramsFor)}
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

// nodeHome is the program.Home of a compute node.
type nodeHome struct {
	database.Files
	*eventWriter
}

// A nodeRunner runs programs until its time is up, and stops those that the starting process has pruned.
type nodeRunner struct {
	*program.Runner
	task       task
	startUntil time.Time // after which no program but the first is started
	hasRun     bool
}

// Run runs one program. One that it skips stays pending, for the starting process to deal with.
func (r *nodeRunner) Run(ctx context.Context, job engine.Job) error {
	a := job.Attempts[0]
	timeIsUp := r.hasRun && time.Now().After(r.startUntil)
	if timeIsUp || r.task.isStopRequested(a.ID) {
		return nil
	}
	r.hasRun = true

	watching, stopWatching := context.WithCancel(ctx)
	defer stopWatching()
	go func() {
		for clock.Sleep(watching, filePoll) {
			if r.task.isStopRequested(a.ID) {
				a.Stop()
			}
		}
	}()
	return r.Runner.Run(ctx, job)
}

package slurm

import (
	"context"
	"os"
	"os/signal"
	"sync/atomic"
	"time"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/runner/program"
	"github.com/sweep/sweep/internal/support/clock"
)

// startProgramsFor is how long a job goes on starting programs.
// Short runs thus share a job, and a long one has the job's time limit to itself.
const startProgramsFor = 2 * time.Minute

// untilSlurmKills is a grace period longer than any cluster's, so that Slurm's own is the one that counts.
const untilSlurmKills = 24 * time.Hour

const finishedAfterWarning = "A program exited with 0 after Slurm's warning signal, so its run counts as finished. " +
	"One that stops early should requeue its job with `scontrol requeue`; it then runs again."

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

	warnings chan os.Signal
	isWarned atomic.Bool
}

func newNodeRunner(t task, home nodeHome) *nodeRunner {
	r := &nodeRunner{
		Runner:     &program.Runner{Home: home, Grace: untilSlurmKills},
		task:       t,
		startUntil: time.Now().Add(startProgramsFor),
		warnings:   make(chan os.Signal, len(warningSignals)),
	}
	signal.Notify(r.warnings, warningSignals...)
	go r.passOnWarnings()
	return r
}

// passOnWarnings lets the program have the signals that are sent to the batch script, as by --signal=B:USR1.
func (r *nodeRunner) passOnWarnings() {
	for warning := range r.warnings {
		r.isWarned.Store(true)
		r.Signal(warning)
	}
}

// Run runs one program. One that it skips stays pending, for the starting process to deal with.
func (r *nodeRunner) Run(ctx context.Context, job engine.Job) error {
	a := job.Attempts[0]
	// A warning comes only once, so a later program would meet the time limit without one.
	timeIsUp := r.hasRun && (time.Now().After(r.startUntil) || r.isWarned.Load())
	if timeIsUp || r.task.isStopRequested(a.ID) {
		return nil
	}
	r.hasRun = true

	watching, stopWatching := context.WithCancel(ctx)
	defer stopWatching()
	go r.stopOnRequest(watching, a)
	err := r.Runner.Run(ctx, job)
	if r.isWarned.Load() && a.Status == record.Completed && ctx.Err() == nil {
		a.Announce(finishedAfterWarning)
	}
	return err
}

func (r *nodeRunner) stopOnRequest(ctx context.Context, a *engine.Attempt) {
	for clock.Sleep(ctx, filePoll) {
		if r.task.isStopRequested(a.ID) {
			a.Stop()
		}
	}
}

// Close ends what the programs needed.
func (r *nodeRunner) Close() error {
	signal.Stop(r.warnings)
	close(r.warnings)
	return r.Runner.Close()
}

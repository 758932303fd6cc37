// Package slurm is the runner for a Slurm cluster. Slurm schedules; jobs run this same program and report through
// files.
package slurm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/input"
	"github.com/sweep/sweep/internal/sweepfile"
)

// DefaultJobs is how many jobs are in flight unless the user says otherwise.
const DefaultJobs = 16

const (
	// minBuiltInRuns is the fewest built-in runs that are worth a job's wait in the queue.
	minBuiltInRuns = 64
	// pollPerWorker spaces out the looks at each task's files when many jobs are in flight.
	pollPerWorker = 2 * time.Millisecond
	// cancelTimeout is how long Close waits for Slurm.
	cancelTimeout = 20 * time.Second
)

// A Runner hands jobs to Slurm. Call Open before the sweep starts and Close after it.
type Runner struct {
	// Local is the runner that the jobs use. Here it only checks the spec.
	Local engine.Runner
	// Say gives the user a line of news.
	Say func(line string)

	spec     *sweepfile.Spec
	specPath string // absolute

	runsRoot  string
	spool     spool
	sync      func() error
	earlier   func() earlierTasks
	submitter *submitter
	queue     queue
}

// Check reports a machine that cannot submit jobs.
func Check() error {
	if _, err := exec.LookPath("sbatch"); err != nil {
		return input.Error{Err: errors.New("sbatch was not found; --on slurm runs on a cluster's login node")}
	}
	return nil
}

// Script returns the batch script. Parameter values never enter it, and paths only in quotes.
func Script(spec *sweepfile.Spec, workFolder, binary, batchFolder string) string {
	script := batchScript{
		options:     spec.Slurm.Options,
		setup:       spec.Slurm.Setup,
		workFolder:  workFolder,
		binary:      binary,
		batchFolder: batchFolder,
	}
	return script.String()
}

func checkSpec(spec *sweepfile.Spec) error {
	for _, option := range spec.Slurm.Options {
		if err := checkNotReserved(option); err != nil {
			return spec.Blame(err, "slurm", "options")
		}
		if err := checkQuotable(option); err != nil {
			return spec.Blame(err, "slurm")
		}
	}
	if spec.GPUs != nil {
		err := errors.New("on a cluster Slurm hands out the devices; ask for them with gpus under [slurm]")
		return spec.Blame(err, "gpus")
	}
	return nil
}

// Problems returns those of the local runner, marked as remote.
func (r *Runner) Problems(spec *sweepfile.Spec) ([]*engine.Problem, error) {
	if err := checkSpec(spec); err != nil {
		return nil, err
	}
	specPath, err := filepath.Abs(spec.Path)
	if err != nil {
		return nil, err
	}
	r.spec = spec
	r.specPath = specPath

	problems, err := r.Local.Problems(spec)
	for _, problem := range problems {
		problem.Remote = true
	}
	return problems, err
}

// Open says where the runs' files go, where the jobs' own may, and how to make sure that what was recorded is on disk.
func (r *Runner) Open(runsRoot, sharedFolder string, syncRecord func() error) {
	r.runsRoot = runsRoot
	r.sync = syncRecord
	r.spool = spool(filepath.Join(sharedFolder, SpoolName(r.spec.Name)))
	// The spool is read at the first job, when the sweep has been claimed and no other process changes it.
	r.earlier = sync.OnceValue(func() earlierTasks {
		return findEarlierTasks(r.spool, r.spec.Pruning())
	})
	r.submitter = &submitter{spool: r.spool, options: r.spec.Slurm.Options, script: r.script, say: r.Say}
	r.queue.spool = r.spool
}

func (r *Runner) script(binary, batchFolder string) string {
	return Script(r.spec, filepath.Dir(r.specPath), binary, batchFolder)
}

// Pack puts the runs of earlier tasks first, as they were, and shares out the rest among the workers.
func (r *Runner) Pack(attempts []*engine.Attempt, workers int) [][]*engine.Attempt {
	jobs, rest := r.earlier().regroup(attempts)
	if len(rest) == 0 {
		return jobs
	}
	size := (len(rest) + workers - 1) / workers
	if rest[0].Problem.Repeatable {
		size = max(size, minBuiltInRuns)
	}
	return slices.AppendSeq(jobs, slices.Chunk(rest, size))
}

// Run submits the job, and again what is left of it, until every attempt has ended.
func (r *Runner) Run(ctx context.Context, job engine.Job) error {
	earlier := r.earlier().of(job.Attempts[0])
	poll := filePoll + time.Duration(job.Worker)*pollPerWorker
	tries := 0 // since there was progress
	var firstSteps map[int64]int64
	for {
		job.Attempts = stillToRun(job.Attempts)
		if len(job.Attempts) == 0 {
			return nil
		}
		t, err := r.taskFor(ctx, job, earlier)
		if err != nil {
			return err
		}
		earlier = nil
		tries++

		w := newWatcher(t, job.Attempts)
		w.earlierFirstSteps = firstSteps
		if err := r.await(ctx, w, poll, tries); err != nil {
			return err
		}
		if w.ended > 0 || w.hasResumedLater() {
			tries = 0
		}
		firstSteps = w.firstSteps
	}
}

// stillToRun ends the attempts that were pruned while they waited, and returns those that have not ended.
func stillToRun(attempts []*engine.Attempt) []*engine.Attempt {
	var pending []*engine.Attempt
	for _, a := range attempts {
		if a.Status == record.Pending && a.IsStopped() {
			a.End(record.End{Outcome: record.Stopped})
		}
		if a.Status == record.Pending {
			pending = append(pending, a)
		}
	}
	return pending
}

// taskFor takes over the earlier task if there is one, and otherwise submits the job.
func (r *Runner) taskFor(ctx context.Context, job engine.Job, earlier *earlierTask) (task, error) {
	if earlier != nil {
		return earlier.task, nil
	}
	return r.submitter.submit(ctx, r.orderFor(job))
}

// await follows a task to its end, and removes its files once what they said is safe in the record.
func (r *Runner) await(ctx context.Context, w *watcher, poll time.Duration, tries int) error {
	last, err := w.follow(ctx, &r.queue, poll)
	if err != nil {
		return err
	}
	if last.state == stateRequeued { // Slurm would let it wait for minutes
		_ = last.cluster.cancel(ctx, last.jobID) // if it does start again, it finds no order
	}
	endedEarly, err := w.conclude(last.state, tries)
	if endedEarly {
		r.Say(fmt.Sprintf("The Slurm job %s ended early (%s); submitting its unfinished runs again.",
			cmp.Or(last.jobID, w.task.name()), last.state.inWords()))
	}
	if err := errors.Join(err, r.sync()); err != nil {
		return err
	}
	_ = os.RemoveAll(w.task.folder) // what cannot go now goes at Close
	return nil
}

// Close cancels the jobs that are left, and removes their files.
func (r *Runner) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), cancelTimeout)
	defer cancel()
	batches := r.spool.batches()
	entries, queueErr := r.spool.squeue(ctx, batches)
	if err := errors.Join(queueErr, cancelUnfinished(ctx, entries)); err != nil {
		return fmt.Errorf("jobs may be left in the queue, named %s: %w", strings.Join(batches, ", "), err)
	}
	r.clearSpool(entries)
	return nil
}

// clearSpool removes the spool, unless programs are still in their grace period. The next start then takes over their
// tasks: it keeps their last points, and starts no run that is still saving. It also clears whatever cannot go now.
func (r *Runner) clearSpool(entries map[string]queueEntry) {
	isInUse := false
	for _, t := range r.spool.tasks() {
		isRunning := !entries[t.name()].state.isFinal() && len(t.eventFiles()) > 0
		if isRunning && r.spec.Command != nil {
			isInUse = true
		} else {
			_ = os.RemoveAll(t.folder)
		}
	}
	if !isInUse {
		_ = os.RemoveAll(string(r.spool))
	}
}

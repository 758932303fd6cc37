// Package slurm is the runner for a Slurm cluster. Slurm schedules; jobs run this same program and report through files.
package slurm

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/sweep/sweep/internal/runner/program"
	"github.com/sweep/sweep/sweep"
)

// DefaultJobs is how many jobs are in flight unless the user says otherwise.
const DefaultJobs = 16

// maxTries bounds how often runs are submitted without any of them finishing.
const maxTries = 3

// A Runner hands jobs to Slurm. Call Open before the sweep starts and Close after it.
type Runner struct {
	// Local is the runner that the jobs use. Here it only checks the spec.
	Local sweep.Runner
	Say   func(line string)

	spec      *sweep.Spec
	specPath  string
	runsRoot  string
	spool     string
	sync      func() error
	queue     queue
	submitter submitter

	findEarlier sync.Once
	earlier     map[int64]*earlierTask // by run
}

// An earlierTask was submitted by a starting process that has since died.
type earlierTask struct {
	task
	order *order
}

// Problems returns those of the local runner, marked as remote.
func (r *Runner) Problems(spec *sweep.Spec) (problems []*sweep.Problem, err error) {
	if err := checkOptions(spec); err != nil {
		return nil, err
	}
	if r.specPath, err = filepath.Abs(spec.Path); err != nil {
		return nil, err
	}
	r.spec = spec
	problems, err = r.Local.Problems(spec)
	for _, problem := range problems {
		problem.Remote = true
	}
	return problems, err
}

// Check reports a machine that cannot submit jobs.
func Check() error {
	if _, err := exec.LookPath("sbatch"); err != nil {
		return sweep.InputError{Err: errors.New("sbatch was not found; --on slurm runs on a cluster's login node")}
	}
	return nil
}

// Open says where the runs' files go, and how to make sure that what was recorded is on disk.
func (r *Runner) Open(runsRoot string, sync func() error) {
	r.runsRoot, r.sync, r.submitter.Runner = runsRoot, sync, r
	r.spool = filepath.Join(runsRoot, fmt.Sprintf("slurm-%.6x", sha256.Sum256([]byte(r.spec.Name))))
}

func (r *Runner) batches() (names []string) {
	entries, _ := os.ReadDir(r.spool) // there may be none yet
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

func (r *Runner) earlierTaskOf(a *sweep.Attempt) *earlierTask {
	r.findEarlier.Do(func() {
		r.earlier = map[int64]*earlierTask{}
		for _, batch := range r.batches() {
			entries, _ := os.ReadDir(filepath.Join(r.spool, batch))
			for _, entry := range entries {
				index, _ := strconv.Atoi(entry.Name())
				r.remember(task{batch, index, filepath.Join(r.spool, batch, entry.Name())})
			}
		}
	})
	if t := r.earlier[a.ID]; t != nil && t.order.Problem == a.Problem.ID {
		return t
	}
	return nil
}

func (r *Runner) remember(t task) {
	o, err := t.read()
	if err != nil || o.Rule != r.spec.Prune.String() {
		return
	}
	earlier := &earlierTask{task: t, order: o}
	for _, config := range o.Configs {
		for _, run := range config.Runs {
			if run.Status == sweep.Pending {
				r.earlier[run.ID] = earlier
			}
		}
	}
}

// leastTrained is the fewest built-in runs that are worth a job's wait in the queue.
const leastTrained = 64

// Pack puts the runs of earlier tasks first, as they were, and shares out the rest among the workers.
func (r *Runner) Pack(attempts []*sweep.Attempt, workers int) (jobs [][]*sweep.Attempt) {
	var rest []*sweep.Attempt
	places := map[*earlierTask]int{}
	for _, a := range attempts {
		if t := r.earlierTaskOf(a); t == nil {
			rest = append(rest, a)
		} else if place, ok := places[t]; ok {
			jobs[place] = append(jobs[place], a)
		} else {
			places[t], jobs = len(jobs), append(jobs, []*sweep.Attempt{a})
		}
	}
	size := (len(rest) + workers - 1) / workers
	if attempts[0].Problem.StateBytes != nil {
		size = max(size, leastTrained)
	}
	return slices.AppendSeq(jobs, slices.Chunk(rest, max(size, 1)))
}

// Run submits the job, and again what is left of it, until every attempt has ended.
func (r *Runner) Run(ctx context.Context, job sweep.Job) error {
	earlier := r.earlierTaskOf(job.Attempts[0])
	for tries := 1; ; tries++ {
		job.Attempts = slices.DeleteFunc(job.Attempts, func(a *sweep.Attempt) bool {
			if a.Status == sweep.Pending && a.IsStopped() {
				a.End(sweep.Outcome{})
			}
			return a.Status != sweep.Pending
		})
		if len(job.Attempts) == 0 {
			return nil
		}
		var t task
		var err error
		if earlier != nil {
			t, earlier = earlier.task, nil
		} else if t, err = r.submitter.submit(ctx, r.orderOf(job)); err != nil {
			return err
		}
		w := newWatcher(t, job.Attempts)
		// With many jobs in flight, each one's files are looked at less often.
		last, err := w.follow(ctx, &r.queue, filePoll+time.Duration(job.Worker)*2*time.Millisecond)
		if err == nil {
			err = errors.Join(r.conclude(ctx, w, last, tries), r.sync())
		}
		if err != nil {
			return err
		}
		if _ = os.RemoveAll(t.folder); w.finished > 0 { // what cannot go now goes at Close
			tries = 0
		}
	}
}

func (r *Runner) orderOf(job sweep.Job) *order {
	problem := job.Attempts[0].Problem
	o := &order{
		SpecPath: r.specPath, SpecText: r.spec.Text, Task: problem.Task, Fingerprint: problem.Fingerprint, Problem: problem.ID,
		Rule: r.spec.Prune.String(), Configs: job.Cohort, Cohort: job.Cohort != nil, RunsRoot: r.runsRoot,
	}
	for i := 0; i < len(job.Attempts) && !o.Cohort; i++ {
		a := job.Attempts[i]
		if i == 0 || a.Config != job.Attempts[i-1].Config {
			o.Configs = append(o.Configs, &sweep.Config{Params: a.Config.Params})
		}
		last := o.Configs[len(o.Configs)-1]
		last.Runs = append(last.Runs, a.Run)
	}
	return o
}

// conclude decides about the runs that a task left open. Those that it does not end are submitted again.
func (r *Runner) conclude(ctx context.Context, w *watcher, last sighting, tries int) error {
	if last.state == "REQUEUED" { // Slurm would let it wait for minutes
		_, _ = call(ctx, "", "scancel", last.id) // if it does start again, it finds no order
	}
	output, _ := os.ReadFile(w.task.path("output"))
	limit := limitHit(last.state, string(output))
	w.done = w.done && slices.Contains([]string{"", "COMPLETED", "OUT_OF_MEMORY"}, last.state)
	for id, result := range w.failures {
		if w.done && limit != nil && wasKilled(result) {
			w.end(w.open[id], sweep.Outcome{Err: limit})
		} else if w.done || id != w.latest { // the job outlived it, so it failed by itself
			w.end(w.open[id], sweep.Outcome{Err: errors.New(result.Error)})
		}
	}
	if w.done || len(w.open) == 0 {
		return nil
	}
	fate := strings.ToLower(strings.ReplaceAll(cmp.Or(last.state, "LOST"), "_", " "))
	// Only runs that were under way are to blame, and for a limit only if no others had used it up.
	if w.finished == 0 && (limit != nil || tries >= maxTries) {
		cause := cmp.Or(limit, fmt.Errorf("the Slurm job ended early %d times, the last as: %s", tries, fate))
		for id := range w.startIn {
			w.end(w.open[id], sweep.Outcome{Err: cause})
		}
		if len(w.startIn) == 0 {
			return fmt.Errorf("no run could start: %w. Its output ends:\n%s", cause, program.LastLines(string(output), 15))
		}
	}
	if len(w.open) > 0 {
		r.Say(fmt.Sprintf("The Slurm job %s ended early (%s); submitting its unfinished runs again.", cmp.Or(last.id, w.task.key()), fate))
	}
	return nil
}

// Close cancels the jobs that are left, and removes their files.
func (r *Runner) Close() error {
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	if batches := r.batches(); len(batches) > 0 {
		found, err := look(ctx, batches)
		var ids []string
		for _, s := range found {
			if id, _, _ := strings.Cut(s.id, "_"); !isOver(s.state) && !slices.Contains(ids, id) {
				ids = append(ids, id)
			}
		}
		if len(ids) > 0 {
			_, err = call(ctx, "", "scancel", append([]string{"--quiet"}, ids...)...)
		}
		if err != nil {
			return fmt.Errorf("jobs may be left in the queue, named %s: %w", strings.Join(batches, ", "), err)
		}
	}
	_ = os.RemoveAll(r.spool) // a job that is still dying may hold a file; the next start clears it
	return nil
}

package slurm

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/sweep/sweep/internal/support/clock"
	"github.com/sweep/sweep/sweep"
)

// A watcher replays one task's events on its attempts.
type watcher struct {
	task     task
	open     map[int64]*sweep.Attempt // those that have not ended
	offsets  map[string]int64
	startIn  map[int64]string // the file in which each run last began; others' news of it is stale
	latest   int64            // the run that began last
	done     bool
	finished int
	// A program that Slurm kills looks like one that failed, so failures wait until the job's own fate is known.
	failures map[int64]*sweep.Result
}

func newWatcher(t task, attempts []*sweep.Attempt) *watcher {
	w := &watcher{task: t, open: map[int64]*sweep.Attempt{}, offsets: map[string]int64{}, startIn: map[int64]string{}, failures: map[int64]*sweep.Result{}}
	for _, a := range attempts {
		w.open[a.ID] = a
	}
	return w
}

func (w *watcher) read() {
	for _, path := range w.task.eventFiles() {
		w.offsets[path] = readFrames(path, w.offsets[path], func(f frame) {
			for _, event := range f.Events {
				w.replay(path, event)
			}
			w.done = w.done || f.Done
		})
	}
	for _, a := range w.open {
		if a.IsStopped() {
			w.end(a, sweep.Outcome{})
		}
	}
}

func (w *watcher) replay(path string, event sweep.Event) {
	a := w.open[event.Run]
	if a == nil {
		return
	}
	if !event.Started.IsZero() && path >= w.startIn[a.ID] {
		w.startIn[a.ID], w.latest = path, a.ID
		delete(w.failures, a.ID)
		a.Begin(event.Origin)
	}
	if w.startIn[a.ID] != path {
		return
	}
	if len(event.Logged)+len(event.Tags) > 0 {
		a.Note(event.Logged, event.Tags)
	}
	if len(event.Series) > 0 {
		a.Report(event.Series...)
	}
	if r := event.Result; r != nil {
		if a.Seconds = r.Seconds; r.Status == sweep.Failed {
			w.failures[a.ID] = r
		} else if r.Status != sweep.Pruned || a.Problem.StateBytes != nil { // a program is pruned only by us
			w.end(a, sweep.Outcome{Status: r.Status})
		}
	}
}

func (w *watcher) end(a *sweep.Attempt, outcome sweep.Outcome) {
	if a.IsStopped() {
		_ = os.WriteFile(w.task.stopPath(a.ID), nil, 0o666) // at worst the run goes on unheard
	}
	a.End(outcome)
	delete(w.open, a.ID)
	delete(w.failures, a.ID)
	w.finished++
}

func wasKilled(r *sweep.Result) bool {
	return slices.ContainsFunc([]string{"ended by a signal (killed)", "ended by a signal (terminated)", "exit code 137", "exit code 143"},
		func(start string) bool { return strings.HasPrefix(r.Error, start) })
}

// settled reports whether the files alone say all that there is to know.
func (w *watcher) settled() bool {
	for _, r := range w.failures {
		if wasKilled(r) {
			return false
		}
	}
	return w.done
}

// lateFiles is how long a network file system may take to show what a job wrote last.
const lateFiles = time.Minute

// follow reads the task's events until it is over, and returns its last sighting.
func (w *watcher) follow(ctx context.Context, q *queue, poll time.Duration) (sighting, error) {
	defer q.watch(w.task.batch)()
	since, hasRun, overSince := time.Now(), false, time.Time{}
	for {
		s, known := q.sight(ctx, w.task, since)
		if w.read(); w.settled() {
			return sighting{s.id, "COMPLETED"}, nil
		}
		switch {
		case len(w.offsets) > 0 && !hasRun: // what squeue said before this moment is out of date
			since, hasRun = time.Now(), true
		case !known:
		case s.state == "PENDING" && hasRun, strings.HasPrefix(s.state, "REQUEUE"):
			return sighting{s.id, "REQUEUED"}, nil
		case !isOver(s.state):
		case overSince.IsZero():
			overSince = time.Now()
		case w.done, time.Since(overSince) > lateFiles, s.state != "COMPLETED" && time.Since(overSince) > time.Second:
			return s, nil
		}
		if !clock.Sleep(ctx, poll) {
			w.read()
			return s, context.Cause(ctx)
		}
	}
}

// limitHit returns the limit that ended the job, if one did. The output tells even when Slurm has forgotten the job.
func limitHit(state, output string) error {
	lower := strings.ToLower(output)
	switch {
	case state == "TIMEOUT" || strings.Contains(output, "DUE TO TIME LIMIT"):
		return errors.New("the Slurm job reached its time limit; raise time under [slurm]")
	case state == "OUT_OF_MEMORY" || strings.Contains(lower, "oom-kill") || strings.Contains(lower, "oom_kill") || strings.Contains(lower, "memory limit"):
		return errors.New("the Slurm job reached its memory limit; raise memory under [slurm]")
	}
	return nil
}

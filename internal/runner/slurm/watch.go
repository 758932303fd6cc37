package slurm

import (
	"context"
	"strings"
	"time"

	"github.com/sweep/sweep/internal/support/clock"
)

// A watcher replays one task's events on its attempts. All its maps but offsets are by run.
type watcher struct {
	task    task
	offsets map[string]int64 // how far each event file has been read
	done    bool             // the task has said that it ended by itself

	open  map[int64]*attempt // those that have not ended
	ended int

	startedIn   map[int64]string // the file in which each run last began; other files' events of it are stale
	lastStarted int64            // the run that began last

	// A program that Slurm kills looks like one that failed, so a failure's reason waits here until the job is over.
	failures map[int64]string
}

func newWatcher(t task, attempts []*attempt) *watcher {
	w := &watcher{
		task:      t,
		offsets:   map[string]int64{},
		open:      map[int64]*attempt{},
		startedIn: map[int64]string{},
		failures:  map[int64]string{},
	}
	for _, a := range attempts {
		w.open[a.ID] = a
	}
	return w
}

// read applies the events that are new, and ends the attempts that have been pruned.
func (w *watcher) read() {
	for _, path := range w.task.eventFiles() {
		w.offsets[path] = readFrames(path, w.offsets[path], func(f frame) {
			for _, e := range f.Events {
				w.apply(path, e)
			}
			w.done = w.done || f.Done
		})
	}
	for _, a := range w.open {
		if a.IsStopped() {
			endAsPruned(a)
			w.markEnded(a)
		}
	}
}

// apply handles one event from the file at path. The files of later starts have paths that sort later.
func (w *watcher) apply(path string, e event) {
	a := w.open[e.Run]
	if a == nil {
		return
	}
	if isStart(e) && path >= w.startedIn[a.ID] {
		w.startedIn[a.ID] = path
		w.lastStarted = a.ID
		delete(w.failures, a.ID)
	}
	if w.startedIn[a.ID] != path {
		return
	}
	replay(a, e)
	if reason, failed := failureOf(e); failed {
		w.failures[a.ID] = reason
	} else if endsAttempt(a, e) {
		endAsOnNode(a, e)
		w.markEnded(a)
	}
}

// markEnded stops following an attempt that has just ended. If it was pruned, the node is told.
func (w *watcher) markEnded(a *attempt) {
	if a.IsStopped() {
		w.task.requestStop(a.ID)
	}
	delete(w.open, a.ID)
	delete(w.failures, a.ID)
	w.ended++
}

// filesTellAll reports whether the task is over, and squeue has nothing to add.
func (w *watcher) filesTellAll() bool {
	for _, reason := range w.failures {
		if wasKilled(reason) {
			return false
		}
	}
	return w.done
}

// follow reads the task's events until it is over, and returns its last entry in the queue.
func (w *watcher) follow(ctx context.Context, q *queue, poll time.Duration) (queueEntry, error) {
	q.watch(w.task.batch)
	defer q.unwatch(w.task.batch)

	hasStarted := false
	staleUntil := time.Now() // what squeue was asked before this moment is out of date
	var overSince time.Time
	for {
		entry, askedAt := q.lookUp(ctx, w.task)
		w.read()
		if w.filesTellAll() {
			return queueEntry{jobID: entry.jobID, state: stateCompleted}, nil
		}
		if !hasStarted && len(w.offsets) > 0 {
			hasStarted = true
			staleUntil = time.Now()
		}

		isFresh := askedAt.After(staleUntil)
		if isFresh && isRequeued(entry.state, hasStarted) {
			return queueEntry{jobID: entry.jobID, state: stateRequeued}, nil
		}
		if isFresh && entry.state.isFinal() {
			if overSince.IsZero() {
				overSince = time.Now()
			} else if w.done || time.Since(overSince) > waitForFiles(entry.state) {
				return entry, nil
			}
		}

		if !clock.Sleep(ctx, poll) {
			w.read()
			return entry, context.Cause(ctx)
		}
	}
}

func isRequeued(state jobState, hasStarted bool) bool {
	if state == statePending {
		return hasStarted
	}
	return strings.HasPrefix(string(state), "REQUEUE")
}

// waitForFiles returns how long to go on reading after a job is over. One that completed has written a last frame,
// which a network file system may be slow to show.
func waitForFiles(state jobState) time.Duration {
	if state == stateCompleted {
		return time.Minute
	}
	return time.Second
}

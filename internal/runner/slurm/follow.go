package slurm

import (
	"context"
	"strings"
	"time"

	"github.com/sweep/sweep/internal/support/clock"
)

// follow reads the task's events until it is over, and returns its last entry in the queue.
func (w *watcher) follow(ctx context.Context, q *queue, poll time.Duration) (queueEntry, error) {
	q.watch(w.task.batch)
	defer q.unwatch(w.task.batch)

	hasStarted := false
	staleUntil := time.Now() // what squeue was asked before this moment is out of date
	var overSince time.Time
	for {
		entry, askedAt := q.lookUp(ctx, w.task)
		wasDone := w.done
		w.read()
		if w.done && len(w.failures) == 0 { // only squeue can tell whether a failure was Slurm's doing
			entry.state = stateCompleted
			return entry, nil
		}
		if w.done && !wasDone {
			q.hurry()
		}
		if !hasStarted && len(w.offsets) > 0 {
			hasStarted = true
			staleUntil = time.Now()
		}

		isFresh := askedAt.After(staleUntil)
		if isFresh && isRequeued(entry.state, hasStarted) {
			entry.state = stateRequeued
			return entry, nil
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

package slurm

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/runner/program"
)

// maxTries bounds how often runs are submitted without any of them ending, or resuming from a later checkpoint.
const maxTries = 3

// shownLines is how much of a job's output an error quotes.
const shownLines = 15

var (
	errTimeLimit   = errors.New("the Slurm job reached its time limit; raise time under [slurm]")
	errMemoryLimit = errors.New("the Slurm job reached its memory limit; raise memory under [slurm]")
)

// conclude decides about the runs that a job left open when it ended in the given state. Those that stay open are to
// be submitted again. It reports whether that is because the job ended early, and not because it had done its share.
func (w *watcher) conclude(state jobState, tries int) (endedEarly bool, err error) {
	output := w.task.output()
	limit := limitReached(state, output)
	// A job that is out of memory may lose only its program, and carry on.
	ranToEnd := w.done && (state == stateCompleted || state == stateForgotten || state == stateOutOfMemory)

	w.confirmFailures(ranToEnd, limit)
	if ranToEnd || len(w.open) == 0 {
		return false, nil
	}
	// Another try is worthwhile after progress. A limit may then have been used up by the runs that ended.
	mayTryAgain := tries < maxTries || w.hasResumedLater()
	if w.ended > 0 || limit == nil && mayTryAgain {
		return true, nil
	}

	cause := limit
	if cause == nil {
		cause = fmt.Errorf("the Slurm job ended early %d times, the last as: %s", tries, state.inWords())
	}
	if len(w.startedIn) == 0 {
		ending := program.LastLines(output, shownLines)
		return false, fmt.Errorf("no run could start: %w. Its output ends:\n%s", cause, ending)
	}
	for run := range w.startedIn { // only the runs that were under way are to blame
		w.fail(run, cause)
	}
	return len(w.open) > 0, nil
}

// confirmFailures ends the runs whose failure was not just the job's own end.
func (w *watcher) confirmFailures(ranToEnd bool, limit error) {
	for run, reason := range w.failures {
		jobOutlivedIt := ranToEnd || run != w.lastStarted
		switch {
		case ranToEnd && limit != nil:
			// Slurm does not say which process it killed, and a program may exit in any way when its child is.
			w.fail(run, fmt.Errorf("%s; %w", reason, limit))
		case jobOutlivedIt:
			w.fail(run, errors.New(reason))
		}
	}
}

func (w *watcher) fail(run int64, cause error) {
	w.end(w.open[run], record.EndOf(cause))
}

// limitReached returns the limit that ended a job, if one did. The output tells even after Slurm forgets the job.
func limitReached(state jobState, output string) error {
	if state == stateTimeout || strings.Contains(output, "DUE TO TIME LIMIT") {
		return errTimeLimit
	}
	if state == stateOutOfMemory {
		return errMemoryLimit
	}
	output = strings.ToLower(output)
	for _, sign := range []string{"oom-kill", "oom_kill", "memory limit"} {
		if strings.Contains(output, sign) {
			return errMemoryLimit
		}
	}
	return nil
}

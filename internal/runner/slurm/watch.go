package slurm

import (
	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/record"
)

// A watcher replays one task's events on its attempts. All its maps but offsets are by run.
type watcher struct {
	task    task
	offsets map[string]int64 // how far each event file has been read
	done    bool             // the task has said that it ended by itself

	announce func(text string)

	open  map[int64]*engine.Attempt // those that have not ended
	ended int

	startedIn   map[int64]string // the file in which each run last began; other files' events of it are stale
	lastStarted int64            // the run that began last

	// A program that Slurm kills looks like one that failed, so a failure's reason waits here until the job is over.
	failures map[int64]string

	// The step at which each run's reports began, in this task and in the one before it.
	firstSteps        map[int64]int64
	earlierFirstSteps map[int64]int64
}

func newWatcher(t task, attempts []*engine.Attempt) *watcher {
	w := &watcher{
		task:       t,
		announce:   attempts[0].Announce,
		offsets:    map[string]int64{},
		open:       map[int64]*engine.Attempt{},
		startedIn:  map[int64]string{},
		failures:   map[int64]string{},
		firstSteps: map[int64]int64{},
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
			w.end(a, record.End{Outcome: record.Stopped})
		}
	}
}

// apply handles one event from the file at path. The files of later starts have paths that sort later.
func (w *watcher) apply(path string, e record.Event) {
	if e.Notice != "" { // it may come after its run's end
		w.announce(e.Notice)
	}
	a := w.open[e.Run]
	if a == nil {
		return
	}
	if !e.Started.IsZero() && path >= w.startedIn[a.ID] {
		w.startedIn[a.ID] = path
		w.lastStarted = a.ID
		delete(w.failures, a.ID)
		a.Begin(e.Origin)
	}
	if w.startedIn[a.ID] != path {
		return
	}
	if len(e.Logged) > 0 || len(e.Tags) > 0 {
		a.Note(e.Logged, e.Tags)
	}
	if len(e.Series) > 0 {
		w.noteFirstStep(a.ID, e.Series[0])
		a.Report(e.Series...)
	}
	if e.End != nil {
		w.applyEnd(a, *e.End)
	}
}

func (w *watcher) applyEnd(a *engine.Attempt, end record.End) {
	a.Seconds = end.Seconds
	switch {
	case end.Outcome == record.Errored:
		w.failures[a.ID] = end.Error
	case end.Outcome == record.Stopped && !a.Problem.Repeatable:
		// Only the starting process prunes a program.
	default:
		w.end(a, end)
	}
}

func (w *watcher) noteFirstStep(run int64, series record.Series) {
	if _, known := w.firstSteps[run]; !known && len(series.Steps) > 0 {
		w.firstSteps[run] = series.Steps[0]
	}
}

// hasResumedLater reports whether a program went on from a later checkpoint than it did in the task before.
func (w *watcher) hasResumedLater() bool {
	for run, step := range w.firstSteps {
		if earlier, known := w.earlierFirstSteps[run]; known && step > earlier {
			return true
		}
	}
	return false
}

// end ends an attempt, and stops following it. If it was pruned, the node is told.
func (w *watcher) end(a *engine.Attempt, end record.End) {
	a.End(end)
	if a.IsStopped() {
		w.task.requestStop(a.ID)
	}
	delete(w.open, a.ID)
	delete(w.failures, a.ID)
	w.ended++
}

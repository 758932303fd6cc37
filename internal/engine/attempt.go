package engine

import (
	"slices"
	"sync"
	"time"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/scheduler"
	"github.com/sweep/sweep/param"
)

// An Attempt is a run while a runner has it. Its methods are safe for concurrent use.
type Attempt struct {
	*record.Run
	Problem *Problem
	Config  *record.Config
	Params  param.Values
	// Paused is the runner's own, for an attempt that waits for the next round.
	Paused any
	// Seconds is the run's share of the work, where a runner counts that. Otherwise the clock does.
	Seconds float64

	pool      *pool
	scheduler scheduler.Scheduler
	stop      *stopSignal // shared by a config's attempts

	mutex      sync.Mutex
	summarizer record.Summarizer
	restart    *record.Restart // nil unless the run may go on from earlier points
	started    time.Time
	unseen     *record.Event // what waits to be recorded; nil unless the run was begun unseen, and is not shown yet
	counted    float64       // the share of the run that progress has counted
	isClosed   bool          // it has ended, or was pruned at one of its own reports, so later ones do not count
}

// Begin records that the run starts, or starts again. The origin may be nil.
func (a *Attempt) Begin(origin *record.Origin) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	start := a.begin()
	start.Origin = origin
	a.pool.record(start)
}

// BeginUnseen is Begin for a run that may be brief. Its start and its points wait for its End, so that the run can
// be stored in one go. Show ends the wait, and so do many points.
func (a *Attempt) BeginUnseen() {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.unseen = new(a.begin())
}

// Show records what waits since BeginUnseen. From then on, nothing does.
func (a *Attempt) Show() {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.show()
}

func (a *Attempt) show() {
	if a.unseen != nil {
		a.pool.record(*a.unseen)
		a.unseen = nil
	}
}

// begin returns the event of the start.
func (a *Attempt) begin() record.Event {
	a.summarizer = record.Summarizer{}
	a.started = time.Now()
	a.Rungs = nil
	a.isClosed = false
	a.restart = nil
	// A built-in run always trains from its first epoch, but a program may go on from a checkpoint.
	if a.HasStarted && !a.Problem.Repeatable && a.pool.claim != nil {
		earlier, err := a.pool.claim.AllSeries(a.Run)
		if err != nil {
			a.pool.cancel(err)
		}
		a.restart = record.NewRestart(earlier)
	}
	a.HasStarted = true
	return record.Event{Run: a.ID, Started: a.started, Resumes: a.restart != nil}
}

// Log records one point.
func (a *Attempt) Log(step int, name string, value float64) {
	a.Report(record.Series{Name: name, Steps: []int64{int64(step)}, Values: []float64{value}})
}

// Report records points. The caller must not change the series afterwards.
func (a *Attempt) Report(series ...record.Series) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.isClosed {
		return
	}
	if a.restart != nil {
		series = a.restart.Join(series)
	}
	kept, pruned := a.scheduler.Observe(a.Config, a.Run, series)
	if pruned {
		a.isClosed = true
		a.Stop()
	}
	a.recordPoints(kept)
	a.countEpochs()
}

// maxUnseenPoints bounds what waits outside the writer's queue, which cannot hold a worker back for it.
const maxUnseenPoints = 1000

func (a *Attempt) recordPoints(all []record.Series) {
	a.summarizer.Add(all...)
	switch {
	case a.unseen == nil:
		a.pool.record(record.Event{Run: a.ID, Series: all})
		return
	case a.unseen.Series == nil:
		a.unseen.Series = slices.Clip(all)
	default:
		a.unseen.Series = append(a.unseen.Series, all...)
	}
	if a.unseen.Points() > maxUnseenPoints {
		a.show()
	}
}

// countEpochs lets progress move within a run whose length is known.
func (a *Attempt) countEpochs() {
	if a.Problem.Epochs == nil {
		return
	}
	first := a.summarizer.Position(a.Problem.Metrics[0])
	a.count(float64(a.summarizer.Series[first].Points()) / float64(a.Problem.Epochs(a.Params)))
}

func (a *Attempt) count(share float64) {
	a.pool.progress.worked(share - a.counted)
	a.counted = share
}

// Note records parameters and tags that the program reported itself.
func (a *Attempt) Note(params param.Values, tags map[string]string) {
	a.pool.record(record.Event{Run: a.ID, Logged: params, Tags: tags})
}

// Announce tells the user something, once for each text however many runs say it.
func (a *Attempt) Announce(text string) { a.pool.announce(a.ID, text) }

// End records how the run ended, of which the runner gives the outcome and any error. An attempt that never ends
// stays pending.
func (a *Attempt) End(end record.End) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.restart != nil {
		a.recordPoints(a.restart.Rest())
	}
	if a.IsStopped() || end.Outcome == record.Stopped {
		end = record.End{Outcome: record.Stopped, PrunedBy: a.scheduler.Rule()}
	}
	end.Time = time.Now()
	end.Seconds = a.Seconds
	if end.Seconds == 0 && !a.started.IsZero() {
		end.Seconds = end.Time.Sub(a.started).Seconds()
	}
	summary := a.summarizer.Summary()
	verdict := a.pool.objectives.Judge(end, summary)
	a.Status = verdict.Status
	a.Paused = nil
	a.isClosed = true
	a.scheduler.Ended(a.Config, a.Run)
	a.count(1)
	a.recordEnd(&end)
	a.pool.ended(Ending{Run: a.Run, Summary: summary, Verdict: verdict})
}

func (a *Attempt) recordEnd(end *record.End) {
	event := record.Event{Run: a.ID}
	if a.unseen != nil {
		event = *a.unseen
		a.unseen = nil
	}
	event.End = end
	a.pool.record(event)
}

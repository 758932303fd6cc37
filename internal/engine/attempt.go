package engine

import (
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
	startWaits bool    // to be recorded
	counted    float64 // the share of the run that progress has counted
	isClosed   bool    // it has ended, or was pruned at one of its own reports, so later ones do not count
}

// Begin records that the run starts, or starts again. The origin may be nil.
func (a *Attempt) Begin(origin *record.Origin) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.begin()
	a.record(record.Event{Origin: origin})
}

// BeginUnseen is Begin for a run that may be brief. Its start waits for its first points, or for ShowStart, so that
// the run can be stored in one go.
func (a *Attempt) BeginUnseen() {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.begin()
}

// ShowStart records the start, if that is still waiting.
func (a *Attempt) ShowStart() {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.startWaits {
		a.record(record.Event{})
	}
}

func (a *Attempt) begin() {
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
	a.startWaits = true
}

// record passes on an event of this run, with the run's start if that is waiting.
func (a *Attempt) record(event record.Event) {
	event.Run = a.ID
	if a.startWaits {
		event.Started = a.started
		event.Resumes = a.restart != nil
		a.startWaits = false
	}
	a.pool.record(event)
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

func (a *Attempt) recordPoints(all []record.Series) {
	a.summarizer.Add(all...)
	a.record(record.Event{Series: all})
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
	a.record(record.Event{End: &end})
	a.pool.ended(Ending{Run: a.Run, Summary: summary, Verdict: verdict})
}

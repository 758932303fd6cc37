package sweep

import (
	"fmt"
	"sync"
	"time"

	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/param"
)

// An Attempt is a run while a runner has it. Its methods are safe for concurrent use.
type Attempt struct {
	*Run
	Problem *Problem
	Config  *Config
	Params  param.Values
	// Paused is the runner's own, for an attempt that waits for the next round.
	Paused any
	// Seconds is the run's share of the work, where a runner counts that. Otherwise the clock does.
	Seconds float64

	pool  *pool
	judge *judge // nil without pruning
	stop  *stop  // shared by a config's attempts; nil unless they are judged as they report

	mutex   sync.Mutex
	tally   Tally
	started time.Time
	counted float64 // share of the run that progress has counted
	cut     bool    // pruned at one of its own reports, so later ones do not count
}

// A stop is closed when a config is pruned.
type stop struct {
	once sync.Once
	done chan struct{}
}

// Begin records that the run starts, or starts again. The origin may be nil.
func (a *Attempt) Begin(origin *Origin) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.tally, a.started, a.Rungs, a.cut = Tally{Metrics: make([]Latest, 0, len(a.Problem.Metrics))}, time.Now(), nil, false
	a.pool.record(Event{Run: a.ID, Started: a.started, Origin: origin})
}

// Log records one point.
func (a *Attempt) Log(step int, name string, value float64) {
	a.Report(Series{name, []int64{int64(step)}, []float64{value}})
}

// Report records points. The caller must not change the series afterwards.
func (a *Attempt) Report(series ...Series) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.cut {
		return
	}
	if a.judge != nil {
		series = a.judge.hear(a, series)
	}
	for _, s := range series {
		a.tally.Add(s)
	}
	a.pool.record(Event{Run: a.ID, Series: series})
	if epochs := a.Params.Float("epochs"); a.Problem.Metrics != nil && epochs > 0 {
		a.count(float64(a.tally.Steps()) / epochs)
	}
}

// Note records parameters and tags that the program reported itself.
func (a *Attempt) Note(params param.Values, tags map[string]string) {
	a.pool.record(Event{Run: a.ID, Logged: params, Tags: tags})
}

func (a *Attempt) count(share float64) {
	a.pool.progress.add(share - a.counted)
	a.counted = share
}

// Stopped is closed when the run has been pruned. The runner should then stop it and call End.
func (a *Attempt) Stopped() <-chan struct{} {
	if a.stop == nil {
		return nil
	}
	return a.stop.done
}

// Stop prunes the attempt's config.
func (a *Attempt) Stop() {
	if a.stop != nil {
		a.stop.once.Do(func() { close(a.stop.done) })
	}
}

// IsStopped reports whether Stopped is closed.
func (a *Attempt) IsStopped() bool {
	select {
	case <-a.Stopped():
		return true
	default:
		return false
	}
}

// An Outcome is what a runner knows of how a run ended.
type Outcome struct {
	Err    error  // why it failed
	Status Status // Diverged or Pruned, where the runner knows; otherwise the points decide
}

// End records the result. An attempt that never ends stays pending.
func (a *Attempt) End(outcome Outcome) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	spec := a.pool.spec
	if a.IsStopped() {
		outcome.Status = Pruned
	}
	if outcome.Err == nil && outcome.Status == "" {
		outcome.Err = a.tally.missing(spec.Metric)
	}
	result := a.tally.Result(spec.Metric, outcome)
	if result.Seconds = a.Seconds; a.Seconds == 0 && !a.started.IsZero() {
		result.Seconds = time.Since(a.started).Seconds()
	}
	if result.Status == Pruned {
		result.PrunedBy = spec.Prune.String()
	}
	a.Status, a.Paused = result.Status, nil
	if a.judge != nil {
		a.judge.ended(a.Config, &a.tally, a.Status)
	}
	a.count(1)
	a.pool.record(Event{Run: a.ID, Result: result})
	a.pool.ended(a.Run, result)
}

// Result turns an outcome into a status.
func (t *Tally) Result(metric string, outcome Outcome) *Result {
	result := &Result{Status: outcome.Status, Tally: *t}
	switch {
	case t.Blown(metric):
		result.Status = Diverged
	case result.Status != "":
	case outcome.Err != nil:
		result.Status, result.Error = Failed, outcome.Err.Error()
	default:
		result.Status = Completed
	}
	return result
}

// NeverReported starts the error of a run that ended well, but without the sweep's metric.
const NeverReported = "never reported "

func (t *Tally) missing(metric string) error {
	if t.Find(metric) != nil || metric == "" && (t.Find("val_loss") != nil || t.Find("loss") != nil) {
		return nil
	}
	if metric == "" {
		metric = "val_loss or loss"
	}
	if len(t.Metrics) == 0 {
		return fmt.Errorf(NeverReported+"%s, or any other metric; print a line such as val_loss=0.25", metric)
	}
	var names []string
	for _, m := range t.Metrics {
		names = append(names, m.Name)
	}
	return fmt.Errorf(NeverReported+"%s; it reported %s (set metric to one of these)", metric, words.List(names))
}

// Package train is the runner for built-in tasks.
//
// Runs that see the same batches train together as a pack, one run to a vector lane. Only runner.go and problems.go
// know the sweep's own types.
package train

import (
	"context"
	"time"

	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/optim"
	"github.com/sweep/sweep/param"
)

// A Runner trains packs of runs in vector lanes. The zero value is ready for one sweep.
type Runner struct {
	// Rules are update rules beside the built-in ones.
	Rules []optim.Rule

	loaded map[*engine.Problem]*loadedTask
	splits splitCache
}

// Describe says what a problem's data holds. It returns nothing for a surface.
func (r *Runner) Describe(problem *engine.Problem) []string {
	data := r.loaded[problem].data
	if data == nil {
		return nil
	}
	return data.Describe()
}

// Pack groups attempts of one problem. How it does so changes the speed, but never a run's numbers.
func (r *Runner) Pack(attempts []*engine.Attempt, workers int) [][]*engine.Attempt {
	keyOf := func(attempt *engine.Attempt) groupKey {
		return newGroupKey(attempt.Params, attempt.Seed)
	}
	return planPacks(r.loaded[attempts[0].Problem], attempts, keyOf, workers)
}

// briefPack is the time within which a pack ends before anyone could see it running.
const briefPack = 100 * time.Millisecond

// Run trains one pack.
func (r *Runner) Run(ctx context.Context, job engine.Job) error {
	configs := make([]param.Values, len(job.Attempts))
	for lane, attempt := range job.Attempts {
		configs[lane] = attempt.Params
		if attempt.Paused == nil {
			attempt.BeginUnseen()
		}
	}
	timer := time.AfterFunc(briefPack, func() { show(job.Attempts) })
	defer timer.Stop()
	defer show(job.Attempts) // a timer that has just fired then finds nothing to do

	first := job.Attempts[0]
	started := time.Now()
	var p *pack
	vec.WithoutDenormals(func() {
		p = newPack(r.loaded[first.Problem], &r.splits, first.Seed, configs)
		for lane, attempt := range job.Attempts {
			if attempt.Paused != nil {
				p.restore(lane, attempt.Paused.(*checkpoint))
			}
		}
	})
	defer p.release()
	return newTraining(p, attemptReporter(job.Attempts), job.Until, started).run(ctx)
}

func show(attempts []*engine.Attempt) {
	for _, attempt := range attempts {
		attempt.Show()
	}
}

// Replay trains one run for a number of epochs, and returns each metric's values and the model.
func (r *Runner) Replay(
	ctx context.Context, problem *engine.Problem, config param.Values, seed int64, epochs int,
) (curves map[string][]float64, model *Model, err error) {
	vec.WithoutDenormals(func() {
		p := newPack(r.loaded[problem], &r.splits, seed, []param.Values{config})
		curves, err = p.replay(ctx, epochs)
		model = p.exportModel()
	})
	return curves, model, err
}

// An attemptReporter passes the results of each lane to the attempt with that index.
type attemptReporter []*engine.Attempt

func (attempts attemptReporter) reportPoints(lane int, points *pointBuffer, seconds float64) {
	series := make([]record.Series, len(points.metrics))
	for metric, name := range points.metrics {
		series[metric] = record.Series{Name: name, Steps: points.epochs, Values: points.series(lane, metric)}
	}
	attempts[lane].Seconds += seconds
	attempts[lane].Report(series...)
}

func (attempts attemptReporter) reportTestMetric(lane, epoch int, name string, value float64) {
	attempts[lane].Log(epoch, name, value)
}

func (attempts attemptReporter) pause(lane int, saved *checkpoint) {
	attempts[lane].Paused = saved
}

func (attempts attemptReporter) complete(lane int) {
	attempts[lane].End(record.End{Outcome: record.Finished})
}

func (attempts attemptReporter) diverge(lane int) {
	attempts[lane].End(record.End{Outcome: record.BlewUp})
}

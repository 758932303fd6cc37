package train

import (
	"context"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/sweep/sweep/internal/maths/vec"
)

// A reporter receives what becomes of a pack's runs, which it knows by their lanes.
type reporter interface {
	// reportPoints may keep the slices of points. The seconds are the run's share of the time that they took.
	reportPoints(lane int, points *pointBuffer, seconds float64)
	reportTestMetric(lane, epoch int, name string, value float64)
	pause(lane int, saved *checkpoint)
	complete(lane int)
	diverge(lane int)
}

// Points are buffered for at most this long, and for at most this many epochs.
const (
	maxBufferTime   = 500 * time.Millisecond
	maxBufferEpochs = 1024
)

// turnLength is how long a training keeps its core before other goroutines may have it.
const turnLength = time.Millisecond

// A training takes a pack up to some epoch, and reports on its runs.
type training struct {
	*pack
	reporter reporter
	until    int       // the last epoch to train
	active   []int     // the lanes whose runs have not ended
	losses   []float64 // of the last epoch, by lane; valid until the model's next use

	points     *pointBuffer // nil if every epoch has been reported
	lastReport time.Time
}

// newTraining trains to the end of the runs if until is 0.
func newTraining(p *pack, reporter reporter, until int, started time.Time) *training {
	if until == 0 || until > p.epochs {
		until = p.epochs
	}
	active := make([]int, len(p.configs))
	for lane := range active {
		active[lane] = lane
	}
	return &training{pack: p, reporter: reporter, until: until, active: active, lastReport: started}
}

// run leaves every run completed, diverged or paused, unless the context ends first.
func (t *training) run(ctx context.Context) error {
	var err error
	for t.hasEpochsLeft() {
		vec.WithoutDenormals(func() { err = t.takeTurn(ctx) })
		if err != nil {
			return err
		}
		// The writer and the collector get a core sooner than by preemption, which is also dear on a locked thread.
		runtime.Gosched()
	}
	if t.epoch == t.epochs {
		vec.WithoutDenormals(func() { err = t.finish(ctx) })
		return err
	}
	for _, lane := range t.active {
		t.reporter.pause(lane, t.save(lane))
	}
	return nil
}

func (t *training) hasEpochsLeft() bool { return t.epoch < t.until && len(t.active) > 0 }

// takeTurn trains whole epochs for about turnLength.
func (t *training) takeTurn(ctx context.Context) error {
	started := time.Now()
	for t.hasEpochsLeft() {
		values, err := t.trainEpoch(ctx)
		if err != nil {
			return err
		}
		t.losses = values[0]
		t.buffer(values)
		t.endNonFiniteRuns(values)
		now := time.Now()
		if t.points.full() || now.Sub(t.lastReport) > maxBufferTime {
			t.flush()
		}
		if now.Sub(started) > turnLength {
			break
		}
	}
	return nil
}

func (t *training) buffer(values [][]float64) {
	if t.points == nil {
		// A buffer is full at the last epoch at the latest, so no point is left unreported.
		epochsLeft := t.until - t.epoch + 1
		t.points = newPointBuffer(t.task.epochMetrics, len(t.configs), min(epochsLeft, maxBufferEpochs))
	}
	t.points.add(t.epoch, values, t.active)
}

func (t *training) endNonFiniteRuns(values [][]float64) {
	stillActive := t.active[:0]
	for _, lane := range t.active {
		if allFinite(values, lane) {
			stillActive = append(stillActive, lane)
			continue
		}
		t.reporter.reportPoints(lane, t.points, t.secondsPerRun())
		t.reporter.diverge(lane)
	}
	t.active = stillActive
}

// allFinite passes over the metrics of ranking, which a sound run lacks where its validation rows have one class.
func allFinite(values [][]float64, lane int) bool {
	const plainMetrics = 3
	sum := 0.0
	for _, metric := range values[:min(len(values), plainMetrics)] {
		sum += metric[lane]
	}
	return !math.IsNaN(sum) && !math.IsInf(sum, 0)
}

// secondsPerRun returns each run's share of the time since the last report.
func (t *training) secondsPerRun() float64 {
	return time.Since(t.lastReport).Seconds() / float64(len(t.configs))
}

// flush reports the buffered points.
func (t *training) flush() {
	seconds := t.secondsPerRun()
	for _, lane := range t.active {
		t.reporter.reportPoints(lane, t.points, seconds)
	}
	t.points = nil
	t.lastReport = time.Now()
}

// finish tests the runs that reached their last epoch, and ends them.
func (t *training) finish(ctx context.Context) error {
	lastLosses := slices.Clone(t.losses)
	values, err := t.model.Test(ctx)
	if err != nil {
		return err
	}
	for _, lane := range t.active {
		for metric, name := range t.task.testMetrics {
			t.reporter.reportTestMetric(lane, t.epoch, name, values[metric][lane])
		}
		if t.model.Diverged(lane, lastLosses[lane]) {
			t.reporter.diverge(lane)
		} else {
			t.reporter.complete(lane)
		}
	}
	return nil
}

// A pointBuffer holds the metrics of some epochs, for all the runs of a pack in one allocation.
type pointBuffer struct {
	metrics  []string
	capacity int // in epochs
	epochs   []int64
	values   []float64 // by lane, then metric, then epoch
}

func newPointBuffer(metrics []string, lanes, capacity int) *pointBuffer {
	return &pointBuffer{metrics: metrics, capacity: capacity, values: make([]float64, lanes*len(metrics)*capacity)}
}

func (b *pointBuffer) full() bool { return len(b.epochs) == b.capacity }

// add stores one epoch of some lanes. The values are by metric, then lane.
func (b *pointBuffer) add(epoch int, values [][]float64, lanes []int) {
	position := len(b.epochs)
	b.epochs = append(b.epochs, int64(epoch))
	for _, lane := range lanes {
		for metric := range b.metrics {
			b.values[b.seriesStart(lane, metric)+position] = values[metric][lane]
		}
	}
}

// series returns one run's values of one metric, for each of b.epochs.
func (b *pointBuffer) series(lane, metric int) []float64 {
	start := b.seriesStart(lane, metric)
	return b.values[start : start+len(b.epochs)]
}

func (b *pointBuffer) seriesStart(lane, metric int) int {
	return (lane*len(b.metrics) + metric) * b.capacity
}

package train

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/internal/tasks"
	"github.com/sweep/sweep/optim"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/sweep"
)

// A pack is a model and its optimizer, for some runs.
type pack struct {
	*subject
	split     *tasks.Split
	model     tasks.Model
	optimizer *optim.Optimizer
	epochs    int
	epoch     int // the last one trained
}

func (r *Runner) newPack(problem *sweep.Problem, seed int64, configs []param.Values) *pack {
	p := &pack{subject: r.subjects[problem], epochs: configs[0].Int("epochs")}
	p.split = r.splits.get(p.data, seed)
	p.model = p.New(p.split, configs)
	p.optimizer = optim.NewLanes(configs, len(p.model.Weights()), optim.Length{Epochs: p.epochs, StepsPerEpoch: p.model.StepsPerEpoch()})
	return p
}

func (p *pack) trainEpoch(ctx context.Context) ([][]float64, error) {
	p.epoch++
	return p.model.Train(ctx, p.epoch, p.optimizer.Step)
}

// A checkpoint is one paused run, apart from any layout.
type checkpoint struct {
	epoch  int
	arrays [][]float32
}

func (p *pack) arrays() [][]float32 {
	return append([][]float32{p.model.Weights()}, p.optimizer.State()...)
}

func (p *pack) save(lane int) *checkpoint {
	c := &checkpoint{epoch: p.epoch}
	for _, array := range p.arrays() {
		c.arrays = append(c.arrays, p.model.Layout().Extract(array, lane))
	}
	return c
}

func (p *pack) restore(lane int, c *checkpoint) {
	p.optimizer.Skip((c.epoch - p.epoch) * p.model.StepsPerEpoch())
	p.epoch = c.epoch
	for i, array := range p.arrays() {
		p.model.Layout().Insert(array, lane, c.arrays[i])
	}
}

// Run trains one pack.
func (r *Runner) Run(ctx context.Context, job sweep.Job) (err error) {
	configs := make([]param.Values, len(job.Attempts))
	for lane, a := range job.Attempts {
		if configs[lane] = a.Params; a.Paused == nil {
			a.Begin(nil)
		}
	}
	first := job.Attempts[0]
	t := &training{attempts: slices.Clone(job.Attempts), live: len(configs), names: first.Problem.Metrics, since: time.Now()}
	vec.WithoutDenormals(func() {
		t.pack = r.newPack(first.Problem, first.Seed, configs)
		err = t.run(ctx, job.Until)
	})
	return err
}

// Points wait in the pack for at most this long, or this many epochs.
const (
	reportAfter  = 500 * time.Millisecond
	reportEpochs = 256
)

// A training is a pack whose points go to its attempts.
type training struct {
	*pack
	attempts []*sweep.Attempt // by lane; nil once a run has ended
	live     int
	names    []string

	steps  []int64   // the epochs not yet reported
	values []float64 // theirs, by lane, metric and step
	room   int       // for steps in values
	since  time.Time
}

func (t *training) run(ctx context.Context, until int) error {
	for lane, a := range t.attempts {
		if a.Paused != nil {
			t.restore(lane, a.Paused.(*checkpoint))
		}
	}
	if until == 0 || until > t.epochs {
		until = t.epochs
	}
	var metrics [][]float64
	for t.epoch < until && t.live > 0 {
		var err error
		if metrics, err = t.trainEpoch(ctx); err != nil {
			return err
		}
		t.keep(metrics, until)
		if len(t.steps) == t.room || time.Since(t.since) > reportAfter {
			t.report()
		}
	}
	if t.epoch == t.epochs {
		return t.finish(ctx, slices.Clone(metrics[0]))
	}
	for lane, a := range t.attempts {
		if a != nil {
			a.Paused = t.save(lane)
		}
	}
	return nil
}

// keep notes an epoch's metrics, and ends the runs whose losses are no longer finite.
func (t *training) keep(metrics [][]float64, until int) {
	if t.steps == nil {
		t.room = min(until-t.epoch+1, reportEpochs)
		t.values = make([]float64, len(t.attempts)*len(t.names)*t.room)
	}
	t.steps = append(t.steps, int64(t.epoch))
	for lane, a := range t.attempts {
		if a == nil {
			continue
		}
		sum := 0.0
		for m := range t.names {
			t.values[(lane*len(t.names)+m)*t.room+len(t.steps)-1] = metrics[m][lane]
			sum += metrics[m][lane]
		}
		if math.IsNaN(sum) || math.IsInf(sum, 0) {
			t.reportLane(lane, time.Since(t.since))
			a.End(sweep.Outcome{Status: sweep.Diverged})
			t.attempts[lane], t.live = nil, t.live-1
		}
	}
}

func (t *training) report() {
	elapsed := time.Since(t.since)
	for lane, a := range t.attempts {
		if a != nil {
			t.reportLane(lane, elapsed)
		}
	}
	t.steps, t.since = nil, time.Now()
}

func (t *training) reportLane(lane int, elapsed time.Duration) {
	series := make([]sweep.Series, len(t.names))
	for m, name := range t.names {
		series[m] = sweep.Series{Name: name, Steps: t.steps, Values: t.values[(lane*len(t.names)+m)*t.room:][:len(t.steps)]}
	}
	t.attempts[lane].Seconds += elapsed.Seconds() / float64(len(t.attempts))
	t.attempts[lane].Report(series...)
}

func (t *training) finish(ctx context.Context, losses []float64) error {
	scores, err := t.model.Test(ctx)
	if err != nil {
		return err
	}
	for lane, a := range t.attempts {
		if a == nil {
			continue
		}
		for m, name := range t.TestMetrics(t.data) {
			a.Log(t.epoch, name, scores[m][lane])
		}
		if t.model.BlewUp(lane, losses[lane]) {
			a.End(sweep.Outcome{Status: sweep.Diverged})
		} else {
			a.End(sweep.Outcome{})
		}
	}
	return nil
}

package train

import (
	"context"
	"math"

	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/param"
)

// An Update is one step of a run's optimizer.
type Update struct {
	Update, Epoch int     // both count from 1
	Rate          float64 // after warm-up and the schedule
	Loss          float64 // of the batch, before the update
	GradNorm      float64 // of the batch's mean gradient, before clipping and weight decay
}

// UpdatesPerEpoch returns the length of one run's whole epochs. Where rows are grouped, it depends on the seed.
func (r *Runner) UpdatesPerEpoch(problem *engine.Problem, config param.Values, seed int64) int {
	return newPack(r.loaded[problem], &r.splits, seed, []param.Values{config}).model.StepsPerEpoch()
}

// ReplayUpdates trains one run for a number of epochs, and passes each update to observe, whose error ends it.
func (r *Runner) ReplayUpdates(
	ctx context.Context, problem *engine.Problem, config param.Values, seed int64, epochs int,
	observe func(Update) error,
) error {
	var err error
	vec.WithoutDenormals(func() {
		p := newPack(r.loaded[problem], &r.splits, seed, []param.Values{config})
		err = p.replayUpdates(ctx, min(epochs, p.epochs), observe)
	})
	return err
}

func (p *pack) replayUpdates(ctx context.Context, until int, observe func(Update) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var update Update
	var step func(weights, gradient []float32)
	var layers []vec.Matrix // of the gradient, which stays in one place
	observedStep := func(weights, gradient []float32) {
		if layers == nil {
			layers = p.model.Layout().Views(gradient)
		}
		update.Update++
		update.Loss = p.model.TakeLoss()
		update.GradNorm = norm(layers)
		step(weights, gradient)
		update.Rate = float64(p.optimizer.Rate(0))
		if err := observe(update); err != nil {
			stop(err)
		}
	}
	for update.Epoch < until {
		step = p.beginEpoch()
		update.Epoch = p.epoch
		if _, err := p.model.Train(ctx, p.epoch, observedStep); err != nil {
			break // it fails only when its context ends
		}
	}
	return context.Cause(ctx)
}

// norm is that of the first lane. Each row has its own sum, so that the processor can work on several at once.
func norm(layers []vec.Matrix) float64 {
	sum := 0.0
	for _, layer := range layers {
		for row := range layer.Rows {
			numbers := layer.Data[row*layer.RowStep:]
			rowSum := 0.0
			for col := range layer.Cols {
				x := float64(numbers[col*layer.ColStep])
				rowSum += x * x
			}
			sum += rowSum
		}
	}
	return math.Sqrt(sum)
}

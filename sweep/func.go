package sweep

import (
	"context"
	"slices"
)

// Func is a Runner for a Go function, which trains one run and logs its metrics to the attempt.
// Its context ends when the run is pruned or the sweep is stopped. An error makes the run fail.
type Func func(ctx context.Context, run *Attempt) error

// Problems gives the function exactly the file's parameters.
func (Func) Problems(spec *Spec) ([]*Problem, error) { return spec.Problems(spec.Label()) }

// Pack makes each run a job.
func (Func) Pack(attempts []*Attempt, _ int) [][]*Attempt { return OneEach(attempts) }

// OneEach is the packing of a runner that does one run at a time.
func OneEach(attempts []*Attempt) [][]*Attempt { return slices.Collect(slices.Chunk(attempts, 1)) }

// Run calls the function.
func (f Func) Run(ctx context.Context, job Job) error {
	a := job.Attempts[0]
	var err error
	if !a.IsStopped() {
		runCtx, cancel := a.Context(ctx)
		defer cancel()
		a.Begin(nil)
		if err = f(runCtx, a); ctx.Err() != nil {
			return ctx.Err()
		}
	}
	a.End(Outcome{Err: err})
	return nil
}

// Context returns a context that also ends when the attempt is pruned.
func (a *Attempt) Context(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(parent)
	go func() {
		select {
		case <-a.Stopped():
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}

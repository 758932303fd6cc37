package engine

import (
	"context"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/sweepfile"
)

// Func is the Runner of a Go function, which trains one run and logs its metrics to the attempt.
// Its context ends when the run is pruned or the sweep is stopped. An error makes the run fail.
type Func func(ctx context.Context, attempt *Attempt) error

// Problems gives the function exactly the file's parameters.
func (Func) Problems(spec *sweepfile.Spec) ([]*Problem, error) {
	return NewProblems(spec, spec.Label())
}

// Pack makes each run a job.
func (Func) Pack(attempts []*Attempt, _ int) [][]*Attempt { return OneEach(attempts) }

// Run calls the function.
func (f Func) Run(ctx context.Context, job Job) error {
	attempt := job.Attempts[0]
	if attempt.IsStopped() { // with another of its seeds
		attempt.End(record.End{Outcome: record.Stopped})
		return nil
	}
	runCtx, cancel := attempt.Context(ctx)
	defer cancel()
	attempt.Begin(nil)
	failure := f(runCtx, attempt)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	attempt.End(record.EndOf(failure))
	return nil
}

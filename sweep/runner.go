package sweep

import (
	"context"
	"maps"
	"path"
	"reflect"
	"runtime"

	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/optim"
	"github.com/sweep/sweep/param"
)

// A Runner carries out a sweep's runs. It is a Func, or Builtin.
type Runner interface {
	engineRunner() engine.Runner // nil for a nil Func
	defaultName() string         // of the sweep
}

// Func trains one run, and logs its metrics to the attempt. Its context ends when the run is pruned or the sweep is
// stopped. An error makes the run fail. With several workers it is called from several goroutines.
type Func func(ctx context.Context, run *Attempt) error

// An Attempt is one run of a Func: one config with one seed.
type Attempt struct {
	// ID is the run's number, as `sweep show` takes it.
	ID     int64
	Seed   int64
	Params param.Values

	attempt *engine.Attempt
}

// Log records one point. A later value for a step replaces an earlier one. It is safe for concurrent use, and does
// nothing once the run has ended or been pruned.
func (a *Attempt) Log(step int, name string, value float64) {
	if a.attempt != nil { // a test of the Func may make an Attempt of its own
		a.attempt.Report(record.PointNow(step, name, value))
	}
}

func (f Func) engineRunner() engine.Runner {
	if f == nil {
		return nil
	}
	return engine.Func(func(ctx context.Context, a *engine.Attempt) error {
		return f(ctx, &Attempt{ID: a.ID, Seed: a.Seed, Params: maps.Clone(a.Params), attempt: a})
	})
}

// defaultName keeps two functions from taking each other's runs for their own.
func (f Func) defaultName() string {
	return path.Base(runtime.FuncForPC(reflect.ValueOf(f).Pointer()).Name())
}

// Builtin trains the built-in tasks that the spec names.
type Builtin struct {
	// Rules are further values for the parameter "optimizer".
	Rules []optim.Rule
}

func (b Builtin) engineRunner() engine.Runner { return &train.Runner{Rules: b.Rules} }

func (Builtin) defaultName() string { return "sweep" }

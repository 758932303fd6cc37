// Package sweep runs hyperparameter sweeps from Go: of a function, or of the built-in tasks.
//
// Describe the sweep in a Spec, pair it with a Runner in New, and Start it on a database from package store.
// Starting it again runs only what is missing.
package sweep

import (
	"context"
	"errors"
	"sync"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/support/bridge"
	"github.com/sweep/sweep/search"
	"github.com/sweep/sweep/store"
)

// A Sweep is a spec that its runner has accepted. Make one with New.
type Sweep struct {
	mutex sync.Mutex // lets one Start, Confirm or Best go at a time
	sweep *engine.Sweep
	path  string // of the database of the last Start
}

var errNotMade = errors.New("a Sweep must come from New")

func (s *Sweep) isMade() bool { return s != nil && s.sweep != nil }

// New checks the spec, and loads a built-in task's data. It writes nothing. The spec's Method names a built-in search
// method or one of the others.
func New(spec *Spec, runner Runner, others ...search.Method) (*Sweep, error) {
	if spec == nil || runner == nil {
		return nil, errors.New("a sweep needs a Spec and a Runner")
	}
	inner := runner.engineRunner()
	if inner == nil {
		return nil, errors.New("the Func is nil")
	}
	if _, isBuiltin := runner.(Builtin); isBuiltin && len(spec.Tasks) == 0 {
		return nil, errors.New("a Spec for Builtin must name a task in Tasks")
	}
	file, err := spec.asFile(runner.defaultName())
	if err != nil {
		return nil, err
	}
	made, err := engine.New(file, inner, others...)
	if err != nil {
		return nil, spec.explain(err)
	}
	return &Sweep{sweep: made}, nil
}

// Options are the settings of one start.
type Options struct {
	// Workers is how many runs, or packs of built-in runs, go at once. It is 1 if not set.
	Workers int
	// RetryFailed runs failed runs again.
	RetryFailed bool
}

// Start runs what the database lacks of the sweep, and returns when that is done or ctx ends.
// A run that fails is a result, but if the first three all do, Start gives up with their errors.
func (s *Sweep) Start(ctx context.Context, db *store.DB, options Options) error {
	if !s.isMade() {
		return errNotMade
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.carryOut(ctx, db, options, s.sweep.Start)
}

func (s *Sweep) carryOut(ctx context.Context, db *store.DB, options Options, work engine.Work) error {
	inner := bridge.Database(db)
	if inner == nil {
		return store.ErrClosed
	}
	s.path = inner.Path()
	err := work(ctx, inner, engine.Options{Workers: options.Workers, RetryFailed: options.RetryFailed})
	if failures, ok := errors.AsType[engine.AllFailed](err); ok {
		for _, failure := range failures {
			err = errors.Join(err, errors.New(failure.Reason))
		}
	}
	return database.Explain(s.path, err)
}

// Best returns the best config after Start. For more of them, or one of several tasks, see store.Reader.Best.
// A sweep with several metrics has no one best config, but a Front.
func (s *Sweep) Best(ctx context.Context) (store.Config, error) {
	if s.isMade() && s.hasFront() {
		return store.Config{}, errors.New("a sweep with several metrics has no one best config; call Front")
	}
	winners, err := s.winners(ctx, 1)
	if err != nil {
		return store.Config{}, err
	}
	return winners[0], nil
}

func (s *Sweep) winners(ctx context.Context, n int) ([]store.Config, error) {
	if !s.isMade() {
		return nil, errNotMade
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.path == "" {
		return nil, errors.New("the sweep has not been started")
	}
	r, err := database.Read(ctx, s.path)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	winners, err := analysis.Winners(ctx, r, s.query(), n)
	var configs []store.Config
	for _, winner := range winners {
		configs = append(configs, store.Config(winner))
	}
	return configs, err
}

// query selects the problems of the last Start.
func (s *Sweep) query() analysis.Query {
	var query analysis.Query
	for _, problem := range s.sweep.Problems {
		query.Problems = append(query.Problems, problem.ID)
	}
	return query
}

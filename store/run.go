package store

import (
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/bridge"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/param"
)

// A Run is one run that is tracked by hand. Its methods are safe for concurrent use.
type Run struct {
	// ID is the run's number, as `sweep show` takes it.
	ID int64

	mutex   sync.Mutex
	db      *database.DB // nil once the run has ended
	started time.Time
}

// Track starts a run in the sweep of that name, which it adds if need be. Runs whose parameters differ only in "seed"
// are one config.
func (db *DB) Track(sweep string, params param.Values) (*Run, error) {
	inner := bridge.Database(db)
	if inner == nil {
		return nil, ErrClosed
	}
	if sweep == "" {
		return nil, errors.New("a tracked run needs the name of a sweep")
	}
	for _, name := range params.Names() {
		if !scalar.IsValid(params[name]) {
			return nil, fmt.Errorf("the parameter %s is %v, and not a finite number, a string or a bool",
				name, params[name])
		}
	}
	params = param.FromJSON(params.JSON()) // which makes every number a float64
	if seed, isNumber := params["seed"].(float64); params["seed"] != nil && (!isNumber || seed != math.Trunc(seed)) {
		return nil, fmt.Errorf("the seed is %#v, and not a whole number", params["seed"])
	}
	id, err := inner.Track(sweep, nil)
	if err != nil {
		return nil, err
	}
	run, err := inner.TrackRun(id, params, nil)
	if err != nil {
		return nil, err
	}
	return &Run{ID: run.ID, db: inner, started: time.Now()}, nil
}

// Log records one point. A later value for a step replaces an earlier one. Points are written in the background,
// so the error may be that of an earlier one.
func (r *Run) Log(step int, name string, value float64) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.db == nil {
		return ErrClosed
	}
	return r.db.Record(record.Event{Run: r.ID, Series: []record.Series{record.PointNow(step, name, value)}})
}

// End ends the run, which has failed if failure is not nil. It returns once the run is on disk.
func (r *Run) End(failure error) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	db := r.db
	if db == nil {
		return ErrClosed
	}
	r.db = nil
	end := record.EndOf(failure)
	end.Time = time.Now()
	end.Seconds = end.Time.Sub(r.started).Seconds()
	if err := db.Record(record.Event{Run: r.ID, End: &end}); err != nil {
		return err
	}
	return db.Sync()
}

package database

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/input"
	"github.com/sweep/sweep/param"
)

// TrackMethod marks a sweep whose runs were started by hand.
const TrackMethod = "track"

// Track makes sure that there is a sweep for runs that are started by hand, and returns its id.
// Objectives that are not nil rank it from now on.
func (db *DB) Track(name string, objectives objective.List) (int64, error) {
	var id int64
	err := db.change(func() error {
		var err error
		id, err = db.ensureSweep(name, TrackMethod, objective.Default())
		if err != nil {
			return err
		}
		if _, err := db.trackedProblem(id); err != nil || objectives == nil {
			return err
		}
		return db.setObjectives(id, objectives)
	})
	return id, err
}

// trackedProblem returns the one problem of a sweep of tracked runs. It adds that if need be.
func (db *DB) trackedProblem(sweep int64) (int64, error) {
	found, err := db.conn.first(`SELECT name, method, (SELECT min(id) FROM problem WHERE sweep_id = sweep.id)
		FROM sweep WHERE id = ?`, sweep)
	switch {
	case err != nil:
		return 0, err
	case found == nil:
		return 0, input.Errorf("the sweep %d has been deleted", sweep)
	case found.text(1) != TrackMethod:
		return 0, input.Errorf("the name %q belongs to a sweep that plans its own runs; choose another", found.text(0))
	case found[2] != nil:
		return found.int(2), nil
	}
	added, err := db.conn.first(`INSERT INTO problem (sweep_id, task, fingerprint, objectives) VALUES (?, ?, '', ?)
		RETURNING id`, sweep, found.text(0), jsonOf(objective.Default().Resolve(nil)))
	if err != nil {
		return 0, err
	}
	return added.int(0), nil
}

// TrackRun adds a running run to a sweep from Track. The origin may be nil.
func (db *DB) TrackRun(sweep int64, params param.Values, origin *record.Origin) (*record.Run, error) {
	if err := db.makeRoot(); err != nil {
		return nil, err
	}
	run := &record.Run{Status: record.Running}
	err := db.change(func() error {
		if err := db.own(); err != nil {
			return err
		}
		problem, err := db.trackedProblem(sweep)
		if err != nil {
			return err
		}
		configs := []*record.Config{{Params: "{}", Runs: []*record.Run{run}}}
		if err := db.add(problem, configs, maskedParams); err != nil {
			return err
		}
		return db.write([]record.Event{{Run: run.ID, Started: time.Now(), Origin: origin, Logged: params}})
	})
	return run, err
}

// Resume makes a tracked run running again, in this process, and keeps its points.
func (db *DB) Resume(run int64) error {
	return db.change(func() error {
		if err := db.own(); err != nil {
			return err
		}
		return db.reopen([]int64{run}, db.owner.id)
	})
}

// An Ended is how a tracked run turned out.
type Ended struct {
	Sweep  string
	Status record.Status
	Steps  int64
	Doubt  string
}

// Ended returns how a run turned out, once the events so far are written.
func (db *DB) Ended(run int64) (Ended, error) {
	var ended Ended
	err := db.look(func() error {
		found, err := db.conn.first(`SELECT v.sweep, v.status, v.steps, r.doubt FROM runs v JOIN run r USING (id)
			WHERE id = ?`, run)
		if err != nil {
			return err
		}
		if found == nil {
			return fmt.Errorf("%w %d", ErrNoRun, run)
		}
		ended = Ended{
			Sweep: found.text(0), Status: record.Status(found.text(1)), Steps: found.int(2), Doubt: found.text(3),
		}
		return nil
	})
	return ended, err
}

// RenameTracked gives a sweep from Track another name. It refuses that of a sweep file.
func (db *DB) RenameTracked(sweep int64, name string) error {
	return db.change(func() error {
		problem, err := db.trackedProblem(sweep)
		if err != nil {
			return err
		}
		if err := db.conn.exec(`UPDATE sweep SET name = ? WHERE id = ?`, name, sweep); err != nil {
			return err
		}
		return db.conn.exec(`UPDATE problem SET task = ? WHERE id = ?`, name, problem)
	})
}

// DeleteTags removes those of the tags that a run has.
func (db *DB) DeleteTags(run int64, names ...string) error {
	return db.change(func() error {
		return db.conn.exec(`DELETE FROM tag WHERE run_id = ?2 AND name`+inList, jsonOf(names), run)
	})
}

// MLflowFolder returns the folder for what MLflow's clients log outside any run.
func (r *Reader) MLflowFolder() (string, error) {
	identity, err := r.conn.first(`SELECT coalesce((SELECT token FROM identity), '')`)
	if err != nil {
		return "", err
	}
	return filepath.Join(r.Root, safeName(identity.text(0)), "mlflow"), nil
}

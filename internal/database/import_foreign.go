package database

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/param"
)

// A ForeignSweep holds runs that another program has recorded.
type ForeignSweep struct {
	// Key is the same whenever this sweep is read, and for no other.
	Key  string
	Name string
	// Method is TrackMethod for runs that no search has chosen. A sweep file can continue any other sweep.
	Method     string
	Objectives objective.List
	Spec       string // a sweep file that describes the space, if that is known
	Runs       []ForeignRun
}

// A ForeignRun is one that has ended.
type ForeignRun struct {
	Key     string // as that of a sweep
	Params  param.Values
	Tags    map[string]string
	Series  []record.Series
	Started time.Time
	End     record.End
}

// noCommand is the command of an imported search, until a sweep file continues it.
const noCommand = "[]"

// foreignUID turns a key into a uid of the usual form.
func foreignUID(key string) string {
	hash := sha256.Sum256([]byte(key))
	return fmt.Sprintf("%x/%d", hash[:tokenLength/2], binary.BigEndian.Uint64(hash[tokenLength/2:]))
}

// ImportForeign adds all of the sweeps' runs that are new, or else none.
func (db *DB) ImportForeign(ctx context.Context, sweeps []ForeignSweep) (Imported, error) {
	return db.importFrom(ctx, Files{}, func(path string) error {
		private, err := Open(ctx, path)
		if err != nil {
			return err
		}
		return errors.Join(db.fillWithForeign(private, sweeps), private.Close())
	})
}

func (db *DB) fillWithForeign(private *DB, sweeps []ForeignSweep) error {
	for _, s := range sweeps {
		if err := db.look(func() error { return db.nameAsBefore(s) }); err != nil {
			return err
		}
		if err := private.change(func() error { return private.addForeign(s) }); err != nil {
			return err
		}
	}
	return nil
}

// nameAsBefore gives a search's values the names that those of its earlier trials have here. The user may have chosen
// those, then or since.
func (db *DB) nameAsBefore(s ForeignSweep) error {
	if s.Method == TrackMethod {
		return nil
	}
	var uids []string
	for _, run := range s.Runs {
		uids = append(uids, foreignUID(run.Key))
	}
	names, err := column[string](db.conn, `SELECT name FROM series WHERE run_id = (
		SELECT min(id) FROM run WHERE outcome = 'finished' AND uid`+inList+`
		AND id NOT IN (SELECT run_id FROM origin) -- it has not run again here
	) ORDER BY position`, jsonOf(uids))
	if err != nil || len(names) != len(s.Objectives) {
		return err
	}
	renamed := map[string]string{}
	for i, o := range s.Objectives {
		renamed[o.Metric] = names[i]
	}
	for _, run := range s.Runs {
		for i := range run.Series {
			run.Series[i].Name = renamed[run.Series[i].Name]
		}
	}
	return nil
}

func (db *DB) addForeign(s ForeignSweep) error {
	problem, err := db.addForeignProblem(s)
	if err != nil {
		return err
	}
	for part := range slices.Chunk(s.Runs, partSize) {
		if err := db.addForeignRuns(problem, part, s.Method == TrackMethod); err != nil {
			return err
		}
	}
	return nil
}

func (db *DB) addForeignProblem(s ForeignSweep) (int64, error) {
	s.Spec = sweepfile.MaskedText(s.Spec)
	sweep, err := db.ensureSweep(s.Name, s.Method, s.Objectives)
	if err != nil {
		return 0, err
	}
	err = db.conn.exec(`UPDATE sweep SET uid = ?, spec = ? WHERE id = ?`, foreignUID(s.Key), nullIfEmpty(s.Spec), sweep)
	if err != nil {
		return 0, err
	}
	if s.Method == TrackMethod {
		return db.trackedProblem(sweep)
	}
	added, err := db.conn.first(`INSERT INTO problem (sweep_id, task, fingerprint, command, version, spec, objectives)
		VALUES (?, ?, '', ?, 1, ?, ?) RETURNING id`,
		sweep, s.Name, noCommand, s.Spec, jsonOf(s.Objectives.Resolve(nil)))
	if err != nil {
		return 0, err
	}
	return added.int(0), nil
}

func (db *DB) addForeignRuns(problem int64, runs []ForeignRun, tracked bool) error {
	configs := make([]*record.Config, len(runs))
	for i, run := range runs {
		configs[i] = &record.Config{Params: run.Params.JSON(), Runs: []*record.Run{{}}}
	}
	if err := db.add(problem, configs, maskedParams); err != nil {
		return err
	}
	events := make([]record.Event, len(runs))
	for i, run := range runs {
		id := configs[i].Runs[0].ID
		if err := db.conn.exec(`UPDATE run SET uid = ? WHERE id = ?`, foreignUID(run.Key), id); err != nil {
			return err
		}
		events[i] = record.Event{Run: id, Started: run.Started, Tags: run.Tags, Series: run.Series, End: &run.End}
		if tracked {
			events[i].Logged = run.Params
		}
	}
	return db.write(events)
}

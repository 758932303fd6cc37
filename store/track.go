package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/sweep"
)

// trackMethod marks a sweep whose runs were started by hand. Each such run is a config of its own.
const trackMethod = "track"

// Track makes sure that there is a sweep for runs that are started by hand, and returns its id.
// A metric that is not "" becomes the one that ranks it.
func (db *DB) Track(name, metric string, maximize bool) (id int64, err error) {
	err = db.change(func() error {
		var method string
		err := db.conn.one(`INSERT INTO sweep (name, method, goal, created_at) VALUES (?, ?, 'minimize', ?)
			ON CONFLICT DO UPDATE SET name = name RETURNING id, method`, []any{name, trackMethod, timestamp(time.Now())}, &id, &method)
		if err == nil && method != trackMethod {
			return sweep.InputError{Err: fmt.Errorf("the name %q belongs to a sweep file; choose another", name)}
		}
		err = errors.Join(err, db.conn.exec(`INSERT INTO problem (sweep_id, task, fingerprint) SELECT ?1, ?2, '' WHERE ?1 NOT IN (SELECT sweep_id FROM problem)`, id, name))
		if err != nil || metric == "" {
			return err
		}
		return errors.Join(db.conn.exec(`UPDATE sweep SET goal = iif(?, 'maximize', 'minimize') WHERE id = ?`, maximize, id), db.rankBy(id, metric))
	})
	return id, err
}

// TrackRun adds a running run to a sweep from Track, and returns its id.
func (db *DB) TrackRun(sweepID int64, params param.Values, origin *sweep.Origin) (int64, error) {
	run := &sweep.Run{}
	err := db.change(func() error {
		var problem int64
		err := errors.Join(db.own(), db.conn.one(`SELECT p.id FROM problem p JOIN sweep s ON s.id = p.sweep_id WHERE s.id = ? AND method = ?`, []any{sweepID, trackMethod}, &problem))
		if err == nil {
			err = db.add(problem, []*sweep.Config{{Params: params.JSON(), Runs: []*sweep.Run{run}}})
		}
		if err != nil {
			return err
		}
		return db.writePart([]sweep.Event{{Run: run.ID, Started: time.Now(), Origin: origin}})
	})
	return run.ID, err
}

// Resume makes a tracked run running again, in this process, and keeps its points.
func (db *DB) Resume(run int64) error {
	return db.change(func() error {
		configs, err := db.configsOf([]int64{run})
		if err = errors.Join(err, db.own()); err != nil {
			return err
		}
		return errors.Join(db.run(`UPDATE run SET status = 'running', owner_id = ?, error = NULL, steps = NULL WHERE id = ?`, db.owner.id, run), db.refresh(configs))
	})
}

// latestVersion is the SQL for the runs r of a program's latest version, given the sweep's name, the task and the command.
const latestVersion = `run r JOIN config c ON c.id = r.config_id LEFT JOIN origin o ON o.run_id = r.id WHERE c.problem_id = (
	SELECT max(p.id) FROM problem p JOIN sweep s ON s.id = p.sweep_id WHERE s.name = ?1 AND p.task = ?2 AND p.command = ?3)`

// OtherCode returns the code of a program's finished runs where that is not the given code, unless the user
// has said that they still count. It also reports whether the program has runs, and all of them have ended.
func (db *DB) OtherCode(spec *sweep.Spec, hash string) (others []sweep.Code, over bool, err error) {
	args := []any{spec.Name, spec.Label().Name, commandOf(spec)}
	err = db.look(func() error {
		var code sweep.Code
		var files []byte
		others = nil
		return errors.Join(
			db.conn.one(`SELECT coalesce(min(r.status NOT IN ('pending', 'running')), 0) FROM `+latestVersion, args, &over),
			db.conn.each(context.Background(), `SELECT hash, files FROM code WHERE hash IN (SELECT o.code FROM `+latestVersion+`
				AND r.status IN ('completed', 'diverged', 'pruned') AND o.code != ?4 AND o.kept_for IS NOT ?4)`,
				append(args, hash), []any{&code.Hash, &files}, func() {
					code.Files = nil
					_ = json.Unmarshal(files, &code.Files) // written by jsonOf
					others = append(others, code)
				}))
	})
	return others, over, err
}

// KeepFor records that a program's finished runs still count under the given code.
func (db *DB) KeepFor(spec *sweep.Spec, hash string) error {
	return db.change(func() error {
		return db.conn.exec(`UPDATE origin SET kept_for = ?4 WHERE run_id IN (SELECT r.id FROM `+latestVersion+`)`, spec.Name, spec.Label().Name, commandOf(spec), hash)
	})
}

package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/sweep/sweep/internal/pick"
	"github.com/sweep/sweep/sweep"
)

// Claim makes this process the one that runs the sweep, and stores the file's settings.
func (db *DB) Claim(_ context.Context, spec *sweep.Spec, problems []*sweep.Problem) (sweep.Ledger, error) {
	l := &ledger{DB: db}
	err := db.change(func() (err error) {
		if err := db.own(); err != nil {
			return err
		}
		if l.sweep, err = db.claimSweep(spec); err != nil {
			return err
		}
		var ids []int64
		for _, problem := range problems {
			if err := db.claimProblem(l.sweep, spec, problem); err != nil {
				return err
			}
			ids = append(ids, problem.ID)
		}
		stale, err := column[int64](db.conn, `SELECT r.id FROM problem p CROSS JOIN config c ON c.problem_id = p.id CROSS JOIN run r ON r.config_id = c.id
			WHERE p.sweep_id = ?2 AND p.id NOT`+inList+` AND r.status = 'pending'`, jsonOf(ids), l.sweep)
		if err != nil {
			return err
		}
		return errors.Join(db.deleteRuns(stale), db.rankBy(l.sweep, spec.Metric))
	})
	return l, err
}

func (db *DB) claimSweep(spec *sweep.Spec) (id int64, err error) {
	var method, path string
	var running bool
	err = db.conn.one(`SELECT method, coalesce(path, ''), owner_id IS NOT NULL FROM sweep WHERE name = ?`, []any{spec.Name}, &method, &path, &running)
	switch {
	case errors.Is(err, sql.ErrNoRows):
	case err != nil:
		return 0, err
	case method == trackMethod:
		return 0, spec.Blame(fmt.Errorf("the name %q belongs to tracked runs; give this sweep another name", spec.Name), "name")
	case isOtherFile(db.conn.resolve(path), spec.Path):
		return 0, spec.Blame(fmt.Errorf("the name %q belongs to %s; give this sweep another name", spec.Name, db.conn.resolve(path)), "name")
	case running:
		return 0, fmt.Errorf("the sweep %q is already running in another process", spec.Name)
	}
	return id, db.conn.one(`INSERT INTO sweep (name, method, goal, path, spec, owner_id, created_at) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
		ON CONFLICT DO UPDATE SET method = ?2, goal = ?3, path = ?4, spec = ?5, owner_id = ?6 RETURNING id`,
		[]any{spec.Name, spec.Method, spec.Goal(), db.conn.relative(spec.Path), spec.Text, db.owner.id, timestamp(time.Now())}, &id)
}

func isOtherFile(known, given string) bool {
	knownInfo, err := os.Stat(known)
	if err != nil {
		return false
	}
	givenInfo, err := os.Stat(given)
	return err != nil || !os.SameFile(knownInfo, givenInfo)
}

// relative lets a folder be moved or copied with its database and sweep files in it.
func (c *conn) relative(path string) string {
	abs, _ := filepath.Abs(path)
	if folder, err := filepath.EvalSymlinks(filepath.Dir(abs)); err == nil {
		abs = filepath.Join(folder, filepath.Base(abs))
	}
	if inside, err := filepath.Rel(filepath.Dir(c.path), abs); err == nil && filepath.IsLocal(inside) {
		return filepath.ToSlash(inside)
	}
	return abs
}

func (c *conn) resolve(stored string) string {
	if filepath.IsAbs(stored) {
		return stored
	}
	return filepath.Join(filepath.Dir(c.path), stored)
}

func commandOf(spec *sweep.Spec) any {
	if spec.Command == nil {
		return nil
	}
	return jsonOf(spec.Command)
}

func (db *DB) claimProblem(sweepID int64, spec *sweep.Spec, p *sweep.Problem) error {
	err := db.conn.one(`SELECT coalesce(max(id), 0) FROM problem WHERE sweep_id = ? AND task = ? AND fingerprint = ? AND command IS ?`,
		[]any{sweepID, p.Task, p.Fingerprint, commandOf(spec)}, &p.ID)
	if err != nil {
		return err
	}
	if p.ID != 0 && !p.NewVersion {
		return db.conn.exec(`UPDATE problem SET spec = ?, revision = revision + 1 WHERE id = ?`, spec.Text, p.ID)
	}
	name, err := db.dataName(p)
	if err != nil {
		return err
	}
	return db.conn.one(`INSERT INTO problem (sweep_id, task, data, fingerprint, command, spec, version) VALUES (?1, ?2, ?3, ?4, ?5, ?6,
			iif(?5 IS NULL, NULL, (SELECT coalesce(max(version), 0) + 1 FROM problem WHERE sweep_id = ?1 AND task = ?2))) RETURNING id`,
		[]any{sweepID, p.Task, pick.OrNil(name), p.Fingerprint, commandOf(spec), spec.Text}, &p.ID)
}

// dataName tells other values under the same name apart, as churn.csv and churn.csv#2.
func (db *DB) dataName(p *sweep.Problem) (string, error) {
	for n, name := 2, p.Data; ; n, name = n+1, fmt.Sprint(p.Data, "#", n) {
		var taken bool
		err := db.conn.one(`SELECT EXISTS (SELECT 1 FROM problem WHERE task = ? AND data = ? AND fingerprint != ?)`, []any{p.Task, name, p.Fingerprint}, &taken)
		if err != nil || !taken {
			return name, err
		}
	}
}

// rankBy scores the sweep's configs again if its metric has changed.
func (db *DB) rankBy(sweepID int64, metric string) error {
	problems, err := column[int64](db.conn, `SELECT p.id FROM problem p JOIN sweep s ON s.id = p.sweep_id WHERE s.id = ? AND s.metric IS NOT ?`, sweepID, pick.OrNil(metric))
	if err != nil {
		return err
	}
	for _, problem := range problems {
		var settled string
		err := db.conn.one(`SELECT coalesce(?2, iif(EXISTS (SELECT 1 FROM config c JOIN run r ON r.config_id = c.id
			WHERE c.problem_id = ?1 AND r.val_loss IS NOT NULL), 'val_loss', 'loss'))`, []any{problem, pick.OrNil(metric)}, &settled)
		if err == nil { // runs that failed only for lack of the old metric count if they have this one
			err = db.conn.exec(`UPDATE run AS r SET status = 'completed', error = NULL WHERE status = 'failed' AND instr(error, ?3) = 1
				AND `+finalOf(settled, 2)+` IS NOT NULL AND config_id IN (SELECT id FROM config WHERE problem_id = ?1)`, problem, settled, sweep.NeverReported)
		}
		if err = errors.Join(err, db.rescore(problem, settled), db.revise(problem)); err != nil {
			return err
		}
	}
	return db.conn.exec(`UPDATE sweep SET metric = ? WHERE id = ?`, pick.OrNil(metric), sweepID)
}

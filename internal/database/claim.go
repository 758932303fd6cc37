package database

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/sweepfile"
)

// A Claim is one process's sole right to run a sweep. Each of its methods sees the events recorded before it.
type Claim struct {
	db    *DB
	spec  *sweepfile.Spec
	sweep int64
	// text is the file as it is stored.
	text   string
	params secretParams
}

// Claim makes this process the one that runs the sweep, and stores the file's settings. moved is the user's word that
// a program's sweep of the same name, whose file is gone, is this one.
func (db *DB) Claim(spec *sweepfile.Spec, moved bool) (*Claim, error) {
	if err := spec.CheckUnmasked(); err != nil {
		return nil, err
	}
	c := &Claim{db: db, spec: spec, text: sweepfile.MaskedText(spec.Text), params: secretParamsOf(spec)}
	if spec.Command != nil {
		if err := db.makeRoot(); err != nil {
			return c, err
		}
	}
	err := db.change(func() error {
		db.secrets.Learn(spec.Secrets())
		if err := db.own(); err != nil {
			return err
		}
		if err := db.checkName(spec, moved); err != nil {
			return err
		}
		id, err := db.ensureSweep(spec.Name, spec.Method, spec.Objectives)
		if err != nil {
			return err
		}
		c.sweep = id
		err = db.conn.exec(`UPDATE sweep SET method = ?, path = ?, folder_id = ?, spec = ?, owner_id = ? WHERE id = ?`,
			spec.Method, db.conn.storedPath(spec.Path), folderID(filepath.Dir(spec.Path)), c.text, db.owner.id, id)
		if err != nil {
			return err
		}
		return db.setObjectives(id, spec.Objectives)
	})
	return c, err
}

// ensureSweep returns the id of the sweep of that name. It adds one if there is none.
func (db *DB) ensureSweep(name, method string, objectives objective.List) (int64, error) {
	found, err := db.conn.first(`SELECT id FROM sweep WHERE name = ?`, name)
	if err != nil {
		return 0, err
	}
	if found != nil {
		return found.int(0), nil
	}
	last, err := db.conn.lastID("sweep")
	if err != nil {
		return 0, err
	}
	id := last + 1
	return id, db.conn.exec(`INSERT INTO sweep (id, uid, name, method, objectives, created_at)
		VALUES (?, ?, ?, ?, ?, ?)`,
		id, db.uid(id), name, method, jsonOf(objectives), timestamp(time.Now()))
}

// lastID returns the highest id that a table has ever had.
func (c *conn) lastID(table string) (int64, error) {
	found, err := c.first(`SELECT max(seq) FROM sqlite_sequence WHERE name = ?`, table)
	if err != nil {
		return 0, err
	}
	return found.int(0), nil
}

func (db *DB) checkName(spec *sweepfile.Spec, moved bool) error {
	known, err := db.conn.first(`SELECT method, path, folder_id, owner_id IS NOT NULL FROM sweep WHERE name = ?`,
		spec.Name)
	if err != nil || known == nil {
		return err
	}
	taken := func(by, remedy string) error {
		err := fmt.Errorf("the name %q belongs to %s; %sgive this sweep another name", spec.Name, by, remedy)
		return spec.Blame(err, "name")
	}
	path := db.conn.resolvePath(known.text(1))
	samePath := known.text(1) == db.conn.storedPath(spec.Path) || isSameFile(path, spec.Path)
	sameFolder := known.text(2) != "" && known.text(2) == folderID(filepath.Dir(spec.Path))
	switch {
	case known.text(0) == TrackMethod:
		return taken("tracked runs", "")
	case !samePath && exists(path):
		return taken(path, "")
	// A built-in task's results follow from its data and parameters, but a program's depend on its folder.
	case !samePath && !sameFolder && !moved && spec.Command != nil:
		return taken(path+", which is gone, and this file lies in another folder",
			"pass --keep if it is the same project, or else ")
	case known.bool(3):
		return fmt.Errorf("the sweep %q is already running in another process", spec.Name)
	}
	return nil
}

func isSameFile(a, b string) bool {
	aInfo, aErr := os.Stat(a)
	bInfo, bErr := os.Stat(b)
	return aErr == nil && bErr == nil && os.SameFile(aInfo, bInfo)
}

// Record queues an event, and reports the failure of an earlier one.
func (c *Claim) Record(event record.Event) error { return c.db.Record(event) }

// Flush waits until the events so far are written.
func (c *Claim) Flush() error { return c.db.queue.flush() }

// LendCore waits while the writer is behind, unless another caller does so already.
func (c *Claim) LendCore() { c.db.queue.lendCore() }

// Series returns one metric of a run.
func (c *Claim) Series(run *record.Run, metric string) (record.Series, error) {
	var series record.Series
	err := c.db.look(func() error {
		var err error
		series, err = c.db.conn.series(context.Background(), run.ID, metric)
		return err
	})
	return series, err
}

// AllSeries returns every metric of a run.
func (c *Claim) AllSeries(run *record.Run) ([]record.Series, error) {
	var all []record.Series
	err := c.db.look(func() error {
		var err error
		all, err = c.db.conn.allSeries(context.Background(), run.ID)
		return err
	})
	return all, err
}

// Doubt returns a *Doubt if the metric of one of a problem's runs cannot be told.
func (c *Claim) Doubt(problem int64) error {
	return c.db.look(func() error { return c.db.conn.doubt(problem, "") })
}

// Loss returns a run's score, such that less is better. It is +Inf if the run has none.
func (c *Claim) Loss(run *record.Run) (float64, error) {
	var loss float64
	err := c.db.look(func() error {
		found, err := c.db.conn.first(`SELECT r.score, p.objectives FROM run r JOIN config c ON c.id = r.config_id
			JOIN problem p ON p.id = c.problem_id WHERE r.id = ?`, run.ID)
		if err != nil {
			return err
		}
		if found == nil {
			return fmt.Errorf("%w %d", ErrNoRun, run.ID)
		}
		var resolved objective.List
		if err := found.decode(1, &resolved); err != nil {
			return err
		}
		loss = resolved[0].Loss(found.float(0))
		return nil
	})
	return loss, err
}

// Release stores what is left, makes unfinished runs pending and gives up the claim.
func (c *Claim) Release() error {
	return c.db.change(func() error {
		unfinished, err := column[int64](c.db.conn, `UPDATE run SET status = 'pending', owner_id = NULL
			WHERE owner_id = ? AND ? = (
				SELECT sweep_id FROM config c JOIN problem p ON p.id = c.problem_id WHERE c.id = config_id
			) RETURNING id`, c.db.owner.id, c.sweep)
		if err != nil {
			return err
		}
		for _, run := range unfinished {
			delete(c.db.active, run)
		}
		return c.db.conn.exec(`UPDATE sweep SET owner_id = NULL WHERE id = ?`, c.sweep)
	})
}

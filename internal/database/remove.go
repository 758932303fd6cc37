package database

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sweep/sweep/internal/support/lists"
)

// Remove deletes runs with their files, and the sweeps that this leaves empty. It refuses while any of those sweeps is
// running. A sweep that is named goes even if it had no runs.
//
// choose returns the runs. It is called while no other process can write, so they cannot change before they go.
func (db *DB) Remove(sweepName string, choose func() ([]int64, error)) (removed int, err error) {
	var uids []string
	err = db.change(func() error {
		runs, err := choose()
		if err != nil {
			return err
		}
		uids, err = db.removeRuns(runs, sweepName)
		return err
	})
	if err != nil {
		return 0, err
	}
	if err := db.remove(uids); err != nil {
		return len(uids), err
	}
	if err := db.compact(); err != nil {
		return len(uids), fmt.Errorf("the runs are deleted, but their bytes are still in %s (%s); the next "+
			"`sweep rm` erases them, and needs up to %d MB free", db.Path(), err.Error(), 2*roomNeeded(db.Path()))
	}
	return len(uids), nil
}

// SweepNames returns the names of all sweeps.
func (db *DB) SweepNames() ([]string, error) {
	var names []string
	err := db.look(func() error {
		var err error
		names, err = column[string](db.conn, `SELECT name FROM sweep`)
		return err
	})
	return names, err
}

func (db *DB) removeRuns(runs []int64, sweepName string) (uids []string, err error) {
	if err := db.releaseDead(); err != nil {
		return nil, err
	}
	sweeps, err := db.idleSweeps(runs, sweepName)
	if err != nil {
		return nil, err
	}
	for part := range slices.Chunk(runs, partSize) {
		deleted, err := db.deleteRuns(part)
		if err != nil {
			return nil, err
		}
		uids = append(uids, deleted...)
	}
	return uids, db.tidySweeps(sweeps)
}

// idleSweeps returns the runs' sweeps and the named one, or an error if one of them is running.
func (db *DB) idleSweeps(runs []int64, sweepName string) ([]int64, error) {
	var sweeps []int64
	query := `SELECT s.id, s.name, max(s.owner_id IS NOT NULL OR r.owner_id IS NOT NULL)
		FROM run r JOIN config c ON c.id = r.config_id JOIN problem p ON p.id = c.problem_id
		JOIN sweep s ON s.id = p.sweep_id WHERE r.id` + inList + ` GROUP BY s.id
		UNION ALL SELECT id, name, owner_id IS NOT NULL FROM sweep WHERE name = ?2`
	err := db.conn.each(context.Background(), query, []any{jsonOf(runs), sweepName}, func(r row) error {
		if r.bool(2) {
			return fmt.Errorf("the sweep %q is running; stop it first", r.text(1))
		}
		sweeps = append(sweeps, r.int(0))
		return nil
	})
	return lists.Distinct(sweeps), err
}

// tidySweeps deletes what is left empty in the sweeps, and resolves the objectives of the rest anew.
func (db *DB) tidySweeps(sweeps []int64) error {
	list := jsonOf(sweeps)
	for _, statement := range []string{
		`DELETE FROM problem WHERE sweep_id` + inList + `
			AND NOT EXISTS (SELECT 1 FROM config WHERE problem_id = problem.id)`,
		`DELETE FROM sweep WHERE id` + inList + ` AND NOT EXISTS (SELECT 1 FROM problem WHERE sweep_id = sweep.id)`,
	} {
		if err := db.conn.exec(statement, list); err != nil {
			return err
		}
	}
	problems, err := column[int64](db.conn, `SELECT id FROM problem WHERE sweep_id`+inList, list)
	if err != nil {
		return err
	}
	for _, problem := range problems {
		if err := db.forgetUnreported(problem); err != nil {
			return err
		}
	}
	return db.conn.exec(`DELETE FROM code WHERE NOT EXISTS (SELECT 1 FROM origin WHERE code = hash)`)
}

// deleteRuns deletes runs with all their rows, and the configs that this leaves empty. It returns the runs' uids.
func (db *DB) deleteRuns(runs []int64) ([]string, error) {
	configs, err := db.configsOf(runs)
	if err != nil {
		return nil, err
	}
	uids, err := column[string](db.conn, `DELETE FROM run WHERE id`+inList+` RETURNING uid`, jsonOf(runs))
	if err != nil {
		return nil, err
	}
	for _, run := range runs {
		delete(db.active, run)
	}
	for _, ids := range configs {
		if err := errors.Join(db.deleteEmptyConfigs(ids), db.countSurplusAgain(ids)); err != nil {
			return nil, err
		}
	}
	// Without runs of the search, a config has no value for the runs of a race to confirm.
	var orphans []int64
	for _, ids := range configs {
		found, err := column[int64](db.conn, `SELECT id FROM run r WHERE config_id`+inList+`
			AND NOT EXISTS (SELECT 1 FROM run WHERE config_id = r.config_id AND purpose = 'search')`, jsonOf(ids))
		if err != nil {
			return nil, err
		}
		orphans = append(orphans, found...)
	}
	if err := db.refresh(configs); err != nil || orphans == nil {
		return uids, err
	}
	more, err := db.deleteRuns(orphans)
	return append(uids, more...), err
}

// countSurplusAgain gives their surplus runs back to those of the configs that have no other runs of the search.
func (db *DB) countSurplusAgain(configs []int64) error {
	return db.conn.exec(`UPDATE run SET purpose = 'search' WHERE id IN (
		SELECT id FROM run r WHERE config_id`+inList+` AND purpose = 'surplus'
			AND NOT EXISTS (SELECT 1 FROM run WHERE config_id = r.config_id AND purpose = 'search'))`, jsonOf(configs))
}

func (db *DB) deleteEmptyConfigs(ids []int64) error {
	return db.conn.exec(`DELETE FROM config WHERE id`+inList+`
		AND NOT EXISTS (SELECT 1 FROM run WHERE config_id = config.id)`, jsonOf(ids))
}

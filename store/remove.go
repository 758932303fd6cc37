package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
)

// Remove deletes runs with their files, and the sweeps that this leaves empty. It refuses while any of them is running.
// A sweep that is named goes even if it had no runs.
func (db *DB) Remove(runs []int64, sweepName string) error {
	err := db.change(func() error {
		if err := db.buryDead(); err != nil {
			return err
		}
		var id int64
		var name, busy string
		var running bool
		var sweeps []int64
		err := db.conn.each(context.Background(), `
			SELECT s.id, s.name, max(s.owner_id IS NOT NULL OR r.owner_id IS NOT NULL) FROM run r JOIN config c ON c.id = r.config_id
			JOIN problem p ON p.id = c.problem_id JOIN sweep s ON s.id = p.sweep_id WHERE r.id`+inList+` GROUP BY s.id
			UNION ALL SELECT id, name, owner_id IS NOT NULL FROM sweep WHERE name = ?2`,
			[]any{jsonOf(runs), sweepName}, []any{&id, &name, &running}, func() {
				if sweeps = append(sweeps, id); running {
					busy = name
				}
			})
		if err != nil {
			return err
		}
		if busy != "" {
			return fmt.Errorf("the sweep %q is running; stop it first", busy)
		}
		list := jsonOf(sweeps)
		return errors.Join(db.deleteRuns(runs), db.conn.exec(`
			DELETE FROM problem WHERE sweep_id`+inList+` AND NOT EXISTS (SELECT 1 FROM config WHERE problem_id = problem.id);
			DELETE FROM sweep WHERE id`+inList+` AND NOT EXISTS (SELECT 1 FROM problem WHERE sweep_id = sweep.id);
			DELETE FROM code WHERE hash NOT IN (SELECT code FROM origin WHERE code IS NOT NULL)`, list, list))
	})
	if err != nil || !exists(db.Root) {
		return err
	}
	for _, run := range runs {
		err = errors.Join(err, os.RemoveAll(db.Folder(run)), os.RemoveAll(db.Log(run)))
	}
	return err
}

func (db *DB) deleteRuns(runs []int64) error {
	for part := range slices.Chunk(runs, 8192) {
		configs, err := db.configsOf(part)
		err = errors.Join(err, db.deleteFrom(part, "history", "point", "origin"), db.run(`DELETE FROM run WHERE id`+inList, jsonOf(part)))
		for _, list := range configs {
			err = errors.Join(err, db.run(`DELETE FROM config WHERE id`+inList+` AND NOT EXISTS (SELECT 1 FROM run WHERE config_id = config.id)`, list))
		}
		if err = errors.Join(err, db.refresh(configs)); err != nil {
			return err
		}
	}
	return nil
}

// deleteFrom deletes the rows that belong to the runs.
func (db *DB) deleteFrom(runs []int64, tables ...string) (err error) {
	for i := 0; i < len(tables) && len(runs) > 0 && err == nil; i++ {
		err = db.run(`DELETE FROM `+tables[i]+` WHERE run_id`+inList, jsonOf(runs))
	}
	return err
}

package database

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/secret"
)

// This file holds what a start needs to bring the database in line with its sweep file.

// A ProblemKey identifies a problem within its sweep, together with the sweep's command.
type ProblemKey struct {
	Task, Data, Fingerprint string
	// NewVersion asks for a new problem even if there is one with this key.
	NewVersion bool
}

// Problem finds or adds a problem. It returns its id, and the names of the series that its runs have reported.
func (c *Claim) Problem(key ProblemKey) (id int64, reported []string, err error) {
	err = c.db.change(func() error {
		found, err := c.db.conn.first(`SELECT id, reported FROM problem
			WHERE sweep_id = ? AND task = ? AND fingerprint = ? AND command IS ? ORDER BY id DESC LIMIT 1`,
			c.sweep, key.Task, key.Fingerprint, commandOf(c.spec.Command))
		if err != nil {
			return err
		}
		if found == nil || key.NewVersion {
			id, err = c.addProblem(key)
		} else {
			id = found.int(0)
			err = found.decode(1, &reported)
		}
		if err != nil {
			return err
		}
		// It becomes the latest, even if the clock has been set back.
		return c.db.conn.exec(`UPDATE problem SET spec = ?, revision = revision + 1,
			planned_at = max(?, (SELECT max(planned_at) + 1 FROM problem)) WHERE id = ?`,
			c.text, time.Now().UnixMicro(), id)
	})
	return id, reported, err
}

// commandOf is NULL for a built-in task. Commands that differ only in a secret are the same to it.
func commandOf(command []string) any {
	if command == nil {
		return nil
	}
	return jsonOf(secret.Command(command))
}

func (c *Claim) addProblem(key ProblemKey) (int64, error) {
	data, err := c.dataName(key)
	if err != nil {
		return 0, err
	}
	added, err := c.db.conn.first(`
		INSERT INTO problem (sweep_id, task, data, fingerprint, command, spec, objectives, reading, version)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8,
			iif(?5 IS NULL, NULL,
				(SELECT coalesce(max(version), 0) + 1 FROM problem WHERE sweep_id = ?1 AND task = ?2)))
		RETURNING id`,
		c.sweep, key.Task, nullIfEmpty(data), key.Fingerprint, commandOf(c.spec.Command), c.text,
		jsonOf(c.spec.Objectives.Resolve(nil)), c.spec.Reading())
	if err != nil {
		return 0, err
	}
	return added.int(0), nil
}

// dataName tells other values under the same name apart, as churn.csv and churn.csv#2.
func (c *Claim) dataName(key ProblemKey) (string, error) {
	name := key.Data
	for n := 2; ; n++ {
		other, err := c.db.conn.first(`SELECT 1 FROM problem WHERE task = ? AND data = ? AND fingerprint != ? LIMIT 1`,
			key.Task, name, key.Fingerprint)
		if err != nil || other == nil {
			return name, err
		}
		name = fmt.Sprint(key.Data, "#", n)
	}
}

// Configs returns a problem's configs in the order in which they were added, with all their runs by seed.
func (c *Claim) Configs(problem int64) ([]*record.Config, error) { return c.configs(problem, "TRUE") }

// SearchConfigs is Configs without the runs of races.
func (c *Claim) SearchConfigs(problem int64) ([]*record.Config, error) {
	return c.configs(problem, "r.purpose != 'confirm'")
}

func (c *Claim) configs(problem int64, condition string) ([]*record.Config, error) {
	var configs []*record.Config
	err := c.db.look(func() error {
		configs = nil
		query := `SELECT ` + runColumns + `, c.id, c.params FROM config c JOIN run r ON r.config_id = c.id
			WHERE c.problem_id = ? AND ` + condition + ` ORDER BY c.id, r.seed`
		return c.db.conn.each(context.Background(), query, []any{problem}, func(found row) error {
			run, r := readRun(found)
			if len(configs) == 0 || configs[len(configs)-1].ID != r.int(0) {
				configs = append(configs, &record.Config{ID: r.int(0), Params: c.params.unmask(r.text(1))})
			}
			config := configs[len(configs)-1]
			config.Runs = append(config.Runs, run)
			return nil
		})
	})
	return configs, err
}

// runColumns is the SQL for what readRun reads of a run r.
const runColumns = `r.id, r.uid, r.seed, r.status, r.pruned_by, r.started_at IS NOT NULL, r.purpose = 'surplus'`

// readRun also returns the columns that follow the run's.
func readRun(r row) (run *record.Run, rest row) {
	run = &record.Run{
		ID: r.int(0), UID: r.text(1), Seed: r.int(2), Status: record.Status(r.text(3)),
		PrunedBy: r.text(4), HasStarted: r.bool(5), IsSurplus: r.bool(6),
	}
	return run, r[7:]
}

// Add stores the configs and runs that have no ID yet, and gives them one.
func (c *Claim) Add(problem int64, configs []*record.Config) error {
	if !slices.ContainsFunc(configs, hasNewRun) {
		return nil
	}
	return c.db.change(func() error { return c.db.add(problem, configs, c.params.mask) })
}

func hasNewRun(config *record.Config) bool {
	return slices.ContainsFunc(config.Runs, func(run *record.Run) bool { return run.ID == 0 })
}

func (db *DB) add(problem int64, configs []*record.Config, mask func(params string) string) error {
	var grown []int64
	for _, config := range configs {
		if config.ID != 0 && hasNewRun(config) {
			grown = append(grown, config.ID)
		}
	}
	if err := db.addConfigs(problem, configs, mask); err != nil {
		return err
	}
	if err := db.addRuns(configs, "search"); err != nil || grown == nil {
		return err
	}
	return db.refresh(map[int64][]int64{problem: grown})
}

func (db *DB) addConfigs(problem int64, configs []*record.Config, mask func(params string) string) error {
	last, err := db.conn.lastID("config")
	if err != nil {
		return err
	}
	rows := db.bulk(`INSERT OR FAIL INTO config (id, problem_id, params) VALUES ROWS`, 3)
	for _, config := range configs {
		if config.ID != 0 {
			continue
		}
		last++
		config.ID = last
		if err := rows.add(config.ID, problem, mask(config.Params)); err != nil {
			return err
		}
	}
	return rows.flush()
}

func (db *DB) addRuns(configs []*record.Config, purpose string) error {
	last, err := db.conn.lastID("run")
	if err != nil {
		return err
	}
	rows := db.bulk(`INSERT OR FAIL INTO run (id, uid, config_id, seed, purpose) VALUES ROWS`, 5)
	for _, config := range configs {
		for _, run := range config.Runs {
			if run.ID != 0 {
				continue
			}
			last++
			run.ID = last
			run.UID = db.uid(run.ID)
			if err := rows.add(run.ID, run.UID, config.ID, run.Seed, purpose); err != nil {
				return err
			}
		}
	}
	return rows.flush()
}

func idsOf(runs []*record.Run) []int64 {
	ids := make([]int64, len(runs))
	for i, run := range runs {
		ids[i] = run.ID
	}
	return ids
}

// SetSurplus stores whether each of the runs IsSurplus.
func (c *Claim) SetSurplus(runs []*record.Run) error {
	if len(runs) == 0 {
		return nil
	}
	surplus := slices.DeleteFunc(slices.Clone(runs), func(run *record.Run) bool { return !run.IsSurplus })
	return c.db.change(func() error {
		statement := `UPDATE run SET purpose = iif(id IN (SELECT value FROM json_each(?2)), 'surplus', 'search')
			WHERE id` + inList
		if err := c.db.conn.exec(statement, jsonOf(idsOf(runs)), jsonOf(idsOf(surplus))); err != nil {
			return err
		}
		configs, err := c.db.configsOf(idsOf(runs))
		if err != nil {
			return err
		}
		return c.db.refresh(configs)
	})
}

// Reset makes runs pending again. They keep their points until they start.
func (c *Claim) Reset(runs []*record.Run) error {
	for part := range slices.Chunk(idsOf(runs), partSize) {
		if err := c.db.change(func() error { return c.db.reopen(part, nil) }); err != nil {
			return err
		}
	}
	return nil
}

// reopen takes back the runs' ends. They are then running if the id of an owner is given, and pending if it is nil.
func (db *DB) reopen(runs []int64, owner any) error {
	err := db.conn.exec(`UPDATE run SET owner_id = ?2, status = iif(?2 IS NULL, 'pending', 'running'), `+forgetEnd+`
		WHERE id`+inList, jsonOf(runs), owner)
	if err != nil {
		return err
	}
	configs, err := db.configsOf(runs)
	if err != nil {
		return err
	}
	return db.refresh(configs)
}

// Drop deletes runs, with their files.
func (c *Claim) Drop(runs []*record.Run) error { return c.drop(idsOf(runs)) }

// DropPendingExcept deletes the pending runs of all the sweep's other problems.
func (c *Claim) DropPendingExcept(problems []int64) error {
	var runs []int64
	err := c.db.look(func() error {
		var err error
		runs, err = column[int64](c.db.conn, `SELECT r.id FROM problem p
			CROSS JOIN config c ON c.problem_id = p.id CROSS JOIN run r ON r.config_id = c.id
			WHERE p.sweep_id = ?2 AND p.id NOT`+inList+` AND r.status = 'pending'`, jsonOf(problems), c.sweep)
		return err
	})
	if err != nil {
		return err
	}
	return c.drop(runs)
}

func (c *Claim) drop(runs []int64) error {
	for part := range slices.Chunk(runs, partSize) {
		var uids []string
		err := c.db.change(func() error {
			var err error
			uids, err = c.db.deleteRuns(part)
			return err
		})
		if err != nil {
			return err
		}
		if err := c.db.remove(uids); err != nil {
			return err
		}
	}
	return nil
}

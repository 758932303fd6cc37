package store

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/sweep/sweep/internal/pick"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/sweep"
)

// Record queues an event, and reports the failure of an earlier one.
func (db *DB) Record(event sweep.Event) error { return db.queue.add(event) }

// Write stores events in one transaction. It may reorder the slice.
func (db *DB) Write(events ...sweep.Event) error {
	// Rows are added fastest in key order. Only the order within a run matters.
	slices.SortStableFunc(events, func(a, b sweep.Event) int { return cmp.Compare(a.Run, b.Run) })
	return db.transact(func() error {
		// Starts are written first, so a run that starts again ends a part.
		heard, from := map[int64]bool{}, 0
		for i, event := range events {
			if !event.Started.IsZero() && heard[event.Run] {
				if err := db.writePart(events[from:i]); err != nil {
					return err
				}
				heard, from = map[int64]bool{}, i
			}
			heard[event.Run] = true
		}
		return db.writePart(events[from:])
	})
}

func (db *DB) writePart(events []sweep.Event) error {
	for _, write := range []func([]sweep.Event) error{db.writeStarts, db.writeOrigins, db.writePoints, db.writeResults} {
		if err := write(events); err != nil {
			return err
		}
	}
	return nil
}

func (db *DB) writeStarts(events []sweep.Event) error {
	byTime := map[time.Time][]int64{}
	var all []int64
	for _, event := range events {
		if moment := event.Started.Truncate(time.Millisecond); !moment.IsZero() {
			all, byTime[moment] = append(all, event.Run), append(byTime[moment], event.Run)
		}
	}
	if all == nil {
		return nil
	}
	again, err := column[int64](db.conn, `SELECT r.id FROM json_each(?) j CROSS JOIN run r ON r.id = j.value WHERE started_at IS NOT NULL`, jsonOf(all))
	if err = errors.Join(err, db.deleteFrom(again, "history", "point")); err != nil {
		return err
	}
	for moment, runs := range byTime {
		if err := db.run(`UPDATE OR FAIL run SET status = 'running', owner_id = ?2, started_at = ?3 WHERE id`+inList, jsonOf(runs), db.owner.id, timestamp(moment)); err != nil {
			return err
		}
	}
	return nil
}

func (db *DB) writeOrigins(events []sweep.Event) (err error) {
	var known *sweep.Code
	for _, event := range events {
		if o := event.Origin; o != nil && err == nil {
			var hash any
			if o.Code != nil {
				if hash = o.Code.Hash; o.Code != known {
					known, err = o.Code, db.run(`INSERT OR IGNORE INTO code VALUES (?, ?)`, hash, jsonOf(o.Code.Files))
				}
			}
			err = errors.Join(err, db.run(`REPLACE INTO origin (run_id, command, host, git_commit, git_dirty, code) VALUES (?1, ?2, ?3, ?4, iif(?4 IS NULL, NULL, ?5), ?6)`,
				event.Run, jsonOf(o.Command), o.Host, pick.OrNil(o.Commit), o.Dirty, hash))
		}
		if len(event.Tags) > 0 && err == nil {
			err = db.run(`INSERT INTO origin (run_id, tags) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET tags = json_patch(coalesce(tags, '{}'), ?2)`, event.Run, jsonOf(event.Tags))
		}
		if len(event.Logged) > 0 && err == nil {
			err = db.writeLogged(event.Run, event.Logged)
		}
	}
	return err
}

// writeLogged adds parameters that a program reported. Those of a tracked run become its config.
func (db *DB) writeLogged(run int64, logged param.Values) error {
	var config, problem int64
	var params, method string
	err := errors.Join(
		db.run(`INSERT INTO origin (run_id, logged) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET logged = json_patch(coalesce(logged, '{}'), ?2)`, run, logged.JSON()),
		db.conn.one(`SELECT c.id, p.id, c.params, s.method FROM run r JOIN config c ON c.id = r.config_id
			JOIN problem p ON p.id = c.problem_id JOIN sweep s ON s.id = p.sweep_id WHERE r.id = ?`, []any{run}, &config, &problem, &params, &method))
	if err != nil || method != trackMethod {
		return err
	}
	merged := param.FromJSON(params)
	for name, value := range logged {
		if merged[name] == nil {
			merged[name] = value
		}
	}
	return errors.Join(db.run(`UPDATE config SET params = ? WHERE id = ?`, merged.JSON(), config), db.revise(problem))
}

func (db *DB) writeResults(events []sweep.Event) error {
	results := db.bulk(`UPDATE OR FAIL run SET status = column2, owner_id = NULL, seconds = column3, steps = column4, loss = column5, val_loss = column6,
		best_val_loss = column7, best_step = column8, final = column9, error = column10, pruned_by = column11 FROM (VALUES ROWS) WHERE id = column1`, 11)
	var ended []int64
	for _, event := range events {
		r := event.Result
		if r == nil {
			continue
		}
		var bestValLoss, bestStep any
		if r.HasBest {
			bestValLoss, bestStep = r.BestValLoss, r.BestStep
		}
		results.add(event.Run, string(r.Status), r.Seconds, int64(r.Steps()), latest(r, "loss"), latest(r, "val_loss"),
			bestValLoss, bestStep, finalJSON(r), pick.OrNil(r.Error), pick.OrNil(r.PrunedBy))
		ended = append(ended, event.Run)
	}
	if err := results.finish(); err != nil || ended == nil {
		return err
	}
	configs, err := db.configsOf(ended)
	if err != nil {
		return err
	}
	return db.refresh(configs)
}

func latest(r *sweep.Result, name string) any {
	if m := r.Find(name); m != nil {
		return m.Value
	}
	return nil
}

func finalJSON(r *sweep.Result) string {
	out := make([]byte, 0, 128)
	for _, m := range r.Metrics {
		if math.IsNaN(m.Value) || math.IsInf(m.Value, 0) {
			out = scalar.AppendField(out, m.Name, nil)
		} else {
			out = scalar.AppendField(out, m.Name, m.Value)
		}
	}
	return scalar.Object(out)
}

package store

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/sweep/sweep/sweep"
)

// A ledger is a DB with one sweep claimed.
type ledger struct {
	*DB
	sweep int64
}

func (l *ledger) Configs(problem *sweep.Problem) (configs []*sweep.Config, err error) {
	var config sweep.Config
	var run sweep.Run
	err = l.look(func() error {
		configs = nil
		return l.conn.each(context.Background(), `SELECT c.id, c.params, r.id, r.seed, r.status, coalesce(r.pruned_by, '')
			FROM config c JOIN run r ON r.config_id = c.id WHERE c.problem_id = ? ORDER BY c.id, r.seed`,
			[]any{problem.ID}, []any{&config.ID, &config.Params, &run.ID, &run.Seed, (*string)(&run.Status), &run.PrunedBy}, func() {
				if len(configs) == 0 || configs[len(configs)-1].ID != config.ID {
					configs = append(configs, new(config))
				}
				last := configs[len(configs)-1]
				last.Runs = append(last.Runs, new(run))
			})
	})
	return configs, err
}

func (l *ledger) Add(problem *sweep.Problem, configs []*sweep.Config) error {
	isNew := func(run *sweep.Run) bool { return run.ID == 0 }
	if !slices.ContainsFunc(configs, func(c *sweep.Config) bool { return slices.ContainsFunc(c.Runs, isNew) }) {
		return nil
	}
	return l.change(func() error { return l.add(problem.ID, configs) })
}

func (db *DB) add(problem int64, configs []*sweep.Config) error {
	var lastConfig, lastRun int64
	err := db.conn.one(`SELECT coalesce(max(seq) FILTER (WHERE name = 'config'), 0), coalesce(max(seq) FILTER (WHERE name = 'run'), 0) FROM sqlite_sequence`,
		nil, &lastConfig, &lastRun)
	if err != nil {
		return err
	}
	newConfigs := db.bulk(`INSERT OR FAIL INTO config (id, problem_id, params) VALUES ROWS`, 3)
	newRuns := db.bulk(`INSERT OR FAIL INTO run (id, config_id, seed) VALUES ROWS`, 3)
	var grown []int64
	oldest := lastConfig
	for _, config := range configs {
		if config.ID == 0 {
			lastConfig++
			config.ID = lastConfig
			newConfigs.add(config.ID, problem, config.Params)
		}
		for _, run := range config.Runs {
			if run.ID != 0 {
				continue
			}
			lastRun++
			run.ID = lastRun
			if newRuns.add(run.ID, config.ID, run.Seed); config.ID <= oldest {
				grown = append(grown, config.ID)
			}
		}
	}
	if err := errors.Join(newConfigs.finish(), newRuns.finish()); err != nil || grown == nil {
		return err
	}
	return db.refresh(configLists{problem: jsonOf(grown)})
}

// eachPart changes runs in transactions of a bounded length.
func (l *ledger) eachPart(runs []*sweep.Run, change func(ids []int64) error) error {
	for part := range slices.Chunk(runs, 8192) {
		ids := make([]int64, len(part))
		for i, run := range part {
			ids[i] = run.ID
		}
		if err := l.change(func() error { return change(ids) }); err != nil {
			return err
		}
	}
	return nil
}

func (l *ledger) Reset(runs []*sweep.Run) error {
	return l.eachPart(runs, func(ids []int64) error {
		configs, err := l.configsOf(ids)
		if err == nil {
			err = l.run(`UPDATE run SET status = 'pending', seconds = NULL, steps = NULL, loss = NULL, val_loss = NULL, best_val_loss = NULL,
				best_step = NULL, final = NULL, error = NULL, pruned_by = NULL WHERE id`+inList, jsonOf(ids))
		}
		if err != nil {
			return err
		}
		return l.refresh(configs)
	})
}

func (l *ledger) Drop(runs []*sweep.Run) error { return l.eachPart(runs, l.deleteRuns) }

func (l *ledger) Curve(run *sweep.Run, metric string) (values []float64, err error) {
	err = l.look(func() error {
		series, err := l.conn.series(context.Background(), run.ID, metric)
		values = series.Values
		return err
	})
	return values, err
}

func (c *conn) series(ctx context.Context, run int64, metric string) (sweep.Series, error) {
	query := `SELECT step, value FROM point WHERE run_id = ?1 AND name = ?2 ORDER BY step`
	if slices.Contains(historyColumns[:], metric) {
		query = `SELECT step, ` + metric + ` FROM history h WHERE run_id = ?1 AND (` + metric + ` IS NOT NULL
			OR EXISTS (SELECT 1 FROM point WHERE run_id = ?1 AND name = ?2 AND step = h.step)) ORDER BY step`
	}
	series := sweep.Series{Name: metric}
	var step int64
	var value any
	err := c.each(ctx, query, []any{run, metric}, []any{&step, &value}, func() {
		series.Steps, series.Values = append(series.Steps, step), append(series.Values, numberOf(value))
	})
	return series, err
}

// numberOf returns NaN for NULL, or anything else that is no number.
func numberOf(value any) float64 {
	switch value := value.(type) {
	case float64:
		return value
	case int64:
		return float64(value)
	}
	return math.NaN()
}

func (l *ledger) Close() error {
	return l.change(func() error {
		return l.conn.exec(`
			UPDATE run SET status = 'pending', owner_id = NULL WHERE owner_id = ?1
				AND (SELECT sweep_id FROM config c JOIN problem p ON p.id = c.problem_id WHERE c.id = config_id) = ?2;
			UPDATE sweep SET owner_id = NULL WHERE id = ?`, l.owner.id, l.sweep, l.sweep)
	})
}

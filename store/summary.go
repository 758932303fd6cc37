package store

import (
	"context"
	"errors"
	"fmt"
)

// This file keeps the summary columns of config up to date, so that rankings read an index and not every run.

// seedsOf is the SQL aggregate that names a set of seeds. The runs must come from runsBySeed:
// an ORDER BY of its own would cost more than all the rest of a summary.
const seedsOf = `iif(max(seed) - min(seed) < count(*), min(seed) || '-' || max(seed), group_concat(seed))`

const runsBySeed = `run r INDEXED BY run_of_config`

// finalOf is the SQL for the last value of a metric of the run r. The metric's name is the given argument.
func finalOf(metric string, argument int) string {
	if metric == "loss" || metric == "val_loss" {
		return fmt.Sprintf(`iif(?%d IS NULL, NULL, r.%s)`, argument, metric)
	}
	return fmt.Sprintf(`r.final ->> ('$.' || json_quote(?%d))`, argument)
}

// meanOf is the SQL aggregate for the mean of a value, which is NULL unless every run r completed and has one.
func meanOf(value string) string {
	// An infinite term stands for a missing one, so that the value is worked out only once.
	return fmt.Sprintf(`nullif(avg(coalesce(CASE r.status WHEN 'completed' THEN %s END, 9e999)), 9e999)`, value)
}

// configLists holds, by problem, ids of configs as inList takes them.
type configLists map[int64]string

func (db *DB) configsOf(runs []int64) (configLists, error) {
	var problem int64
	var list string
	configs := configLists{}
	return configs, db.conn.each(context.Background(), `SELECT problem_id, json_group_array(c.id)
		FROM json_each(?) j CROSS JOIN run r ON r.id = j.value CROSS JOIN config c ON c.id = r.config_id GROUP BY problem_id`,
		[]any{jsonOf(runs)}, []any{&problem, &list}, func() { configs[problem] = list })
}

func (db *DB) refresh(configs configLists) error {
	for problem, list := range configs {
		metric, changed, err := db.settleMetric(problem, list)
		if err == nil {
			err = db.summarize(`id`+inList, list, metric)
		}
		if err == nil && changed {
			err = db.rescore(problem, metric)
		}
		if err = errors.Join(err, db.revise(problem)); err != nil {
			return err
		}
	}
	return nil
}

// settleMetric returns the metric that ranks a problem. The default is loss until a run has a val_loss.
func (db *DB) settleMetric(problem int64, configs string) (metric string, rescore bool, err error) {
	var before string
	err = db.conn.one(`SELECT coalesce(p.metric, ''), coalesce(s.metric, iif(p.metric = 'val_loss', 'val_loss', NULL),
			(SELECT 'val_loss' FROM run WHERE config_id`+inList+` AND val_loss IS NOT NULL), 'loss')
		FROM problem p JOIN sweep s ON s.id = p.sweep_id WHERE p.id = ?2`, []any{configs, problem}, &before, &metric)
	return metric, metric != before, err
}

func (db *DB) rescore(problem int64, metric string) error {
	return errors.Join(
		db.run(`UPDATE problem SET metric = ? WHERE id = ?`, metric, problem),
		db.summarize(`problem_id = ?1 AND seeds IS NOT NULL`, problem, metric))
}

func (db *DB) summarize(where string, argument any, metric string) error {
	return db.run(`UPDATE OR FAIL config SET (seeds, runs, diverged, pruned, loss, val_loss, score) = (
			SELECT `+seedsOf+`, count(*), sum(status = 'diverged'), sum(status = 'pruned'),
				`+meanOf("r.loss")+`, `+meanOf("r.val_loss")+`, `+meanOf(finalOf(metric, 2))+`
			FROM `+runsBySeed+` WHERE config_id = config.id
		) WHERE `+where, argument, metric)
}

func (db *DB) revise(problem int64) error {
	return db.run(`UPDATE problem SET revision = revision + 1 WHERE id = ?`, problem)
}

package database

import (
	"context"
	"math"
	"slices"

	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
)

// This file keeps the derived columns of problems, runs and configs up to date, so that rankings need not read points.

// partSize bounds the runs or configs that one statement is about.
const partSize = 8192

// resolveObjectives stores the names that the scorer knows, and the objectives that follow from them.
// It reports whether those have changed.
func (db *DB) resolveObjectives(s *scorer) (changed bool, err error) {
	resolved := s.resolve()
	changed = !slices.Equal(resolved, s.resolved)
	s.resolved = resolved
	reported := jsonOf(append([]string{}, s.reported...))
	return changed, db.conn.exec(`UPDATE problem SET reported = ?, objectives = ?, revision = revision + 1
		WHERE id = ?`,
		reported, jsonOf(resolved), s.problem)
}

// setObjectives gives a sweep the objectives that were asked for, and scores it anew if they have changed.
func (db *DB) setObjectives(sweep int64, asked objective.List) error {
	stored, err := db.conn.first(`SELECT objectives FROM sweep WHERE id = ?`, sweep)
	if err != nil {
		return err
	}
	var before objective.List
	if err := stored.decode(0, &before); err != nil || slices.Equal(before, asked) {
		return err
	}
	if err := db.conn.exec(`UPDATE sweep SET objectives = ? WHERE id = ?`, jsonOf(asked), sweep); err != nil {
		return err
	}
	problems, err := column[int64](db.conn, `SELECT id FROM problem WHERE sweep_id = ?`, sweep)
	if err != nil {
		return err
	}
	for _, problem := range problems {
		s, err := db.conn.scorerOf(problem)
		if err != nil {
			return err
		}
		if _, err := db.resolveObjectives(s); err != nil {
			return err
		}
		if err := db.rescore(s); err != nil {
			return err
		}
	}
	return nil
}

// rescore works out the status and score of all the problem's runs again.
func (db *DB) rescore(s *scorer) error {
	configs, err := column[int64](db.conn, `SELECT DISTINCT c.id FROM config c JOIN run r ON r.config_id = c.id
		WHERE c.problem_id = ? AND r.outcome IS NOT NULL`, s.problem)
	if err != nil {
		return err
	}
	for part := range slices.Chunk(configs, partSize) {
		if err := db.rescoreRuns(s, part); err != nil {
			return err
		}
		if err := db.summarizeConfigs(s, part); err != nil {
			return err
		}
	}
	return nil
}

func (db *DB) rescoreRuns(s *scorer, configs []int64) error {
	const statement = `UPDATE OR FAIL run SET status = ?, score = ?, best_score = ?, error = ?, doubt = ? WHERE id = ?`
	ended := `c.id` + inList + ` AND r.outcome IS NOT NULL`
	return db.conn.eachStoredRun(context.Background(), ended, "1", []any{jsonOf(configs)}, func(run *storedRun) error {
		score := s.score(run.end, run.summary)
		return db.update(statement,
			string(score.Status), score.value, score.best, nullIfEmpty(score.Error), nullIfEmpty(score.Doubt), run.id)
	})
}

// A configSum gathers one config's runs.
type configSum struct {
	id            int64
	runs          []runScore
	loss, valLoss float64 // summed up
}

// summarizeConfigs works out the derived columns of some of the problem's configs from their runs.
func (db *DB) summarizeConfigs(s *scorer, configs []int64) error {
	sums := make([]configSum, 0, len(configs))
	query := `SELECT config_id, seed, status, score, loss, val_loss, best_score FROM run INDEXED BY run_of_config
		WHERE config_id` + inList + ` AND purpose = 'search' ORDER BY config_id, seed`
	err := db.conn.each(context.Background(), query, []any{jsonOf(configs)}, func(r row) error {
		if len(sums) == 0 || sums[len(sums)-1].id != r.int(0) {
			sums = append(sums, configSum{id: r.int(0)})
		}
		sum := &sums[len(sums)-1]
		verdict := objective.Verdict{Status: record.Status(r.text(2))}
		sum.runs = append(sum.runs, runScore{Verdict: verdict, seed: r.int(1), value: r.float(3), best: r.float(6)})
		sum.loss += r.float(4)
		sum.valLoss += r.float(5)
		if verdict.Status != record.Completed {
			sum.loss = math.NaN()
			sum.valLoss = math.NaN()
		}
		return nil
	})
	if err != nil {
		return err
	}
	const statement = `UPDATE OR FAIL config SET seeds = ?, runs = ?, diverged = ?, pruned = ?,
		loss = ?, val_loss = ?, score = ?, best_score = ? WHERE id = ?`
	for _, sum := range sums {
		score := s.sum(sum.runs)
		n := float64(score.Runs)
		err := db.update(statement, score.seeds, int64(score.Runs), int64(score.Diverged), int64(score.Pruned),
			sum.loss/n, sum.valLoss/n, score.value, score.best, sum.id)
		if err != nil {
			return err
		}
	}
	return nil
}

// configsOf returns the runs' configs, by problem.
func (db *DB) configsOf(runs []int64) (map[int64][]int64, error) {
	configs := map[int64][]int64{}
	query := `SELECT DISTINCT c.problem_id, c.id
		FROM json_each(?) j CROSS JOIN run r ON r.id = j.value CROSS JOIN config c ON c.id = r.config_id`
	err := db.conn.each(context.Background(), query, []any{jsonOf(runs)}, func(r row) error {
		configs[r.int(0)] = append(configs[r.int(0)], r.int(1))
		return nil
	})
	return configs, err
}

// refresh sums up configs, by problem, whose runs have changed other than by ending.
func (db *DB) refresh(configs map[int64][]int64) error {
	for problem, ids := range configs {
		s, err := db.conn.scorerOf(problem)
		if err != nil {
			return err
		}
		if err := db.summarizeConfigs(s, ids); err != nil {
			return err
		}
		if err := db.conn.exec(`UPDATE problem SET revision = revision + 1 WHERE id = ?`, problem); err != nil {
			return err
		}
	}
	return nil
}

// forgetUnreported resolves a problem's objectives anew, after runs have gone that may have been alone in a name.
func (db *DB) forgetUnreported(problem int64) error {
	s, err := db.conn.scorerOf(problem)
	if err != nil {
		return err
	}
	s.reported, err = column[string](db.conn, `SELECT DISTINCT s.name FROM config c
		CROSS JOIN run r ON r.config_id = c.id CROSS JOIN series s ON s.run_id = r.id
		WHERE c.problem_id = ? AND r.outcome IS NOT NULL`, problem)
	if err != nil {
		return err
	}
	changed, err := db.resolveObjectives(s)
	if err != nil || !changed {
		return err
	}
	return db.rescore(s)
}

// deriveAll fills in every derived column from the points, as if each run had just reported them and ended.
func (db *DB) deriveAll() error {
	problems, err := column[int64](db.conn, `SELECT id FROM problem`)
	if err != nil {
		return err
	}
	for _, problem := range problems {
		if err := db.forgetUnreported(problem); err != nil {
			return err
		}
	}
	runs, err := column[int64](db.conn, `SELECT id FROM run WHERE outcome IS NOT NULL OR started_at IS NOT NULL`)
	if err != nil {
		return err
	}
	for part := range slices.Chunk(runs, partSize) {
		if err := db.deriveRuns(part); err != nil {
			return err
		}
	}
	clear(db.active)
	return nil
}

// endsAgain returns an event for each run, with the end that it has had, if any.
func (db *DB) endsAgain(runs []int64) ([]record.Event, error) {
	var events []record.Event
	query := `SELECT id, outcome, outcome_error, pruned_by FROM run WHERE id` + inList
	err := db.conn.each(context.Background(), query, []any{jsonOf(runs)}, func(r row) error {
		event := record.Event{Run: r.int(0)}
		if r[1] != nil {
			event.End = &record.End{Outcome: record.Outcome(r.text(1)), Error: r.text(2), PrunedBy: r.text(3)}
		}
		events = append(events, event)
		return nil
	})
	return events, err
}

func (db *DB) deriveRuns(runs []int64) error {
	events, err := db.endsAgain(runs)
	if err != nil {
		return err
	}
	if err := db.loadActive(runs); err != nil {
		return err
	}
	for _, run := range runs {
		series, err := db.conn.loadSeries(run)
		if err != nil {
			return err
		}
		db.active[run].series = series
	}
	return db.write(events)
}

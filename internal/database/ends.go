package database

import (
	"math"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/scalar"
)

// writeEnds stores how runs ended, and what follows from that for them and their configs.
func (db *DB) writeEnds(runs []*activeRun) error {
	byProblem := map[int64][]*activeRun{}
	for _, run := range runs {
		byProblem[run.problem] = append(byProblem[run.problem], run)
	}
	for problem, runs := range byProblem {
		if err := db.writeEndsOf(problem, runs); err != nil {
			return err
		}
	}
	return nil
}

func (db *DB) writeEndsOf(problem int64, runs []*activeRun) error {
	s, err := db.conn.scorerOf(problem)
	if err != nil {
		return err
	}
	for _, run := range runs {
		s.noteReported(run.series.Series)
	}
	changed, err := db.resolveObjectives(s)
	if err != nil {
		return err
	}
	var summary record.Summary // of one run after another
	configs := make([]int64, len(runs))
	for i, run := range runs {
		summary = run.series.AppendSummary(summary[:0])
		if err := db.writeEnd(run, summary, s.score(*run.end, summary)); err != nil {
			return err
		}
		if err := db.wrapUp(run, summary); err != nil {
			return err
		}
		configs[i] = run.config
	}
	if changed {
		return db.rescore(s)
	}
	return db.summarizeConfigs(s, configs)
}

func (db *DB) writeEnd(run *activeRun, summary record.Summary, score runScore) error {
	// A run whose process died has no time of its end. One that ends again, after a late report, keeps its first.
	const statement = `UPDATE OR FAIL run SET owner_id = NULL, started_at = coalesce(?1, started_at),
		ended_at = coalesce(?2, iif(?1 IS NULL, ended_at, NULL)),
		seconds = coalesce(?3, iif(?1 IS NULL, seconds, NULL)),
		outcome = ?, outcome_error = ?, pruned_by = ?, status = ?, score = ?, best_score = ?, error = ?, doubt = ?,
		steps = ?, loss = ?, val_loss = ?, best_val_loss = ?, best_step = ?, final = ? WHERE id = ?`
	end := run.end
	var seconds, bestStep any
	if !end.Time.IsZero() {
		seconds = end.Seconds
	}
	loss, _ := summary.Find("loss")
	valLoss, _ := summary.Find("val_loss")
	if !math.IsNaN(valLoss.Min.Value) {
		bestStep = valLoss.Min.Step
	}
	return db.update(statement, timestamp(run.started), timestamp(end.Time), seconds,
		string(end.Outcome), nullIfEmpty(end.Error), nullIfEmpty(end.PrunedBy),
		string(score.Status), score.value, score.best, nullIfEmpty(score.Error),
		nullIfEmpty(db.secrets.Text(score.Doubt)),
		int64(summary.Steps()), loss.Last.Value, valLoss.Last.Value, valLoss.Min.Value, bestStep, finalJSON(summary),
		run.id)
}

// finalJSON holds each metric's last value, or null where that is not finite.
func finalJSON(summary record.Summary) string {
	fields := make([]byte, 0, 128)
	for i := range summary {
		var value any
		if last := summary[i].Last.Value; scalar.Finite(last) {
			value = last
		}
		fields = scalar.AppendField(fields, summary[i].Name, value)
	}
	return scalar.Object(fields)
}

// wrapUp does what only some runs need at their end.
func (db *DB) wrapUp(run *activeRun, summary record.Summary) error {
	if err := db.storeSamples(run.id, summary); err != nil {
		return err
	}
	if run.hasFolder {
		if err := db.listFiles(run.id, run.uid); err != nil {
			return err
		}
	}
	if run.tracked {
		return db.placeTracked(run)
	}
	return nil
}

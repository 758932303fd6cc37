package database

import (
	"math"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/scalar"
)

// An endedRun is all that a run's derived columns follow from, apart from the objectives.
type endedRun struct {
	*activeRun
	end     record.End
	summary record.Summary
}

// writeEnds stores how runs ended, and what follows from that for them and their configs.
func (db *DB) writeEnds(runs []endedRun) error {
	byProblem := map[int64][]endedRun{}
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

func (db *DB) writeEndsOf(problem int64, runs []endedRun) error {
	s, err := db.conn.scorerOf(problem)
	if err != nil {
		return err
	}
	for _, run := range runs {
		s.noteReported(run.summary)
	}
	changed, err := db.resolveObjectives(s)
	if err != nil {
		return err
	}
	// A run whose process died has no time of its end. One that ends again, after a late report, keeps its first.
	rows := db.bulk(`UPDATE OR FAIL run SET owner_id = NULL, outcome = column2,
		outcome_error = column3, pruned_by = column4,
		ended_at = coalesce(column5, ended_at), seconds = coalesce(column6, seconds),
		status = column7, score = column8, error = column9, doubt = column10,
		steps = column11, loss = column12, val_loss = column13, best_val_loss = column14, best_step = column15,
		final = column16 FROM (VALUES ROWS) WHERE id = column1`, 16)
	for _, run := range runs {
		score := s.score(run.end, run.summary)
		score.Doubt = db.secrets.Text(score.Doubt)
		if err := rows.add(endRow(run, score)...); err != nil {
			return err
		}
	}
	if err := rows.flush(); err != nil {
		return err
	}
	var configs []int64
	for _, run := range runs {
		if err := db.wrapUp(run); err != nil {
			return err
		}
		configs = append(configs, run.config)
	}
	if changed {
		return db.rescore(s)
	}
	return db.summarizeConfigs(s, configs)
}

func endRow(run endedRun, score runScore) []any {
	var seconds, bestStep any
	if !run.end.Time.IsZero() {
		seconds = run.end.Seconds
	}
	loss, _ := run.summary.Find("loss")
	valLoss, _ := run.summary.Find("val_loss")
	if !math.IsNaN(valLoss.Min.Value) {
		bestStep = valLoss.Min.Step
	}
	return []any{
		run.id, string(run.end.Outcome), nullIfEmpty(run.end.Error), nullIfEmpty(run.end.PrunedBy),
		timestamp(run.end.Time), seconds,
		string(score.Status), score.value, nullIfEmpty(score.Error), nullIfEmpty(score.Doubt),
		int64(run.summary.Steps()), loss.Last.Value, valLoss.Last.Value, valLoss.Min.Value, bestStep,
		finalJSON(run.summary),
	}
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
func (db *DB) wrapUp(run endedRun) error {
	if err := db.storeSamples(run.id, run.summary); err != nil {
		return err
	}
	if run.hasFolder {
		if err := db.listFiles(run.id, run.uid); err != nil {
			return err
		}
	}
	if run.tracked {
		return db.placeTracked(run.activeRun)
	}
	return nil
}

package mlflow

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/param"
)

// This file reads the database's runs as MLflow runs.

var statusNames = map[record.Status]string{
	record.Pending:   scheduled,
	record.Running:   running,
	record.Completed: finished,
	record.Diverged:  finished,
	record.Pruned:    killed,
	record.Failed:    failed,
}

// statusTag holds MLflow's status where the run's own may be another: MLflow has no failure for a missing metric,
// and sweep has no status for a run that was killed or deleted.
const (
	statusTag  = ownTagPrefix + "status"
	deletedTag = ownTagPrefix + "deleted"
)

// runColumns are those that runOf needs, and the final values.
const runColumns = "id, status, started_at, ended_at, params, tags, final"

// runOf returns a run without its metrics.
func runOf(row *database.Run, experiment string) *run {
	r := newRun(experiment, millisecondsOf(row.Text("started_at")))
	r.id = idOf(row.ID)
	r.end = millisecondsOf(row.Text("ended_at"))
	tags := map[string]string{}
	_ = json.Unmarshal([]byte(row.Text("tags")), &tags) // NULL if it has none
	r.params, r.tags = fromStored(param.FromJSON(row.Text("params")), tags)
	r.status = statusNames[row.Status]
	if status, ok := tags[statusTag]; ok {
		r.status = status
	}
	_, r.deleted = tags[deletedTag]
	if r.isOpen() {
		r.end = 0
	}
	return r
}

// millisecondsOf returns 0 for a time that is NULL.
func millisecondsOf(timestamp string) int64 {
	moment, err := time.Parse(time.RFC3339, timestamp)
	if err != nil {
		return 0
	}
	return moment.UnixMilli()
}

// withRow calls f with a run's row.
func (b *stored) withRow(id string, f func(*database.Reader, *database.Run) error) error {
	found := false
	err := b.read(func(reader *database.Reader) error {
		row, err := reader.Run(b.ctx, rowOf(id))
		if err != nil {
			return err
		}
		found = true
		return f(reader, row)
	})
	if !found && (err == nil || errors.Is(err, database.ErrNoRun)) {
		return notFound("there is no run %q", id)
	}
	return err
}

func (b *stored) run(id string) (*run, error) {
	if r := b.open[id]; r != nil {
		return r, nil
	}
	var r *run
	err := b.withRow(id, func(reader *database.Reader, row *database.Run) error {
		r = runOf(row, experimentID(row.Problem.SweepID, row.Text("sweep")))
		return b.readLatest(reader, r)
	})
	return r, err
}

func (b *stored) readLatest(reader *database.Reader, r *run) error {
	summary, err := reader.Summary(b.ctx, rowOf(r.id))
	if err != nil {
		return err
	}
	for _, stats := range summary {
		last, err := reader.Page(b.ctx, rowOf(r.id), stats.Name, stats.Last.Step, 1)
		if err != nil {
			return err
		}
		for _, p := range pointsOf(last) {
			p.value = stats.Last.Value // with folds, their mean
			r.latest[stats.Name] = p
		}
		if stats.Line == countedLine {
			r.counted[stats.Name] = true
		}
	}
	return nil
}

// eachRun takes the final values from the runs' rows. Only where those do not say all does it read more.
func (b *stored) eachRun(e experiment, visit func(*run)) error {
	var rest []string
	listing := database.Listing{Filter: database.Filter{Sweep: e.Name}, Columns: runColumns}
	err := b.read(func(reader *database.Reader) error {
		sweeps, err := reader.Sweeps(b.ctx, e.Name)
		if err != nil || len(sweeps) == 0 { // the default experiment may have none yet
			return err
		}
		return reader.EachRun(b.ctx, listing, func(row *database.Run) {
			r := runOf(row, e.ID)
			if r.takeFinals(row) {
				visit(r)
			} else {
				rest = append(rest, r.id)
			}
		})
	})
	if err != nil {
		return err
	}
	for _, id := range rest {
		r, err := b.run(id)
		if err != nil {
			return err
		}
		visit(r)
	}
	return nil
}

// takeFinals reports whether the row has all the latest values. It lacks those of a run that has not ended,
// and those that are not finite.
func (r *run) takeFinals(row *database.Run) bool {
	if row.Get("final") == nil {
		return row.Get("started_at") == nil
	}
	for key, final := range param.FromJSON(row.Text("final")) {
		value, isNumber := final.(float64)
		if !isNumber {
			return false
		}
		r.latest[key] = point{value: value}
	}
	return true
}

func (b *stored) history(id, key string, from int64, n int) ([]point, error) {
	var page record.Series
	err := b.withRow(id, func(reader *database.Reader, row *database.Run) (err error) {
		page, err = reader.Page(b.ctx, row.ID, key, from, n)
		return err
	})
	return pointsOf(page), err
}

func (b *stored) folder(id string, toWrite bool) (string, error) {
	var folder string
	err := b.withRow(id, func(reader *database.Reader, row *database.Run) error {
		folder = reader.Folder(row.UID)
		if toWrite {
			return checkChangeable(row)
		}
		return nil
	})
	return folder, err
}

package mlflow

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/record"
)

// This file writes what clients log to the database's runs.

func idOf(row int64) string { return strconv.FormatInt(row, 10) }

func (b *stored) addRun(r *run) error {
	if err := b.openToWrite(); err != nil {
		return err
	}
	sweep, err := b.sweepOf(r.experiment)
	if err != nil {
		return err
	}
	added, err := b.db.TrackRun(sweep, nil, nil)
	if err != nil {
		return err
	}
	r.id = idOf(added.ID)
	b.open[r.id] = r
	return b.db.Write(record.Event{Run: added.ID, Started: time.UnixMilli(r.start)})
}

func checkChangeable(row *database.Run) error {
	if row.Problem.Spec != "" {
		return invalid("run %d belongs to the sweep file %s, so it cannot be changed here", row.ID, row.Problem.Path)
	}
	if row.Status == record.Running && row.Get("command") != nil {
		return invalid("run %d is under way in `sweep track`, so it cannot be changed here", row.ID)
	}
	return nil
}

// runToChange lets a run that was cut off from an earlier server run again.
func (b *stored) runToChange(id string) (*run, error) {
	if r := b.open[id]; r != nil {
		return r, nil
	}
	cutOff := false
	err := b.withRow(id, func(_ *database.Reader, row *database.Run) error {
		cutOff = row.Get("seconds") == nil
		return checkChangeable(row)
	})
	if err != nil {
		return nil, err
	}
	if err := b.openToWrite(); err != nil {
		return nil, err
	}
	r, err := b.run(id)
	if err != nil || !cutOff {
		return r, err
	}
	r.status = running
	r.end = 0
	return r, b.saveState(r)
}

func (b *stored) log(r *run, logged batch) error {
	if err := b.loadMetrics(r, logged.keys); err != nil {
		return err
	}
	event := record.Event{Run: rowOf(r.id)}
	event.Logged, event.Tags = toStored(logged.params, logged.tags)
	for _, c := range r.apply(logged) {
		series := record.Series{Name: c.key, Replaces: c.replaces, Provenance: r.metrics[c.key].provenance()}
		appendPoints(&series, c.points, 0)
		event.Series = append(event.Series, series)
	}
	if !r.isOpen() {
		event.End = r.ending() // its final values may have changed
	}
	return b.write(r, event)
}

// loadMetrics reads the stored points of the metrics that are about to change.
func (b *stored) loadMetrics(r *run, keys []string) error {
	for _, key := range keys {
		if _, isStored := r.latest[key]; !isStored || r.metrics[key] != nil {
			continue
		}
		series, err := b.reader.Series(b.ctx, rowOf(r.id), key)
		if err != nil {
			return err
		}
		r.metrics[key] = &metric{points: pointsOf(series), numbered: !r.counted[key]}
	}
	return nil
}

func (b *stored) write(r *run, event record.Event) error {
	if err := b.db.Write(event); err != nil {
		delete(b.open, r.id) // it is ahead of the database, and would take the client's next try for a repeat
		return err
	}
	return b.db.Sync()
}

func (b *stored) saveState(r *run) error {
	if r.isOpen() && !r.deleted {
		return b.reopen(r)
	}
	delete(b.open, r.id)
	if err := b.db.DeleteTags(rowOf(r.id), deletedTag); err != nil {
		return err
	}
	tags := map[string]string{statusTag: r.status}
	if r.deleted {
		tags[deletedTag] = "true"
	}
	return b.write(r, record.Event{Run: rowOf(r.id), Tags: tags, End: r.ending()})
}

func (b *stored) reopen(r *run) error {
	if err := b.db.DeleteTags(rowOf(r.id), statusTag, deletedTag); err != nil {
		return err
	}
	if err := b.db.Resume(rowOf(r.id)); err != nil {
		return err
	}
	b.open[r.id] = r
	return b.db.Sync()
}

// ending returns the end of a run that has ended or been deleted. A deleted one fails, so that it cannot win.
func (r *run) ending() *record.End {
	var failure error
	switch {
	case r.deleted:
		failure = errors.New("deleted through MLflow")
	case r.status != finished:
		failure = errors.New("the program ended its MLflow run as " + strings.ToLower(r.status))
	}
	end := record.EndOf(failure)
	end.Time = time.Now()
	if r.end != 0 {
		end.Time = time.UnixMilli(r.end)
	}
	end.Seconds = max(end.Time.Sub(time.UnixMilli(r.start)).Seconds(), 0)
	return &end
}

func (b *stored) deleteTag(r *run, key string) error {
	if err := b.db.DeleteTags(rowOf(r.id), key); err != nil {
		return err
	}
	return b.db.Sync()
}

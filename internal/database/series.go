package database

import (
	"context"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/record"
)

// This file keeps the table series, which sums up the points of each metric of each run.

// statsColumns are those of series s that readStats takes.
const statsColumns = `s.name, s.points, s.last_step, s.last, s.min_step, s.min, s.max_step, s.max,
	s.source, s.line, s.doubt, s.folds, s.unit`

func readStats(r row) (record.Stats, error) {
	stats := record.Stats{
		Name:   r.text(0),
		Points: int(r.int(1)),
		Last:   record.Point{Step: r.int(2), Value: r.float(3)},
		Min:    record.Point{Step: r.int(4), Value: r.float(5)},
		Max:    record.Point{Step: r.int(6), Value: r.float(7)},
		Provenance: record.Provenance{
			Source: record.Source(r.text(8)), Line: r.text(9), Doubt: r.text(10), Unit: r.text(12),
		},
	}
	return stats, r.decode(11, &stats.Folds)
}

// summary returns a run's stored stats.
func (c *conn) summary(ctx context.Context, run int64) (record.Summary, error) {
	var summary record.Summary
	query := `SELECT ` + statsColumns + ` FROM series s WHERE run_id = ? ORDER BY position, name`
	err := c.each(ctx, query, []any{run}, func(r row) error {
		stats, err := readStats(r)
		summary = append(summary, stats)
		return err
	})
	return summary, err
}

// accumulate starts an accumulator anew, with the stored points of a series.
func (c *conn) accumulate(run int64, series record.Stats, accumulator *record.Accumulator) error {
	accumulator.Describe(record.Series{Replaces: true, Provenance: series.Provenance})
	query := `SELECT step, value FROM ` + pointsOf(series.Name) + ` ORDER BY step`
	return c.each(context.Background(), query, []any{run, series.Name}, func(r row) error {
		accumulator.AddPoint(record.Point{Step: r.int(0), Value: r.float(1)})
		return nil
	})
}

// A runSeries is the series of one run that is being written to.
type runSeries struct {
	record.Summarizer
	changed []int // the positions of those whose rows must be written, each perhaps many times

	// Most runs are short, and need nothing for digests.
	anyIsLong  bool
	undigested []undigested // by position
}

// loadSeries reads all of a run's stored points.
func (c *conn) loadSeries(run int64) (*runSeries, error) {
	stored, err := c.summary(context.Background(), run)
	if err != nil {
		return nil, err
	}
	all := &runSeries{}
	for _, stats := range stored {
		position := all.change(stats.Name)
		if err := c.accumulate(run, stats, &all.Series[position]); err != nil {
			return nil, err
		}
	}
	digested, err := c.first(`SELECT 1 FROM digest WHERE run_id = ? LIMIT 1`, run)
	isLong := func(series record.Accumulator) bool { return series.Points() >= longSeries }
	all.anyIsLong = digested != nil || slices.ContainsFunc(all.Series, isLong)
	return all, err
}

// change returns the position of a series, which is new if need be, and notes that its row must be written.
func (s *runSeries) change(name string) int {
	position := s.Position(name)
	s.changed = append(s.changed, position)
	return position
}

// repair reads again each series whose points came out of order. The points must have been flushed.
func (s *runSeries) repair(c *conn, run int64) error {
	for i := range s.Series {
		if !s.Series[i].OutOfOrder() {
			continue
		}
		stats := s.Series[i].Stats()
		s.change(stats.Name)
		if err := c.accumulate(run, stats, &s.Series[i]); err != nil {
			return err
		}
	}
	return nil
}

var seriesUpsert = `INSERT OR FAIL INTO series (run_id, name, ` + seriesValues + `) VALUES ROWS ` +
	overwriting(strings.Split(seriesValues+", sample", ", "))

const seriesValues = "position, source, line, doubt, folds, unit, points, last_step, last, min_step, min, max_step, max"

func (db *DB) seriesRows() *bulk {
	return db.bulk(seriesUpsert, 15)
}

// writeSeries adds the changed series to seriesRows, which the caller flushes.
func (db *DB) writeSeries(run int64, all *runSeries) error {
	slices.Sort(all.changed)
	for _, position := range slices.Compact(all.changed) {
		if err := db.writeStats(run, int64(position), all.Series[position].Stats()); err != nil {
			return err
		}
	}
	all.changed = all.changed[:0]
	return nil
}

func (db *DB) writeStats(run, position int64, s record.Stats) error {
	if s.Points == 0 {
		return db.conn.exec(`DELETE FROM series WHERE run_id = ? AND name = ?`, run, s.Name)
	}
	var folds any
	if s.Folds != nil {
		folds = jsonOf(s.Folds)
	}
	s.Line = db.secrets.Text(s.Line)
	s.Doubt = db.secrets.Text(s.Doubt)
	return db.seriesRows().add(
		run, s.Name, position, nullIfEmpty(string(s.Source)), nullIfEmpty(s.Line), nullIfEmpty(s.Doubt), folds,
		nullIfEmpty(s.Unit),
		int64(s.Points), s.Last.Step, s.Last.Value, s.Min.Step, s.Min.Value, s.Max.Step, s.Max.Value,
	)
}

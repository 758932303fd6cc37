package database

import (
	"context"
	"slices"

	"github.com/sweep/sweep/internal/record"
)

// This file reads a series whole, or as much of it as an answer needs. A series may be far too long for memory.

// series reads all of one metric of a run, with its provenance.
func (c *conn) series(ctx context.Context, run int64, metric string) (record.Series, error) {
	stats, err := c.stats(run, metric)
	if err != nil || stats.Points == 0 {
		return record.Series{Name: metric}, err
	}
	series, err := c.readPoints(ctx, run, metric, `ORDER BY step`)
	series.Provenance = stats.Provenance
	return series, err
}

// stats has no points if the run lacks the metric.
func (c *conn) stats(run int64, metric string) (record.Stats, error) {
	found, err := c.first(`SELECT `+statsColumns+` FROM series s WHERE run_id = ? AND name = ?`, run, metric)
	if err != nil || found == nil {
		return record.Stats{}, err
	}
	return readStats(found)
}

// readPoints takes the clauses that follow FROM. Their own arguments start with the third. An unknown time is NaN.
func (c *conn) readPoints(ctx context.Context, run int64, metric, clauses string, args ...any) (record.Series, error) {
	series := record.Series{Name: metric}
	query := `SELECT step, value, time FROM ` + pointsOf(metric) + ` ` + clauses
	err := c.each(ctx, query, append([]any{run, metric}, args...), func(r row) error {
		series.Steps = append(series.Steps, r.int(0))
		series.Values = append(series.Values, r.float(1))
		series.Times = append(series.Times, r.float(2))
		return nil
	})
	return series, err
}

// Series returns all of one metric of a run.
func (r *Reader) Series(ctx context.Context, run int64, metric string) (record.Series, error) {
	return r.conn.series(ctx, run, metric)
}

// AllSeries returns all of every metric of a run.
func (r *Reader) AllSeries(ctx context.Context, run int64) ([]record.Series, error) {
	return r.conn.allSeries(ctx, run)
}

func (c *conn) allSeries(ctx context.Context, run int64) ([]record.Series, error) {
	summary, err := c.summary(ctx, run)
	if err != nil {
		return nil, err
	}
	all := make([]record.Series, len(summary))
	for i, name := range summary.Names() {
		all[i], err = c.series(ctx, run, name)
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

// Page returns up to n points of a series, from a step on.
func (r *Reader) Page(ctx context.Context, run int64, metric string, from int64, n int) (record.Series, error) {
	return r.conn.readPoints(ctx, run, metric, `WHERE step >= ?3 ORDER BY step LIMIT ?4`, from, n)
}

// Sample returns all points of a series if there are at most n. Otherwise it returns about n that are evenly spread,
// with the first, the last, the lowest and the highest. It is fast at any length.
func (r *Reader) Sample(ctx context.Context, run int64, metric string, n int) (record.Series, error) {
	stats, err := r.conn.stats(run, metric)
	if err != nil || stats.Points == 0 {
		return record.Series{Name: metric}, err
	}
	stored, err := r.conn.first(`SELECT sample FROM series WHERE run_id = ? AND name = ?`, run, metric)
	if err != nil || stored == nil {
		return record.Series{Name: metric}, err
	}
	var steps []int64
	if stored[0] != nil {
		err = stored.decode(0, &steps)
	} else {
		steps, err = r.conn.spreadSteps(run, stats, n)
	}
	if err != nil {
		return record.Series{}, err
	}
	return r.conn.pointsAt(ctx, run, metric, append(steps, stats.Min.Step, stats.Max.Step, stats.Last.Step))
}

func (c *conn) pointsAt(ctx context.Context, run int64, metric string, steps []int64) (record.Series, error) {
	const clauses = `WHERE step IN (SELECT value FROM json_each(?3)) ORDER BY step`
	return c.readPoints(ctx, run, metric, clauses, jsonOf(steps))
}

// spreadSteps returns the first step of each of about n equal stretches of a series, or all steps if they are no more.
func (c *conn) spreadSteps(run int64, stats record.Stats, n int) ([]int64, error) {
	points := pointsOf(stats.Name)
	if stats.Points <= n {
		return column[int64](c, `SELECT step FROM `+points+` ORDER BY step`, run, stats.Name)
	}
	return column[int64](c, `WITH RECURSIVE spread(at, stride) AS (
			SELECT step, ?3 / ?4 - step / ?4 + 1 FROM (SELECT step FROM `+points+` ORDER BY step LIMIT 1)
			UNION ALL
			SELECT (SELECT step FROM `+points+` WHERE step >= at + stride ORDER BY step LIMIT 1), stride
			FROM spread WHERE at IS NOT NULL
		) SELECT at FROM spread WHERE at IS NOT NULL`, run, stats.Name, stats.Last.Step, n)
}

const (
	// longRun is the number of steps from which a search for a rare metric's rows is too slow for an answer.
	longRun = 50_000
	// storedSample is the length of the sample that is then kept of it.
	storedSample = 1000
)

// storeSamples spares Sample that search. It is for a metric that shares its rows with a far more frequent one.
func (db *DB) storeSamples(run int64, summary record.Summary) error {
	longest := summary.Steps()
	if longest < longRun {
		return nil
	}
	for _, stats := range summary {
		if !isUsual(stats.Name) || stats.Points > longest/2 {
			continue
		}
		steps, err := db.conn.spreadSteps(run, stats, storedSample)
		if err != nil {
			return err
		}
		err = db.conn.exec(`UPDATE series SET sample = ? WHERE run_id = ? AND name = ?`, jsonOf(steps), run, stats.Name)
		if err != nil {
			return err
		}
	}
	return nil
}

// MetricNames returns the names of a run's series: the usual ones first, and then the rest in order.
func (r *Reader) MetricNames(_ context.Context, run int64) ([]string, error) {
	stored, err := column[string](r.conn, `SELECT name FROM series WHERE run_id = ? ORDER BY name`, run)
	var names []string
	for _, name := range usualMetrics {
		if slices.Contains(stored, name) {
			names = append(names, name)
		}
	}
	return append(names, slices.DeleteFunc(stored, isUsual)...), err
}

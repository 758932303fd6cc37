package database

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/record"
)

// usualMetrics are those that share a row of the table step. All others are in the table point.
var usualMetrics = [...]string{"loss", "val_loss", "val_accuracy", "val_rmse", "x", "y"}

func isUsual(metric string) bool { return slices.Contains(usualMetrics[:], metric) }

// pointsOf is the SQL for a table of one series, with the columns step, value and time.
// The run's id is the first argument, and the metric's name the second.
func pointsOf(metric string) string {
	if isUsual(metric) {
		return fmt.Sprintf(`(SELECT step, %s AS value, %[1]s_time AS time FROM step
			WHERE run_id = ?1 AND ?2 IS NOT NULL AND %[1]s IS NOT NULL)`, metric)
	}
	return `(SELECT step, value, time FROM point WHERE run_id = ?1 AND name = ?2)`
}

func storedValue(x float64) any {
	if math.IsNaN(x) {
		return "NaN"
	}
	return x
}

// A pointWriter adds points to both tables. It must be flushed before they are read or deleted.
type pointWriter struct {
	db     *DB
	points *bulk
}

var pointUpsert = `INSERT OR FAIL INTO point VALUES ROWS ` + overwriting([]string{"value", "time"})

func (db *DB) newPointWriter() *pointWriter {
	return &pointWriter{db: db, points: db.bulk(pointUpsert, 5)}
}

func (w *pointWriter) add(run int64, all []record.Series) error {
	for len(all) > 0 {
		if all[0].Replaces {
			if err := w.deleteSeries(run, all[0].Name); err != nil {
				return err
			}
		}
		var err error
		shared, shape := sharingRows(all)
		if len(shared) > 0 {
			err = w.db.writeSteps(run, shared, shape)
		} else {
			err = w.addPoints(run, all[0])
		}
		if err != nil {
			return err
		}
		all = all[max(len(shared), 1):]
	}
	return nil
}

// addPoints takes the run's id as it is bound, which spares converting it for each row.
func (w *pointWriter) addPoints(run any, series record.Series) error {
	name := any(series.Name)
	for i, step := range series.Steps {
		var time any
		if series.Times != nil {
			time = series.Times[i]
		}
		if err := w.points.add(run, name, step, storedValue(series.Values[i]), time); err != nil {
			return err
		}
	}
	return nil
}

func (w *pointWriter) flush() error { return w.points.flush() }

func (w *pointWriter) deleteSeries(run int64, metric string) error {
	if err := w.flush(); err != nil {
		return err
	}
	if err := w.db.conn.exec(`DELETE FROM digest WHERE run_id = ? AND name = ?`, run, metric); err != nil {
		return err
	}
	if !isUsual(metric) {
		return w.db.conn.exec(`DELETE FROM point WHERE run_id = ? AND name = ?`, run, metric)
	}
	erase := fmt.Sprintf(`UPDATE step SET %s = NULL, %[1]s_time = NULL WHERE run_id = ? AND %[1]s IS NOT NULL`, metric)
	if err := w.db.conn.exec(erase, run); err != nil {
		return err
	}
	anyValue := "coalesce(" + strings.Join(usualMetrics[:], ", ") + ")"
	return w.db.conn.exec(`DELETE FROM step WHERE run_id = ? AND `+anyValue+` IS NULL`, run)
}

func (w *pointWriter) deleteAll(run int64) error {
	if err := w.flush(); err != nil {
		return err
	}
	for _, table := range []string{"step", "point", "series", "digest"} {
		if err := w.db.conn.exec(`DELETE FROM `+table+` WHERE run_id = ?`, run); err != nil {
			return err
		}
	}
	return nil
}

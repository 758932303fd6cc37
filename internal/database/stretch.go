package database

import (
	"database/sql/driver"
	"fmt"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/record"
)

// This file writes the table step, which takes most of the writer's time. Binding values is much of a row's cost,
// so one statement takes a stretch of evenly spaced steps, and works out their keys itself.

// maxStretch bounds a stretch's steps, and so the number of different statements.
const maxStretch = 64

// A rowShape says which columns of step a statement fills.
type rowShape struct {
	metrics [len(usualMetrics)]string // in any order; the rest are empty
	timed   bool
}

func (s *rowShape) columnsPerMetric() int {
	if s.timed {
		return 2
	}
	return 1
}

// sharingRows returns the series at the start that belong in the same rows of step, and those rows' shape.
func sharingRows(all []record.Series) ([]record.Series, rowShape) {
	shape := rowShape{timed: all[0].Times != nil}
	for i := range all {
		series := &all[i]
		fits := isUsual(series.Name) && !slices.Contains(shape.metrics[:i], series.Name) &&
			(series.Times != nil) == shape.timed && slices.Equal(series.Steps, all[0].Steps)
		if !fits || i > 0 && series.Replaces {
			return all[:i], shape
		}
		shape.metrics[i] = series.Name
	}
	return all, shape
}

type stretchShape struct {
	rowShape
	steps int
}

// upsert returns the statement, which takes the run, the first step, the stride, and then the values row by row.
func (s stretchShape) upsert() string {
	var columns, rows []string
	for _, metric := range s.metrics {
		if metric != "" {
			columns = append(columns, metric)
		}
		if metric != "" && s.timed {
			columns = append(columns, metric+"_time")
		}
	}
	for i := range s.steps {
		rows = append(rows, fmt.Sprintf("(?1, ?2 + ?3 * %d%s)", i, strings.Repeat(", ?", len(columns))))
	}
	return fmt.Sprintf(`INSERT OR FAIL INTO step (run_id, step, %s) VALUES %s %s`,
		strings.Join(columns, ", "), strings.Join(rows, ", "), overwriting(columns))
}

// firstStretch returns the number of evenly spaced steps at the start, and their stride.
func firstStretch(steps []int64) (n int, stride int64) {
	const maxStride = 1 << 50 // keeps the statement's sums from overflowing
	for n = 1; n < min(len(steps), maxStretch); n++ {
		gap := steps[n] - steps[n-1]
		if steps[n] <= steps[n-1] || gap <= 0 || gap > maxStride || n > 1 && gap != stride {
			break
		}
		stride = gap
	}
	return n, stride
}

// writeSteps stores series that share their rows.
func (db *DB) writeSteps(run int64, all []record.Series, shape rowShape) error {
	steps := all[0].Steps
	for from := 0; from < len(steps); {
		n, stride := firstStretch(steps[from:])
		const keyArgs = 3
		args := db.arguments(keyArgs + n*len(all)*shape.columnsPerMetric())
		args[0].Value = run
		args[1].Value = steps[from]
		args[2].Value = stride
		next := keyArgs
		for i := from; i < from+n; i++ {
			for j := range all {
				args[next].Value = storedValue(all[j].Values[i])
				if shape.timed {
					args[next+1].Value = all[j].Times[i]
				}
				next += shape.columnsPerMetric()
			}
		}
		statement, err := db.stretchStatement(stretchShape{rowShape: shape, steps: n})
		if err != nil {
			return err
		}
		if err := execute(statement, args); err != nil {
			return err
		}
		from += n
	}
	return nil
}

func (db *DB) stretchStatement(shape stretchShape) (driver.Stmt, error) {
	if statement := db.stretches[shape]; statement != nil {
		return statement, nil
	}
	statement, err := db.prepare(shape.upsert())
	if err != nil {
		return nil, err
	}
	db.stretches[shape] = statement
	return statement, nil
}

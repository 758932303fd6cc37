package store

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sweep/sweep/sweep"
)

// historyColumns are the metrics that the table history holds.
var historyColumns = [...]string{"loss", "val_loss", "val_accuracy", "val_rmse", "x", "y"}

// A columnList names some of historyColumns, in any order. The rest of it is empty.
type columnList [len(historyColumns)]string

// sharingRows returns the series at the start that belong in the same rows of history, and their columns.
func sharingRows(all []sweep.Series) (shared []sweep.Series, columns columnList) {
	for i, s := range all {
		if !slices.Contains(historyColumns[:], s.Name) || slices.Contains(columns[:i], s.Name) || !slices.Equal(s.Steps, all[0].Steps) {
			break
		}
		shared, columns[i] = all[:i+1], s.Name
	}
	return shared, columns
}

// upsert is the statement for rows of the first n columns, with the word ROWS where they go.
func (c columnList) upsert(n int) string {
	var updates []string
	for _, name := range c[:n] {
		updates = append(updates, name+" = excluded."+name)
	}
	return fmt.Sprintf(`INSERT OR FAIL INTO history (run_id, step, %s) VALUES ROWS ON CONFLICT DO UPDATE SET %s`, strings.Join(c[:n], ", "), strings.Join(updates, ", "))
}

// A historyWriter adds rows to history. They must be finished before the transaction ends.
type historyWriter struct {
	db   *DB
	open map[columnList]*bulk
	err  error // the first
}

// A stretch is consecutive steps of one run. It gets a statement that works out the keys, since binding values is half of a row's cost.
const shortestStretch, longestStretch = 24, 64

func (h *historyWriter) add(run int64, series []sweep.Series, columns columnList) {
	steps := series[0].Steps
	if len(steps) >= shortestStretch && areConsecutive(steps) {
		h.err = h.finish()
		parts := (len(steps) + longestStretch - 1) / longestStretch
		for i := range parts {
			h.err = cmp.Or(h.err, h.db.writeStretch(run, series, columns, i*len(steps)/parts, (i+1)*len(steps)/parts))
		}
		return
	}
	rows, row := h.bulk(columns, len(series)), [2 + len(columns)]any{run}
	for i, step := range steps {
		row[1] = step
		for j := range series {
			row[2+j] = boxed(&series[j].Values[i])
		}
		rows.add(row[:2+len(series)]...)
	}
}

func areConsecutive(steps []int64) bool {
	for i, step := range steps {
		if step < steps[0] || step-steps[0] != int64(i) {
			return false
		}
	}
	return true
}

// bulk returns the bulk for n columns. A later value must replace an earlier one, so only one
// bulk that has a column may hold rows at a time.
func (h *historyWriter) bulk(columns columnList, n int) *bulk {
	if h.open[columns] == nil {
		h.open[columns] = h.db.bulk(columns.upsert(n), 2+n)
	}
	if h.open[columns].used == 0 {
		for others, b := range h.open {
			if slices.ContainsFunc(columns[:n], func(name string) bool { return slices.Contains(others[:], name) }) {
				_ = b.finish() // the last call returns the error again
			}
		}
	}
	return h.open[columns]
}

func (h *historyWriter) finish() error {
	for _, b := range h.open {
		h.err = cmp.Or(h.err, b.finish())
	}
	return h.err
}

type stretchShape struct {
	columns columnList
	steps   int
}

func (db *DB) writeStretch(run int64, series []sweep.Series, columns columnList, from, to int) error {
	shape := stretchShape{columns, to - from}
	if db.stretches[shape] == nil {
		rows := make([]string, shape.steps)
		for i := range rows {
			rows[i] = fmt.Sprintf("(?1, ?2 + %d%s)", i, strings.Repeat(", ?", len(series)))
		}
		db.stretches[shape] = db.statement(strings.Replace(columns.upsert(len(series)), "ROWS", strings.Join(rows, ","), 1))
	}
	args := db.stretchArgs[:2+shape.steps*len(series)]
	args[0].Value, args[1].Value = run, series[0].Steps[from]
	for j, s := range series {
		for i := range shape.steps {
			args[2+i*len(series)+j].Value = boxed(&s.Values[from+i])
		}
	}
	return db.runBound(db.stretches[shape], args)
}

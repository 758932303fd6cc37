package answer

import (
	"math"
	"slices"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/present/output"
	"github.com/sweep/sweep/internal/support/scalar"
)

// A Table is an answer laid out for people. Its cells are those that an output.Writer takes.
type Table struct {
	Columns []string
	Rows    [][]any
	Runs    []int64 // the run that each row links to, or 0
}

// IsNumeric reports whether a column's first cells hold a number.
func (t Table) IsNumeric(column int) bool {
	const inspected = 50
	first := t.Rows[:min(len(t.Rows), inspected)]
	return slices.ContainsFunc(first, func(row []any) bool { return output.IsNumber(row[column]) })
}

// addRow starts a row with its first cells.
func (t *Table) addRow(run int64, cells ...any) {
	t.Rows = append(t.Rows, cells)
	t.Runs = append(t.Runs, run)
}

// addColumn adds a cell to every row, unless they would all be empty.
func (t *Table) addColumn(name string, cell func(row int) any) {
	cells := make([]any, len(t.Rows))
	for row := range cells {
		cells[row] = cell(row)
	}
	if !slices.ContainsFunc(cells, func(c any) bool { return c != nil }) {
		return
	}
	t.Columns = append(t.Columns, name)
	for row := range t.Rows {
		t.Rows[row] = append(t.Rows[row], cells[row])
	}
}

// addScores adds the value, spread and verdict of each row's entry.
func (t *Table) addScores(metric string, entries []analysis.Entry) {
	t.addColumn(metric, func(row int) any { return rounded(entries[row].Value, valueDigits) })
	t.addColumn("std", func(row int) any { return rounded(entries[row].Std, stdDigits) })
	t.addColumn("vs best", func(row int) any {
		if entries[row].Verdict == analysis.NoVerdict {
			return nil
		}
		return string(entries[row].Verdict)
	})
}

// rounded returns an empty cell for NaN.
func rounded(x float64, digits int) any {
	if math.IsNaN(x) {
		return nil
	}
	return scalar.Round(x, digits)
}

// shortCell is Short for a cell, in which a number stays a number.
func shortCell(value any) any {
	if _, isNumber := value.(float64); isNumber {
		return scalar.FromText(Short(value))
	}
	return value
}

// paramCell shows a parameter of an entry. A value that makes no difference is not shown as the one to choose.
func paramCell(e analysis.Entry, name string, value any) any {
	if value != nil && slices.Contains(e.WithoutEffect, name) {
		return "any"
	}
	return shortCell(value)
}

func firstRun(e analysis.Entry) int64 {
	if len(e.Scores) == 0 {
		return 0
	}
	return e.Scores[0].Run
}

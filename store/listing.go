package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/pick"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/sweep"
)

// A Listing says which runs to list, and how.
type Listing struct {
	Filter
	Columns string // SQL of ours, never the user's
	// Sort is one of SortColumns, params.NAME or final.NAME. Anything else means id.
	Sort          string
	Descending    bool
	Limit, Offset int // a Limit of 0 is none
}

// SortColumns are the columns of the view runs that a list can be sorted by.
var SortColumns = []string{"id", "sweep", "task", "seed", "status", "steps", "val_loss", "loss", "best_val_loss", "optimizer", "lr", "seconds", "started_at", "error"}

// order is the SQL for the sort. In either direction, runs that cannot be ranked come last by any metric.
func (l Listing) order() string {
	direction := pick.If(l.Descending, " DESC", "")
	column, key, _ := strings.Cut(l.Sort, ".")
	if column == "final" && (key == "loss" || key == "val_loss") {
		column = key
	}
	value := column
	switch {
	case column == "params":
		value = byKey(column, key)
	case column == "final":
		value = "iif(status = 'completed', " + byKey(column, key) + ", NULL)"
	case column == "id" || !slices.Contains(SortColumns, column):
		return "id" + direction
	case strings.HasSuffix(column, "loss"):
		value = "nullif(" + column + ", 9e999)"
	}
	return value + direction + " NULLS LAST, id"
}

func byKey(column, key string) string {
	return column + ` ->> '$.` + strings.ReplaceAll(jsonOf(key), "'", "''") + `'`
}

// SortKey returns the Sort that a column's, metric's or parameter's name stands for among the selected runs.
func (r *Reader) SortKey(ctx context.Context, f Filter, name string) (string, error) {
	if column := strings.ToLower(name); slices.Contains(SortColumns, column) {
		return column, nil
	}
	condition, args, err := r.condition(ctx, f)
	if err != nil {
		return "", err
	}
	bare := strings.TrimPrefix(strings.TrimPrefix(name, "final."), "params.")
	var found, params, final string
	err = r.conn.one(`SELECT iif(`+byKey("final", bare)+` IS NULL, 'params.', 'final.') FROM runs
		WHERE coalesce(`+byKey("final", bare)+`, `+byKey("params", bare)+`) IS NOT NULL AND `+condition, args, &found)
	if !errors.Is(err, sql.ErrNoRows) {
		return found + bare, blameQuery(f.Where, err)
	}
	var names []string
	err = r.conn.each(ctx, `SELECT params, final FROM runs WHERE final IS NOT NULL AND `+condition+` GROUP BY task, optimizer`, args, []any{&params, &final}, func() {
		names = slices.Concat(names, param.FromJSON(final).Names(), param.FromJSON(params).Names())
	})
	if names == nil {
		return "id", err // nothing has finished, so nothing can be in the wrong order
	}
	slices.Sort(names)
	return "", sweep.InputError{Err: words.Unknown("column, metric or parameter", name, append(slices.Compact(names), SortColumns...))}
}

// Runs streams columns of the selected runs.
func (r *Reader) Runs(ctx context.Context, sink Sink, l Listing) error {
	condition, args, err := r.condition(ctx, l.Filter)
	if err != nil {
		return err
	}
	order := l.order()
	query := fmt.Sprintf(`SELECT %s FROM runs WHERE %s ORDER BY %s`, l.Columns, condition, order)
	if l.Limit > 0 { // sorting the ids alone spares working out every column of every run
		query = fmt.Sprintf(`SELECT %s FROM runs WHERE id IN (SELECT id FROM runs WHERE %s ORDER BY %s LIMIT %d OFFSET %d) ORDER BY %[3]s`,
			l.Columns, condition, order, l.Limit, l.Offset)
	}
	return blameQuery(l.Where, r.stream(ctx, sink, query, args))
}

// EachRun visits the listed runs, whose Columns must hold id and status. They have no Problem, Config or Seed,
// and are valid only during the visit.
func (r *Reader) EachRun(ctx context.Context, l Listing, visit func(*Run)) error {
	return r.Runs(ctx, &runSink{visit: visit}, l)
}

type runSink struct {
	run   Run
	visit func(*Run)
}

func (s *runSink) Columns(names []string) error { s.run.Columns = names; return nil }

func (s *runSink) Row(values []any) error {
	s.run.Values = values
	s.run.ID, s.run.Status = s.run.Get("id").(int64), sweep.Status(s.run.Text("status"))
	s.visit(&s.run)
	return nil
}

// RunIDs returns the ids of the selected runs, in order.
func (r *Reader) RunIDs(ctx context.Context, f Filter) (ids []int64, err error) {
	condition, args, err := r.condition(ctx, f)
	if err != nil {
		return nil, err
	}
	var id int64
	err = r.conn.each(ctx, `SELECT id FROM runs WHERE `+condition+` ORDER BY id`, args, []any{&id}, func() { ids = append(ids, id) })
	return ids, blameQuery(f.Where, err)
}

// CountRuns counts the selected runs.
func (r *Reader) CountRuns(ctx context.Context, f Filter) (n int, err error) {
	condition, args, err := r.condition(ctx, f)
	if err != nil {
		return 0, err
	}
	return n, blameQuery(f.Where, r.conn.each(ctx, `SELECT count(*) FROM runs WHERE `+condition, args, []any{&n}, func() {}))
}

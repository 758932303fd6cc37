package database

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/sweep/sweep/internal/support/input"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/param"
)

// A Listing says which runs to list, and how.
type Listing struct {
	Filter
	Columns string // SQL of ours, never the user's
	// Sort is one of SortColumns, params.NAME, final.NAME or tags.NAME. Anything else means id.
	Sort          string
	Descending    bool
	Limit, Offset int // a Limit of 0 is none
}

// SortColumns are the columns of the view runs that a list can be sorted by.
var SortColumns = []string{
	"id", "sweep", "task", "seed", "status", "steps", "val_loss", "loss", "best_val_loss", "optimizer", "lr",
	"seconds", "started_at", "ended_at", "error",
}

// order is the SQL for the sort. In either direction, runs that cannot be ranked come last by any metric.
func (l Listing) order() string {
	direction := ""
	if l.Descending {
		direction = " DESC"
	}
	column, key, _ := strings.Cut(l.Sort, ".")
	if column == "final" && (key == "loss" || key == "val_loss") {
		column = key
	}
	value := column
	switch {
	case column == "params", column == "tags":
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

// byKey is the SQL for one field of a column of JSON.
func byKey(column, key string) string {
	return column + ` ->> ` + sqlText("$."+jsonOf(key))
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
	query := fmt.Sprintf(`SELECT iif(%s IS NULL, 'params.', 'final.') FROM runs
		WHERE coalesce(%[1]s, %s) IS NOT NULL AND %s LIMIT 1`, byKey("final", bare), byKey("params", bare), condition)
	found, err := r.conn.first(query, args...)
	if err != nil {
		return "", blameQuery(f.Where, err)
	}
	if found != nil {
		return found.text(0) + bare, nil
	}
	var names []string
	query = `SELECT params, final FROM runs WHERE final IS NOT NULL AND ` + condition + ` GROUP BY task, optimizer`
	err = r.conn.each(ctx, query, args, func(run row) error {
		names = slices.Concat(names, param.FromJSON(run.text(0)).Names(), param.FromJSON(run.text(1)).Names())
		return nil
	})
	if err != nil || names == nil {
		return "id", err // nothing has finished, so nothing can be in the wrong order
	}
	slices.Sort(names)
	known := append(slices.Compact(names), SortColumns...)
	return "", input.Error{Err: words.Unknown("column, metric or parameter", name, known)}
}

// Runs streams columns of the selected runs.
func (r *Reader) Runs(ctx context.Context, sink Sink, l Listing) error {
	condition, args, err := r.condition(ctx, l.Filter)
	if err != nil {
		return err
	}
	if l.Limit > 0 { // sorting the ids alone spares working out every column of every run
		condition = fmt.Sprintf(`id IN (SELECT id FROM runs WHERE %s ORDER BY %s LIMIT %d OFFSET %d)`,
			condition, l.order(), l.Limit, l.Offset)
	}
	query := fmt.Sprintf(`SELECT %s FROM runs WHERE %s ORDER BY %s`, l.Columns, condition, l.order())
	return blameQuery(l.Where, r.stream(ctx, sink, query, args))
}

// EachRun visits the listed runs, whose Columns must hold id and status. They have no UID, Problem, Config or Seed,
// and are valid only during the visit.
func (r *Reader) EachRun(ctx context.Context, l Listing, visit func(*Run)) error {
	return r.Runs(ctx, &runSink{visit: visit}, l)
}

type runSink struct {
	names []string
	visit func(*Run)
}

func (s *runSink) Columns(names []string) error {
	s.names = names
	return nil
}

func (s *runSink) Row(values []any) error {
	s.visit(newRun(s.names, values))
	return nil
}

// RunIDs returns the ids of the selected runs, in order.
func (r *Reader) RunIDs(ctx context.Context, f Filter) ([]int64, error) {
	condition, args, err := r.condition(ctx, f)
	if err != nil {
		return nil, err
	}
	var ids []int64
	err = r.conn.each(ctx, `SELECT id FROM runs WHERE `+condition+` ORDER BY id`, args, func(run row) error {
		ids = append(ids, run.int(0))
		return nil
	})
	return ids, blameQuery(f.Where, err)
}

// CountRuns counts the selected runs.
func (r *Reader) CountRuns(ctx context.Context, f Filter) (int, error) {
	condition, args, err := r.condition(ctx, f)
	if err != nil {
		return 0, err
	}
	switch { // the indexes alone answer the first two
	case !f.choosesRuns() && f.choosesProblems():
		const ofProblems = `config c CROSS JOIN run r ON r.config_id = c.id WHERE c.problem_id` + inList
		return r.count(ctx, ofProblems, args[:1])
	case !f.choosesRuns():
		return r.count(ctx, `run`, nil)
	}
	pieces, err := r.divideTable("run")
	if err != nil {
		return 0, err
	}
	var total atomic.Int64
	err = r.readAtOnce(ctx, len(pieces), func(own *Reader, i int) error {
		count, err := own.count(ctx, `runs WHERE `+condition+` AND id`+pieces[i].between(), args)
		total.Add(int64(count))
		return err
	})
	return int(total.Load()), blameQuery(f.Where, err)
}

func (r *Reader) count(ctx context.Context, rows string, args []any) (int, error) {
	count := 0
	err := r.conn.each(ctx, `SELECT count(*) FROM `+rows, args, func(total row) error {
		count = int(total.int(0))
		return nil
	})
	return count, err
}

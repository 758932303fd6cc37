package store

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/sweep"
)

// ErrNoRun means that no run has the id.
var ErrNoRun = errors.New("there is no run")

// A Run is one row of the view runs.
type Run struct {
	ID, Seed int64
	Status   sweep.Status
	Problem  *Problem
	Config   param.Values // without what a program logged
	Columns  []string
	Values   []any
}

// Get returns the value of a column.
func (r *Run) Get(column string) any { return r.Values[slices.Index(r.Columns, column)] }

// Text returns the value of a text column, or "" for NULL.
func (r *Run) Text(column string) string { text, _ := r.Get(column).(string); return text }

// Run returns one run.
func (r *Reader) Run(ctx context.Context, id int64) (*Run, error) {
	var row Result
	if err := r.stream(ctx, &row, `SELECT * FROM runs WHERE id = ?`, []any{id}); err != nil {
		return nil, err
	}
	if len(row.Rows) == 0 {
		return nil, fmt.Errorf("%w %d; `sweep runs` lists them", ErrNoRun, id)
	}
	run := &Run{ID: id, Columns: row.Names, Values: row.Rows[0]}
	run.Status = sweep.Status(run.Text("status"))
	var problem int64
	var params string
	if err := r.conn.one(`SELECT problem_id, params, seed FROM run r JOIN config c ON c.id = r.config_id WHERE r.id = ?`, []any{id}, &problem, &params, &run.Seed); err != nil {
		return nil, err
	}
	problems, err := r.Problems(ctx, Filter{Problems: []int64{problem}})
	if err != nil || len(problems) == 0 {
		return nil, errors.Join(err, ErrNoRun)
	}
	run.Problem, run.Config = problems[0], param.FromJSON(params)
	return run, nil
}

// AllSeries returns every metric of a run, the losses first.
func (r *Reader) AllSeries(ctx context.Context, run int64) (all []sweep.Series, err error) {
	others, err := column[string](r.conn, `SELECT DISTINCT name FROM point WHERE run_id = ?2 AND name NOT`+inList, jsonOf(historyColumns), run)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Concat(historyColumns[:], others) {
		series, err := r.Series(ctx, run, name)
		if err != nil {
			return nil, err
		}
		if len(series.Steps) > 0 {
			all = append(all, series)
		}
	}
	return all, nil
}

// A Sweep is one sweep, with its runs counted by status.
type Sweep struct {
	Name, Method, Metric, Tasks, CreatedAt string
	Status                                 sweep.Status
	Runs                                   int
	Counts                                 map[sweep.Status]int
}

// Done counts the finished runs.
func (s Sweep) Done() int { return s.Runs - s.Counts[sweep.Pending] - s.Counts[sweep.Running] }

// Sweeps returns all sweeps, oldest first, or just the named one.
func (r *Reader) Sweeps(ctx context.Context, name string) (sweeps []Sweep, err error) {
	var s Sweep
	var claimed bool
	var counts [7]int
	err = r.conn.each(ctx, `
		SELECT s.name, s.method, (SELECT metric FROM sweeps WHERE name = s.name), s.created_at, coalesce(s.owner_id IN (SELECT id FROM owner), 0),
			coalesce((SELECT group_concat(DISTINCT task) FROM problem WHERE sweep_id = s.id), ''), count(r.id),
			count(*) FILTER (WHERE r.status = 'completed'), count(*) FILTER (WHERE r.status = 'diverged'), count(*) FILTER (WHERE r.status = 'pruned'),
			count(*) FILTER (WHERE r.status = 'failed'), count(*) FILTER (WHERE r.owner_id IN (SELECT id FROM owner))
		FROM sweep s LEFT JOIN problem p ON p.sweep_id = s.id LEFT JOIN config c ON c.problem_id = p.id LEFT JOIN run r ON r.config_id = c.id
		WHERE ?1 IN ('', s.name) GROUP BY s.id`, []any{name},
		[]any{&s.Name, &s.Method, &s.Metric, &s.CreatedAt, &claimed, &s.Tasks, &s.Runs, &counts[0], &counts[1], &counts[2], &counts[3], &counts[4]}, func() {
			s.Counts = map[sweep.Status]int{sweep.Completed: counts[0], sweep.Diverged: counts[1], sweep.Pruned: counts[2], sweep.Failed: counts[3], sweep.Running: counts[4]}
			s.settle(claimed)
			sweeps = append(sweeps, s)
		})
	return sweeps, err
}

// SweepNames visits each sweep, without counting its runs.
func (r *Reader) SweepNames(ctx context.Context, visit func(id int64, name string)) error {
	var id int64
	var name string
	return r.conn.each(ctx, `SELECT id, name FROM sweep ORDER BY id`, nil, []any{&id, &name}, func() { visit(id, name) })
}

// settle works out from the counts what the view sweeps would read every run again for.
func (s *Sweep) settle(claimed bool) {
	rest := s.Runs
	for _, n := range s.Counts {
		rest -= n
	}
	if s.Method == trackMethod {
		s.Counts[sweep.Failed] += rest
	} else {
		s.Counts[sweep.Pending] = rest
	}
	switch {
	case claimed || s.Counts[sweep.Running] > 0:
		s.Status = sweep.Running
	case s.Counts[sweep.Pending] > 0 || s.Runs == 0:
		s.Status = sweep.Pending
	case s.Counts[sweep.Failed] > 0:
		s.Status = sweep.Failed
	default:
		s.Status = sweep.Completed
	}
}

// Series returns one metric of a run.
func (r *Reader) Series(ctx context.Context, run int64, metric string) (sweep.Series, error) {
	return r.conn.series(ctx, run, metric)
}

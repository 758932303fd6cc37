package database

import (
	"context"
	"fmt"
	"slices"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/param"
)

// A Run is one row of the view runs.
type Run struct {
	ID, Seed int64
	UID      string
	Status   record.Status
	Problem  *Problem
	Config   param.Values // without what a program logged
	Columns  []string
	Values   []any
}

func newRun(columns []string, values []any) *Run {
	run := &Run{Columns: columns, Values: values}
	run.ID, _ = run.Get("id").(int64)
	run.Status = record.Status(run.Text("status"))
	return run
}

// Get returns the value of a column.
func (r *Run) Get(column string) any { return r.Values[slices.Index(r.Columns, column)] }

// Text returns the value of a text column, or "" for NULL.
func (r *Run) Text(column string) string {
	text, _ := r.Get(column).(string)
	return text
}

// Run returns one run.
func (r *Reader) Run(ctx context.Context, id int64) (*Run, error) {
	var result Result
	if err := r.stream(ctx, &result, `SELECT * FROM runs WHERE id = ?`, []any{id}); err != nil {
		return nil, err
	}
	found, err := r.conn.first(`SELECT c.problem_id, c.params, r.seed, r.uid
		FROM run r JOIN config c ON c.id = r.config_id WHERE r.id = ?`, id)
	if err != nil {
		return nil, err
	}
	var problems []*Problem
	if found != nil {
		problems, err = r.Problems(ctx, Filter{Problems: []int64{found.int(0)}})
		if err != nil {
			return nil, err
		}
	}
	if len(result.Rows) == 0 || len(problems) == 0 {
		return nil, fmt.Errorf("%w %d; `sweep runs` lists them", ErrNoRun, id)
	}
	run := newRun(result.Names, result.Rows[0])
	run.Problem = problems[0]
	run.Config = param.FromJSON(found.text(1))
	run.Seed = found.int(2)
	run.UID = found.text(3)
	return run, nil
}

// Summary returns the stats of each of a run's series, also while it runs.
func (r *Reader) Summary(ctx context.Context, run int64) (record.Summary, error) {
	return r.conn.summary(ctx, run)
}

// A Sweep is one sweep, with its runs counted by status.
type Sweep struct {
	Name, Method, Metric, Tasks, CreatedAt string
	Status                                 record.Status
	Runs                                   int
	Counts                                 map[record.Status]int
}

// Done counts the finished runs.
func (s Sweep) Done() int { return s.Runs - s.Counts[record.Pending] - s.Counts[record.Running] }

// Sweeps returns all sweeps, oldest first, or just the named one.
func (r *Reader) Sweeps(ctx context.Context, name string) ([]Sweep, error) {
	var sweeps []Sweep
	query := `SELECT name, method,
			(SELECT group_concat(value ->> 'metric') FROM json_each(objectives) WHERE value -> 'limit' IS NULL),
			(SELECT group_concat(DISTINCT task) FROM problem WHERE sweep_id = sweep_progress.id), created_at, status,
			runs, pending, running, completed, diverged, pruned, failed
		FROM sweep_progress WHERE ?1 IN ('', name) ORDER BY id`
	err := r.conn.each(ctx, query, []any{name}, func(s row) error {
		sweeps = append(sweeps, Sweep{
			Name: s.text(0), Method: s.text(1), Metric: s.text(2), Tasks: s.text(3), CreatedAt: s.text(4),
			Status: record.Status(s.text(5)), Runs: int(s.int(6)),
			Counts: map[record.Status]int{
				record.Pending: int(s.int(7)), record.Running: int(s.int(8)), record.Completed: int(s.int(9)),
				record.Diverged: int(s.int(10)), record.Pruned: int(s.int(11)), record.Failed: int(s.int(12)),
			},
		})
		return nil
	})
	return sweeps, err
}

// SweepNames visits each sweep, without counting its runs.
func (r *Reader) SweepNames(ctx context.Context, visit func(id int64, name string)) error {
	return r.conn.each(ctx, `SELECT id, name FROM sweep ORDER BY id`, nil, func(s row) error {
		visit(s.int(0), s.text(1))
		return nil
	})
}

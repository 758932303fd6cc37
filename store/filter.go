package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

// ErrNoMatch means that a filter names something that no run has.
var ErrNoMatch = errors.New("no runs match")

// A Filter selects runs. An empty field selects all.
type Filter struct {
	Task, Sweep, Data, Optimizer string
	Status                       string  // only for lists of runs
	Where                        string  // SQL on the columns of runs
	Problems                     []int64 // ids
}

// A Problem is one task on one set of data, or one version of a program, in one sweep.
type Problem struct {
	ID, SweepID, Revision   int64
	Sweep, Method           string
	Task, Data, Fingerprint string
	Version                 int // 0 unless it is a sweep of a program
	Metric                  string
	Maximize                bool
	Path, Spec              string // of the sweep file; empty for tracked runs
}

// StepName says what the problem's steps are.
func (p *Problem) StepName() string {
	if p.Version == 0 && p.Method != trackMethod {
		return "epoch"
	}
	return "step"
}

// Problems returns the problems that the filter selects, oldest first. A name that none has is an error.
func (r *Reader) Problems(ctx context.Context, f Filter) (problems []*Problem, err error) {
	var p Problem
	err = r.conn.each(ctx, `SELECT p.id, s.id, p.revision, s.name, s.method, p.task, coalesce(p.data, ''), p.fingerprint, coalesce(p.version, 0),
			coalesce(p.metric, s.metric, 'val_loss'), s.goal = 'maximize', coalesce(s.path, ''), coalesce(p.spec, '')
		FROM problem p JOIN sweep s ON s.id = p.sweep_id ORDER BY p.id`, nil,
		[]any{&p.ID, &p.SweepID, &p.Revision, &p.Sweep, &p.Method, &p.Task, &p.Data, &p.Fingerprint, &p.Version, &p.Metric, &p.Maximize, &p.Path, &p.Spec}, func() {
			if p.Path != "" {
				p.Path = r.conn.resolve(p.Path)
			}
			if f.Problems == nil || slices.Contains(f.Problems, p.ID) {
				problems = append(problems, new(p))
			}
		})
	if err != nil {
		return nil, err
	}
	for _, field := range []struct {
		kind, wanted string
		of           func(*Problem) string
	}{
		{"sweep", f.Sweep, func(p *Problem) string { return p.Sweep }},
		{"task", f.Task, func(p *Problem) string { return p.Task }},
		{"data", f.Data, func(p *Problem) string { return p.Data }},
	} {
		if problems, err = narrow(problems, field.kind, field.wanted, field.of); err != nil {
			return nil, err
		}
	}
	return problems, nil
}

// narrow keeps the problems with the wanted name. Letter case counts only where it tells two names apart.
func narrow(problems []*Problem, kind, wanted string, of func(*Problem) string) ([]*Problem, error) {
	if wanted == "" {
		return problems, nil
	}
	var names []string
	for _, p := range problems {
		if of(p) != "" && !slices.Contains(names, of(p)) {
			names = append(names, of(p))
		}
	}
	exact := slices.Contains(names, wanted)
	kept := slices.DeleteFunc(problems, func(p *Problem) bool {
		revised := kind == "data" && strings.HasPrefix(of(p), wanted+"#")
		return of(p) != wanted && !revised && (exact || !strings.EqualFold(of(p), wanted))
	})
	if len(kept) == 0 {
		return nil, fmt.Errorf("%w: %w", ErrNoMatch, words.Unknown(kind, wanted, names))
	}
	return kept, nil
}

// condition returns the filter as SQL on the columns of runs. It holds no text but the user's own SQL, in brackets;
// the rest is in the arguments.
func (r *Reader) condition(ctx context.Context, f Filter) (string, []any, error) {
	problems, err := r.Problems(ctx, f)
	if err != nil {
		return "", nil, err
	}
	ids := []int64{}
	for _, p := range problems {
		ids = append(ids, p.ID)
	}
	where, err := oneStatement(cmp.Or(strings.TrimSpace(f.Where), "1"))
	selected := `?1 IS NOT NULL`
	if f.Task != "" || f.Sweep != "" || f.Data != "" || f.Problems != nil {
		selected = `+config_id IN (SELECT id FROM config WHERE problem_id` + inList + `)`
	}
	return selected + ` AND (?2 = '' OR optimizer = ?2 COLLATE NOCASE) AND (?3 = '' OR status = ?3) AND (` + where + `)`, []any{jsonOf(ids), f.Optimizer, f.Status}, err
}

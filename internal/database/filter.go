package database

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/lists"
	"github.com/sweep/sweep/internal/support/words"
)

// A Filter selects runs. An empty field selects all.
type Filter struct {
	Task, Sweep, Data, Optimizer string
	Status                       string  // only for lists of runs
	Where                        string  // SQL on the columns of runs
	Problems                     []int64 // ids
}

func (f Filter) choosesProblems() bool {
	return f.Task != "" || f.Sweep != "" || f.Data != "" || f.Problems != nil
}

// choosesRuns reports whether the filter may leave out some runs of a problem.
func (f Filter) choosesRuns() bool {
	return f.Optimizer != "" || f.Status != "" || strings.TrimSpace(f.Where) != ""
}

// A Problem is one task on one set of data, or one version of a program, in one sweep.
type Problem struct {
	ID, SweepID, Revision   int64
	Sweep, Method           string
	Task, Data, Fingerprint string
	Version                 int // 0 unless it is a sweep of a program
	// LatestVersion is that with which its sweep was last started.
	LatestVersion int
	// Objective is the one that orders its configs, resolved.
	Objective objective.Objective
	// Objectives holds that one, any others, and the limits.
	Objectives objective.List
	// Reported names the series of its runs that have ended.
	Reported   []string
	Path, Spec string // of the sweep file; empty for tracked runs
	// Baseline is nil without data, and for a problem that has not been started since the upgrade from format 1.
	Baseline *record.Baseline
	// PlannedAt is when its sweep was last started with it, in Unix microseconds. It is 0 if that is not known.
	PlannedAt int64
	// HasEarlierData is set if its sweep has since been started with other data for its task.
	HasEarlierData bool
	// HasOutsideRules is set if a Go program has added update rules to it.
	HasOutsideRules bool
}

// StepName says what the problem's steps are.
func (p *Problem) StepName() string {
	if p.Version == 0 && p.Method != TrackMethod {
		return "epoch"
	}
	return "step"
}

// Problems returns the problems that the filter selects, in the order in which they were last started.
// A name that none has is an error.
func (r *Reader) Problems(ctx context.Context, f Filter) ([]*Problem, error) {
	var problems []*Problem
	query := `SELECT p.id, s.id, p.revision, s.name, s.method, p.task, p.data, p.fingerprint, p.version, s.path, p.spec,
			p.objectives, p.reported, p.baseline, p.planned_at,
			p.fingerprint != (SELECT fingerprint FROM problem WHERE sweep_id = p.sweep_id AND task = p.task
				ORDER BY planned_at DESC, id DESC),
			p.imprints IS NOT NULL,
			(SELECT version FROM problem WHERE sweep_id = p.sweep_id AND task = p.task
				ORDER BY planned_at DESC, id DESC)
		FROM problem p JOIN sweep s ON s.id = p.sweep_id WHERE ?1 = 'null' OR p.id` + inList + `
		ORDER BY p.planned_at, p.id`
	err := r.conn.each(ctx, query, []any{jsonOf(f.Problems)}, func(found row) error {
		p := &Problem{
			ID: found.int(0), SweepID: found.int(1), Revision: found.int(2),
			Sweep: found.text(3), Method: found.text(4),
			Task: found.text(5), Data: found.text(6), Fingerprint: found.text(7), Version: int(found.int(8)),
			Path: r.conn.resolvePath(found.text(9)), Spec: found.text(10),
			PlannedAt: found.int(14), HasEarlierData: found.bool(15), HasOutsideRules: found.bool(16),
			LatestVersion: int(found.int(17)),
		}
		problems = append(problems, p)
		if err := found.decode(11, &p.Objectives); err != nil || len(p.Objectives) == 0 {
			return cmp.Or(err, errMalformed)
		}
		p.Objective = p.Objectives[0]
		return cmp.Or(found.decode(12, &p.Reported), found.decode(13, &p.Baseline))
	})
	if err != nil {
		return nil, err
	}
	for _, name := range []nameFilter{
		{kind: "sweep", wanted: f.Sweep, of: func(p *Problem) string { return p.Sweep }},
		{kind: "task", wanted: f.Task, of: func(p *Problem) string { return p.Task }},
		{kind: "data", wanted: f.Data, of: func(p *Problem) string { return p.Data }},
	} {
		problems, err = name.narrow(problems)
		if err != nil {
			return nil, err
		}
	}
	return problems, nil
}

// A nameFilter selects problems by one of their names.
type nameFilter struct {
	kind, wanted string
	of           func(*Problem) string
}

// narrow keeps the problems with the wanted name. Letter case counts only where it tells two names apart.
func (f nameFilter) narrow(problems []*Problem) ([]*Problem, error) {
	if f.wanted == "" {
		return problems, nil
	}
	var names []string
	for _, p := range problems {
		if name := f.of(p); name != "" {
			names = append(names, name)
		}
	}
	anyIsExact := slices.Contains(names, f.wanted)
	var kept []*Problem
	for _, p := range problems {
		name := f.of(p)
		isRevision := f.kind == "data" && strings.HasPrefix(name, f.wanted+"#")
		if name == f.wanted || isRevision || !anyIsExact && strings.EqualFold(name, f.wanted) {
			kept = append(kept, p)
		}
	}
	if kept == nil {
		return nil, fmt.Errorf("%w: %w", ErrNoMatch, words.Unknown(f.kind, f.wanted, lists.Distinct(names)))
	}
	return kept, nil
}

// condition returns the filter as SQL on the columns of runs. It holds no text but the user's own SQL, in brackets;
// the rest is in the arguments.
func (r *Reader) condition(ctx context.Context, f Filter) (sql string, args []any, err error) {
	problems, err := r.Problems(ctx, f)
	if err != nil {
		return "", nil, err
	}
	ids := []int64{}
	for _, p := range problems {
		ids = append(ids, p.ID)
	}
	where, err := oneStatement(cmp.Or(strings.TrimSpace(f.Where), "1"))
	if err != nil {
		return "", nil, err
	}
	ofProblems := `?1 IS NOT NULL`
	if f.choosesProblems() {
		// Asking of each run spares SQLite a list of all the configs, and sorting the runs after going by those.
		ofProblems = `(SELECT problem_id FROM config WHERE config.id = config_id)` + inList
	}
	sql = ofProblems + ` AND (?2 = '' OR optimizer = ?2 COLLATE NOCASE)
		AND (?3 = '' OR status = ?3) AND (` + where + `)`
	return sql, []any{jsonOf(ids), f.Optimizer, f.Status}, nil
}

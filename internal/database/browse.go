package database

import (
	"context"
	"maps"
	"slices"

	"github.com/sweep/sweep/internal/support/scalar"
)

// This file answers what someone who browses the runs asks, beyond lists and rankings.

// SweepFile returns the text that a sweep was last started with. It is empty for tracked runs.
func (r *Reader) SweepFile(sweep string) (string, error) {
	found, err := r.conn.first(`SELECT coalesce((SELECT spec FROM sweep WHERE name = ?), '')`, sweep)
	if err != nil {
		return "", err
	}
	return found.text(0), nil
}

// LatestRuns returns, in order, at most n runs of a sweep: those that are running, or else were started last.
func (r *Reader) LatestRuns(sweep string, n int) ([]int64, error) {
	return column[int64](r.conn, `SELECT id FROM (
		SELECT r.id FROM sweep s JOIN problem p ON p.sweep_id = s.id JOIN config c ON c.problem_id = p.id
		JOIN run r ON r.config_id = c.id WHERE s.name = ? AND r.started_at IS NOT NULL
		ORDER BY r.owner_id IS NULL, r.started_at DESC LIMIT ?
	) ORDER BY id`, sweep, n)
}

// Names holds the names that some runs have, each kind in order.
type Names struct{ Params, Metrics, Tags []string }

// runsOfProblems is the SQL that narrows runs r to the problems that the first argument lists.
const runsOfProblems = ` JOIN config c ON c.id = r.config_id WHERE c.problem_id` + inList

// Names returns every name that the runs of the selected problems have.
func (r *Reader) Names(ctx context.Context, f Filter) (Names, error) {
	problems, err := r.Problems(ctx, f)
	if err != nil {
		return Names{}, err
	}
	ids := []int64{}
	var reported []string
	for _, problem := range problems {
		ids = append(ids, problem.ID)
		reported = append(reported, problem.Reported...)
	}
	var names Names
	names.Params, err = r.paramNames(ctx, ids)
	if err != nil {
		return Names{}, err
	}
	running, err := column[string](r.conn, `SELECT DISTINCT s.name FROM run r INDEXED BY run_of_owner
		CROSS JOIN series s ON s.run_id = r.id CROSS`+runsOfProblems+` AND r.owner_id IS NOT NULL`, jsonOf(ids))
	if err != nil {
		return Names{}, err
	}
	names.Metrics = slices.Compact(slices.Sorted(slices.Values(append(reported, running...))))
	names.Tags, err = column[string](r.conn, `SELECT DISTINCT t.name FROM tag t
		CROSS JOIN run r ON r.id = t.run_id CROSS`+runsOfProblems+` ORDER BY 1`, jsonOf(ids))
	return names, err
}

// paramNames returns, in order, those that the problems' configs have or their runs have logged.
func (r *Reader) paramNames(ctx context.Context, problems []int64) ([]string, error) {
	pieces, err := r.divideTable("config")
	if err != nil {
		return nil, err
	}
	found := make([][]string, len(pieces))
	err = r.readAtOnce(ctx, len(pieces), func(own *Reader, i int) (err error) {
		query := `SELECT params FROM config WHERE problem_id` + inList + ` AND id` + pieces[i].between()
		found[i], err = own.keys(ctx, query, jsonOf(problems))
		return err
	})
	if err != nil {
		return nil, err
	}
	logged, err := r.keys(ctx, `SELECT logged FROM origin o CROSS JOIN run r ON r.id = o.run_id`+runsOfProblems,
		jsonOf(problems))
	names := append(slices.Concat(found...), logged...)
	slices.Sort(names)
	return slices.Compact(names), err
}

// keys returns those of the JSON objects that a query gives.
func (r *Reader) keys(ctx context.Context, query string, args ...any) ([]string, error) {
	keys := map[string]bool{}
	var previous []string // most objects have the keys of the one before, which spares looking them up
	// Watching a context costs a fifth of each row's time, and this query cannot run away.
	err := r.conn.each(context.WithoutCancel(ctx), query, args, func(object row) error {
		place := 0
		for key := range scalar.Fields(object.text(0)) {
			if place >= len(previous) || previous[place] != key {
				keys[key] = true
				previous = append(previous[:place], key)
			}
			place++
		}
		return nil
	})
	return slices.Collect(maps.Keys(keys)), err
}

// WithConfigs returns the Where for the runs that the search made of some configs.
func WithConfigs(configs []int64) string { return `purpose = 'search' AND config_id` + among(configs) }

// WithRuns returns the Where for some runs.
func WithRuns(runs []int64) string { return `id` + among(runs) }

// among gives the list as one text, which SQLite reads much faster than many numbers.
func among(ids []int64) string {
	return ` IN (SELECT value FROM json_each('` + jsonOf(append([]int64{}, ids...)) + `'))`
}

package database

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/objective"
)

// A Ranking says how to score one problem's configs.
type Ranking struct {
	Problem          *Problem
	Optimizer, Where string              // as in a Filter
	Objective        objective.Objective // resolved
}

// A Config is one config with its score.
type Config struct {
	ID      int64
	Problem *Problem
	Params  string  // JSON
	Value   float64 // the mean over seeds; NaN unless every run completed
	Best    float64 // the mean of each run's best value
	Counts
	// HasFailed is set if it has no value, and one of its runs has the status failed.
	HasFailed bool

	seeds string
}

// A Group holds the configs of one problem that ran with one set of seeds, once any of their runs has ended.
type Group struct {
	Seeds   string
	Configs []Config
	Counts
}

// A Doubt is the error of a ranking in which the metric of a run cannot be told.
type Doubt struct {
	Run    int64
	Reason string
}

func (d *Doubt) Error() string {
	return fmt.Sprintf("no winner can be named, because of run %d: %s", d.Run, d.Reason)
}

// configsSelected is the SQL for the configs c of a ranking, whose problem and optimizer are the first arguments.
const configsSelected = `c.problem_id = ?1 AND c.seeds IS NOT NULL
	AND (?2 = '' OR c.params ->> 'optimizer' = ?2 COLLATE NOCASE)`

// Groups returns a problem's configs, or a *Doubt.
func (r *Reader) Groups(ctx context.Context, k Ranking) ([]*Group, error) {
	if err := r.conn.compareUnits([]int64{k.Problem.ID}, k.Objective.Metric); err != nil {
		return nil, err
	}
	fill := func(r *Reader, p *part) error { return r.scoreAnew(ctx, k, p) }
	if k.isStored() {
		if err := r.conn.doubt(k.Problem.ID, k.Optimizer); err != nil {
			return nil, err
		}
		fill = func(r *Reader, p *part) error { return r.readScores(ctx, k, p) }
	}
	configs, err := r.readInParts(ctx, k.Problem, fill)
	if err != nil {
		return nil, err
	}
	if err := r.markFailed(configs); err != nil {
		return nil, err
	}
	return groupsOf(configs), nil
}

// groupsOf sorts configs into groups by their seeds, and keeps their order.
func groupsOf(configs []Config) []*Group {
	var groups []*Group
	bySeeds := map[string]*Group{}
	for len(configs) > 0 {
		seeds := configs[0].seeds
		group := bySeeds[seeds]
		if group == nil {
			group = &Group{Seeds: seeds}
			bySeeds[seeds] = group
			groups = append(groups, group)
		}
		alike := 0
		for ; alike < len(configs) && configs[alike].seeds == seeds; alike++ {
			group.Add(configs[alike].Counts)
		}
		if group.Configs == nil {
			group.Configs = configs[:alike:alike] // most groups lie in one piece, which spares a copy
		} else {
			group.Configs = append(group.Configs, configs[:alike]...)
		}
		configs = configs[alike:]
	}
	return groups
}

// markFailed sets HasFailed in configs that are in the order of their IDs.
func (r *Reader) markFailed(configs []Config) error {
	unexplained := []int64{}
	for i := range configs {
		if c := &configs[i]; math.IsNaN(c.Value) && c.Runs > c.Diverged+c.Pruned {
			unexplained = append(unexplained, c.ID)
		}
	}
	failed, err := column[int64](r.conn, `SELECT config_id FROM run
		WHERE config_id`+inList+` AND purpose = 'search' AND status = 'failed'`, jsonOf(unexplained))
	for _, id := range failed {
		i, _ := slices.BinarySearchFunc(configs, id, func(c Config, id int64) int { return cmp.Compare(c.ID, id) })
		configs[i].HasFailed = true
	}
	return err
}

// isStored reports whether the configs hold the ranking's scores: those of the problem's own objective, also at best.
func (k Ranking) isStored() bool {
	own := k.Problem.Objective
	own.AtBest = own.AtBest || k.Objective.AtBest
	return strings.TrimSpace(k.Where) == "" && k.Objective == own
}

// doubt returns the first stored Doubt among a problem's runs, as an error.
func (c *conn) doubt(problem int64, optimizer string) error {
	found, err := c.first(`SELECT r.id, r.doubt FROM run r INDEXED BY run_in_doubt
		CROSS JOIN config c ON c.id = r.config_id WHERE r.doubt IS NOT NULL AND `+configsSelected+` LIMIT 1`,
		problem, optimizer)
	if err != nil || found == nil {
		return err
	}
	return &Doubt{Run: found.int(0), Reason: found.text(1)}
}

// readScores takes the scores that are stored.
func (r *Reader) readScores(ctx context.Context, k Ranking, p *part) error {
	query := `SELECT id, params, seeds, score, runs, diverged, pruned, best_score
		FROM config c WHERE ` + p.selection() + ` ORDER BY id`
	// Watching a context costs a fifth of each row's time, and this query cannot run away.
	return r.conn.each(context.WithoutCancel(ctx), query, []any{k.Problem.ID, k.Optimizer}, func(c row) error {
		counts := Counts{Runs: int(c.int(4)), Diverged: int(c.int(5)), Pruned: int(c.int(6))}
		score := configScore{seeds: c.text(2), value: c.float(3), best: c.float(7), Counts: counts}
		if k.Objective.AtBest {
			score.value = score.best
		}
		p.add(c.int(0), c.text(1), score)
		return nil
	})
}

// A Score is what one run adds to its config's value.
type Score struct {
	Run, Seed int64
	Value     float64
	Final     string // JSON: each metric's last value
}

// Scores returns the scores of a config's runs, by seed.
func (r *Reader) Scores(ctx context.Context, k Ranking, config int64) ([]Score, error) {
	args := []any{config, k.Problem.ID}
	counts, configs, err := r.selectRuns(ctx, k.Where, `c.id = ?1 AND c.problem_id = ?2`, args)
	if err != nil {
		return nil, err
	}
	_, runs, err := r.scoreRuns(ctx, k, counts, configs, args)
	if err != nil {
		return nil, err
	}
	finals := map[int64]string{}
	err = r.conn.each(ctx, `SELECT id, final FROM run WHERE config_id = ?`, []any{config}, func(run row) error {
		finals[run.int(0)] = run.text(1)
		return nil
	})
	var scores []Score
	for _, run := range runs {
		final := cmp.Or(finals[run.id], "{}")
		scores = append(scores, Score{Run: run.id, Seed: run.seed, Value: run.value, Final: final})
	}
	return scores, err
}

// SearchRuns returns the runs that the search made of a config, by seed.
func (r *Reader) SearchRuns(config int64) ([]int64, error) {
	return column[int64](r.conn, `SELECT id FROM run WHERE config_id = ? AND purpose = 'search' ORDER BY seed`, config)
}

// TellingRuns gives one run of each config: the first that diverged, else that failed, else the first.
func (r *Reader) TellingRuns(ctx context.Context, configs []int64, visit func(config, run int64)) error {
	query := `SELECT config_id, coalesce(
			min(id) FILTER (WHERE status = 'diverged'), min(id) FILTER (WHERE status = 'failed'), min(id))
		FROM run WHERE config_id` + inList + ` AND purpose = 'search' GROUP BY config_id`
	return r.conn.each(ctx, query, []any{jsonOf(configs)}, func(found row) error {
		visit(found.int(0), found.int(1))
		return nil
	})
}

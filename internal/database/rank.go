package database

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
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
	if err := r.conn.doubtUnits(k.Problem.ID, k.Objective.Metric); err != nil {
		return nil, err
	}
	fill := func(r *Reader, p *part) error { return r.scoreAnew(ctx, k, p) }
	if k.isStored() {
		if err := r.conn.doubt(k.Problem.ID, k.Optimizer); err != nil {
			return nil, err
		}
		fill = func(r *Reader, p *part) error { return r.readScores(ctx, k, p) }
	}
	parts, err := r.partsOf(k.Problem)
	if err != nil {
		return nil, err
	}
	if err := r.fillParts(ctx, parts, fill); err != nil {
		return nil, err
	}
	return joinGroups(parts), nil
}

// isStored reports whether the configs hold the ranking's scores: those of the problem's own objective, also at best.
func (k Ranking) isStored() bool {
	own := k.Problem.Objective
	own.AtBest = own.AtBest || k.Objective.AtBest
	return strings.TrimSpace(k.Where) == "" && k.Objective == own
}

// selection returns the SQL for the configs c of a part. Its arguments are those of configsSelected.
func (p *part) selection() string {
	return fmt.Sprintf(`%s AND c.id BETWEEN %d AND %d`, configsSelected, p.first, p.last)
}

// A grouper sorts configs into groups by their seeds.
type grouper struct {
	problem *Problem
	groups  []*Group
	bySeeds map[string]*Group
}

func (g *grouper) add(id int64, params string, score configScore) {
	group := g.bySeeds[score.seeds]
	if group == nil {
		if g.bySeeds == nil {
			g.bySeeds = map[string]*Group{}
		}
		group = &Group{Seeds: score.seeds}
		g.bySeeds[score.seeds] = group
		g.groups = append(g.groups, group)
	}
	if math.IsInf(score.value, 0) { // the sum has overflowed
		score.value = math.NaN()
	}
	group.Configs = append(grown(group.Configs), Config{
		ID: id, Problem: g.problem, Params: params, Value: score.value, Best: score.best, Counts: score.Counts,
	})
	group.Add(score.Counts)
}

// grown makes much room in a full list, since append alone would copy a large one many times over.
func grown[T any](list []T) []T {
	if len(list) < cap(list) {
		return list
	}
	return slices.Grow(list, 3*len(list))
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
	query := `SELECT id, params, seeds, score, runs, diverged, pruned, best_score FROM config c WHERE ` + p.selection()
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

// scoreAnew works the scores out from the runs, for another objective or for some of the seeds.
func (r *Reader) scoreAnew(ctx context.Context, k Ranking, p *part) error {
	args := []any{k.Problem.ID, k.Optimizer}
	s, runs, err := r.scoreRuns(ctx, k, p.selection(), args)
	if err != nil {
		return err
	}
	var scores []runScore
	query := `SELECT id, params FROM config c WHERE ` + p.selection() + ` ORDER BY id`
	return r.conn.each(context.WithoutCancel(ctx), query, args, func(c row) error {
		scores = scores[:0]
		for ; len(runs) > 0 && runs[0].config <= c.int(0); runs = runs[1:] {
			run := &runs[0]
			if run.config < c.int(0) { // it has been removed meanwhile
				continue
			}
			if run.Doubt != "" {
				return &Doubt{Run: run.id, Reason: run.Doubt}
			}
			scores = append(scores, run.runScore)
		}
		if len(scores) > 0 {
			p.add(c.int(0), c.text(1), s.sum(scores))
		}
		return nil
	})
}

type scoredRun struct {
	id, config int64
	runScore
}

// scoreRuns returns the runs of the search that count in a ranking, in the order of their configs and seeds.
// configs is SQL with two arguments.
func (r *Reader) scoreRuns(ctx context.Context, k Ranking, configs string, args []any) (*scorer, []scoredRun, error) {
	s, err := r.conn.scorerOf(k.Problem.ID)
	if err != nil {
		return nil, nil, err
	}
	// Only these series can change a run's status or score, unless it is open which of them is the metric.
	needed := `s.name = ?3 OR s.last IS NULL OR abs(s.last) = 9e999`
	if !slices.Contains(s.reported, k.Objective.Metric) {
		needed = `?3 IS NOT NULL`
	}
	if k.Objective.Metric != s.resolved[0].Metric || slices.Contains(s.reported, k.Objective.Metric) {
		s.asked = objective.List{k.Objective}
	}
	s.resolved = objective.List{k.Objective}
	counts, err := r.selectRuns(ctx, k.Where, configs, args)
	if err != nil {
		return nil, nil, blameQuery(k.Where, err)
	}
	var runs []scoredRun
	ofSearch := configs + ` AND r.purpose = 'search'`
	ctx = context.WithoutCancel(ctx) // the user's SQL has run, and watching would cost time at each row
	err = r.conn.eachStoredRun(ctx, ofSearch, needed, append(args, k.Objective.Metric), func(run *storedRun) error {
		if !counts(run.id) {
			return nil
		}
		score := runScore{Verdict: objective.Verdict{Status: record.Pending}, value: math.NaN(), best: math.NaN()}
		if run.end.Outcome != "" {
			score = s.score(run.end, run.summary)
		}
		score.seed = run.seed
		runs = append(grown(runs), scoredRun{id: run.id, config: run.config, runScore: score})
		return nil
	})
	return s, runs, err
}

// A Score is what one run adds to its config's value.
type Score struct {
	Run, Seed int64
	Value     float64
	Final     string // JSON: each metric's last value
}

// Scores returns the scores of a config's runs, by seed.
func (r *Reader) Scores(ctx context.Context, k Ranking, config int64) ([]Score, error) {
	_, runs, err := r.scoreRuns(ctx, k, `c.id = ?1 AND c.problem_id = ?2`, []any{config, k.Problem.ID})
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

// TellingRuns gives one run of each config: the first that diverged, or else the first.
func (r *Reader) TellingRuns(ctx context.Context, configs []int64, visit func(config, run int64)) error {
	query := `SELECT config_id, coalesce(min(id) FILTER (WHERE status = 'diverged'), min(id))
		FROM run WHERE config_id` + inList + ` AND purpose = 'search' GROUP BY config_id`
	return r.conn.each(ctx, query, []any{jsonOf(configs)}, func(found row) error {
		visit(found.int(0), found.int(1))
		return nil
	})
}

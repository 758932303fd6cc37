package store

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/pick"
	"github.com/sweep/sweep/internal/support/words"
)

// A Ranking says how to score one problem's configs.
type Ranking struct {
	Problem          *Problem
	Optimizer, Where string // as in a Filter
	Metric           string
	Maximize         bool
	AtBest           bool // score a run by its best value, and not its last
}

// A Config is one config with its score.
type Config struct {
	ID      int64
	Problem *Problem
	Params  string  // JSON
	Value   float64 // the mean over seeds; NaN unless every run completed
	Counts
}

// Counts counts runs.
type Counts struct{ Runs, Diverged, Pruned int }

// Add adds other counts.
func (c *Counts) Add(other Counts) {
	*c = Counts{c.Runs + other.Runs, c.Diverged + other.Diverged, c.Pruned + other.Pruned}
}

// A Group holds the configs of one problem that ran with one set of seeds, once any of their runs has ended.
type Group struct {
	Seeds   string
	Configs []Config
	Total   int // configs, whether or not they are in Configs
	Counts
}

// sampleSize is about how many configs stand in for a large group beside its best.
const sampleSize = 1000

// Groups returns a problem's configs. If top is not 0, a large group may hold only its `top` best and an even sample.
func (r *Reader) Groups(ctx context.Context, k Ranking, top int) ([]*Group, error) {
	if k.Where != "" || k.AtBest || k.Metric != k.Problem.Metric {
		return r.groupsFromRuns(ctx, k)
	}
	selected := `problem_id = ?1 AND ?2 = ''`
	if k.Optimizer != "" {
		selected = `problem_id = ?1 AND params ->> 'optimizer' = ?2 COLLATE NOCASE`
	}
	const columns = `SELECT seeds, id, params, score, runs, diverged, pruned FROM config `
	args := []any{k.Problem.ID, k.Optimizer}
	if top == 0 {
		// Watching a context costs a fifth of each row's time, and this query cannot run away.
		return r.readGroups(context.WithoutCancel(ctx), k, columns+`INDEXED BY config_of_problem WHERE `+selected+` AND +seeds IS NOT NULL`, args)
	}
	var groups []*Group
	var g Group
	err := r.conn.each(ctx, `SELECT seeds, count(*), sum(runs), sum(diverged), sum(pruned) FROM config WHERE `+selected+` AND seeds IS NOT NULL GROUP BY seeds`,
		args, []any{&g.Seeds, &g.Total, &g.Runs, &g.Diverged, &g.Pruned}, func() { groups = append(groups, new(g)) })
	if err != nil {
		return nil, err
	}
	var first, last int64
	err = r.conn.one(`SELECT coalesce((SELECT min(id) FROM config WHERE problem_id = ?1), 0), coalesce((SELECT max(id) FROM config WHERE problem_id = ?1), 0)`, args[:1], &first, &last)
	if err != nil {
		return nil, err
	}
	direction := pick.If(k.Maximize, "DESC", "ASC")
	for _, g := range groups {
		chosen, sample := `+seeds = ?3 AND ?4 AND ?5 IS NULL`, any(nil)
		if g.Total > sampleSize {
			chosen, sample = fmt.Sprintf(`+seeds = ?3 AND id IN (SELECT value FROM json_each(?5) UNION ALL SELECT id FROM (
				SELECT id FROM config WHERE %s AND seeds = ?3 AND score IS NOT NULL ORDER BY score %s, params LIMIT ?4))`, selected, direction), evenIDs(first, last, g.Total)
		}
		found, err := r.readGroups(ctx, k, columns+`WHERE `+selected+` AND `+chosen, append(args, g.Seeds, top, sample))
		if err != nil {
			return nil, err
		}
		for _, part := range found {
			g.Configs = append(g.Configs, part.Configs...)
		}
	}
	return groups, nil
}

// evenIDs lists enough ids from a stretch to hit about sampleSize of some configs within it.
// Stepping by the golden ratio spreads them evenly, whatever the period of a grid.
func evenIDs(first, last int64, configs int) string {
	span := float64(last - first + 1)
	ids := make([]int64, int(span*sampleSize/float64(configs)))
	for i := range ids {
		_, share := math.Modf(float64(i) * math.Phi)
		ids[i] = first + int64(share*span)
	}
	return jsonOf(ids)
}

// value is the SQL for the score of the run r, where the metric's name is argument 3.
func (k Ranking) value() string {
	switch {
	case !k.AtBest:
		return finalOf(k.Metric, 3)
	case k.Metric == "val_loss" && !k.Maximize:
		return `iif(?3 IS NULL, NULL, r.best_val_loss)`
	}
	value, rows := "value", "point WHERE name = ?3"
	if slices.Contains(historyColumns[:], k.Metric) {
		value, rows = k.Metric, "history WHERE ?3 IS NOT NULL"
	}
	return fmt.Sprintf(`(SELECT %s(%s) FROM %s AND run_id = r.id AND abs(%[2]s) < 9e999)`, pick.If(k.Maximize, "max", "min"), value, rows)
}

// selects is the SQL that holds for the runs r that pass the user's condition.
func (k Ranking) selects() (string, error) {
	if strings.TrimSpace(k.Where) == "" {
		return "1", nil
	}
	where, err := oneStatement(k.Where)
	return `EXISTS (SELECT 1 FROM runs WHERE runs.id = r.id AND (` + where + `))`, err
}

var namesSeed = words.Pattern(`(?i)\bseed\b`)

// groupsFromRuns scores configs anew. A condition picks some of a config's runs only by their seed.
// Otherwise it must hold for them all, or val_loss < 1 would flatter a config by hiding its bad seeds.
func (r *Reader) groupsFromRuns(ctx context.Context, k Ranking) ([]*Group, error) {
	selects, err := k.selects()
	if err != nil {
		return nil, err
	}
	groups, err := r.readGroups(ctx, k, `
		SELECT `+seedsOf+`, c.id, c.params, iif(c.diverged + c.pruned = 0, `+meanOf(k.value())+`, NULL), count(*), sum(r.status = 'diverged'), sum(r.status = 'pruned')
		FROM config c INDEXED BY config_of_problem CROSS JOIN `+runsBySeed+` ON r.config_id = c.id
		WHERE c.problem_id = ?1 AND +c.seeds IS NOT NULL AND (?2 = '' OR c.params ->> 'optimizer' = ?2 COLLATE NOCASE) AND `+selects+`
		GROUP BY c.id HAVING ?4 OR count(*) = c.runs`, []any{k.Problem.ID, k.Optimizer, k.Metric, namesSeed().MatchString(k.Where)})
	return groups, blameQuery(k.Where, err)
}

func (r *Reader) readGroups(ctx context.Context, k Ranking, query string, args []any) (groups []*Group, err error) {
	var seeds string
	var value any
	var runs, diverged, pruned int64
	config, bySeeds := Config{Problem: k.Problem}, map[string]*Group{}
	err = r.conn.each(ctx, query, args, []any{&seeds, &config.ID, &config.Params, &value, &runs, &diverged, &pruned}, func() {
		g := bySeeds[seeds]
		if g == nil {
			g = &Group{Seeds: seeds}
			bySeeds[seeds], groups = g, append(groups, g)
		}
		config.Value, config.Counts = numberOf(value), Counts{int(runs), int(diverged), int(pruned)}
		if math.IsInf(config.Value, 0) {
			config.Value = math.NaN()
		}
		if len(g.Configs) == cap(g.Configs) { // append alone would copy a large group many times over
			g.Configs = slices.Grow(g.Configs, 3*len(g.Configs))
		}
		g.Configs, g.Total = append(g.Configs, config), g.Total+1
		g.Add(config.Counts)
	})
	return groups, err
}

// A Score is what one run adds to its config's value.
type Score struct {
	Run, Seed int64
	Value     float64
	Final     string // JSON: each metric's last value
}

// Scores returns the scores of a config's runs, by seed.
func (r *Reader) Scores(ctx context.Context, k Ranking, config int64) (scores []Score, err error) {
	selects, err := k.selects()
	if err != nil {
		return nil, err
	}
	var s Score
	var value, final any
	err = r.conn.each(ctx, `SELECT r.id, r.seed, `+k.value()+`, r.final FROM run r WHERE r.config_id = ?1 AND ?2 AND `+selects+` ORDER BY r.seed`,
		[]any{config, true, k.Metric}, []any{&s.Run, &s.Seed, &value, &final}, func() {
			text, _ := final.(string)
			s.Value, s.Final = numberOf(value), cmp.Or(text, "{}")
			scores = append(scores, s)
		})
	return scores, err
}

// TellingRuns gives one run of each config: the first that diverged, or else the first.
func (r *Reader) TellingRuns(ctx context.Context, configs []int64, visit func(config, run int64)) error {
	var config, run int64
	return r.conn.each(ctx, `SELECT config_id, coalesce(min(id) FILTER (WHERE status = 'diverged'), min(id)) FROM run WHERE config_id`+inList+` GROUP BY config_id`,
		[]any{jsonOf(configs)}, []any{&config, &run}, func() { visit(config, run) })
}

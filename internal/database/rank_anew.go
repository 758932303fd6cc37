package database

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/scalar"
)

// This file works out the scores that are not stored: those for another objective, or for some of the seeds.
// Its queries are not watched for cancellation, which costs time at each row. Only the user's SQL can run away.

// scoreAnew fills a part in the order of its IDs.
func (r *Reader) scoreAnew(ctx context.Context, k Ranking, p *part) error {
	if !k.mayBePlain() {
		return r.scoreByRuns(ctx, k, p, p.selection())
	}
	others, err := r.scorePlain(ctx, k, p)
	if err != nil || len(others) == 0 {
		return err
	}
	// The plus keeps SQLite from going through all the problem's configs.
	err = r.scoreByRuns(ctx, k, p, `+`+configsSelected+` AND c.id`+among(others))
	slices.SortFunc(p.configs, func(c, d Config) int { return cmp.Compare(c.ID, d.ID) })
	return err
}

// mayBePlain reports whether all runs count, and the metric is a series that no other can cast doubt on.
func (k Ranking) mayBePlain() bool {
	isAfterTraining := func(name string) bool { return strings.HasSuffix(name, objective.AfterTraining) }
	return strings.TrimSpace(k.Where) == "" &&
		slices.Contains(k.Problem.Reported, k.Objective.Metric) &&
		!slices.ContainsFunc(k.Problem.Reported, isAfterTraining)
}

// scorePlain adds the plain configs, and returns the IDs of the others. A config is plain if its runs all completed or
// were all pruned, and each has a finite last value of the metric that is beyond doubt. They then have the same status
// under any objective, so their rows need not be read.
func (r *Reader) scorePlain(ctx context.Context, k Ranking, p *part) (others []int64, err error) {
	best := "s.min"
	if k.Objective.Maximizes() {
		best = "s.max"
	}
	query := `SELECT c.id, c.params, c.seeds, c.runs, c.pruned,
			iif(s.doubt IS NULL AND (c.score IS NOT NULL OR c.pruned = c.runs), s.last, NULL), ` + best + `
		FROM config c CROSS JOIN run r INDEXED BY run_of_config ON r.config_id = c.id
		LEFT JOIN series s ON s.run_id = r.id AND s.name = ?3
		WHERE ` + p.selection() + ` ORDER BY c.id, r.seed`
	var sum plainSum
	finish := func() {
		switch {
		case sum.rows == 0:
		case sum.isPlain():
			p.add(sum.id, sum.params, sum.mean())
		default:
			others = append(others, sum.id)
		}
	}
	args := []any{k.Problem.ID, k.Optimizer, k.Objective.Metric}
	err = r.conn.each(context.WithoutCancel(ctx), query, args, func(run row) error {
		if run.int(0) != sum.id {
			finish()
			sum = plainSum{id: run.int(0), params: run.text(1)}
			sum.seeds = run.text(2)
			sum.Counts = Counts{Runs: int(run.int(3)), Pruned: int(run.int(4))}
		}
		sum.add(k.Objective, run.float(5), run.float(6))
		return nil
	})
	finish()
	return others, err
}

// A plainSum adds up the values of a config's runs.
type plainSum struct {
	id     int64
	params string
	configScore
	rows      int // more than its Runs if it has been in a race
	anyBroken bool
}

func (s *plainSum) add(o objective.Objective, last, best float64) {
	stats := record.Stats{Last: record.Point{Value: last}, Min: record.Point{Value: best}}
	stats.Max = stats.Min
	s.value += o.Score(stats)
	s.best += best
	s.rows++
	s.anyBroken = s.anyBroken || !scalar.Finite(last)
}

func (s *plainSum) isPlain() bool { return s.rows == s.Runs && !s.anyBroken }

func (s *plainSum) mean() configScore {
	mean := s.configScore
	mean.value /= float64(s.Runs)
	mean.best /= float64(s.Runs)
	if s.Pruned > 0 {
		mean.value = math.NaN()
		mean.best = math.NaN()
	}
	return mean
}

// scoreByRuns adds some configs c to a part, and judges each of their runs. The SQL is as that of configsSelected.
func (r *Reader) scoreByRuns(ctx context.Context, k Ranking, p *part, configs string) error {
	args := []any{k.Problem.ID, k.Optimizer}
	counts, configs, err := r.selectRuns(ctx, k.Where, configs, args)
	if err != nil {
		return err
	}
	s, runs, err := r.scoreRuns(ctx, k, counts, configs, args)
	if err != nil {
		return err
	}
	var scores []runScore
	query := `SELECT id, params FROM config c WHERE ` + configs + ` ORDER BY id`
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

// scoreRuns returns the runs of the search that count, in the order of their configs and seeds.
// configs is SQL with two arguments.
func (r *Reader) scoreRuns(
	ctx context.Context, k Ranking, counts func(run int64) bool, configs string, args []any,
) (*scorer, []scoredRun, error) {
	s, err := r.conn.scorerOf(k.Problem.ID)
	if err != nil {
		return nil, nil, err
	}
	// Only these series can change a run's status or score, unless it is open which of them is the metric.
	needed := `s.name = ?3 OR s.last IS NULL OR abs(s.last) = 9e999 OR s.name GLOB '*` + objective.AfterTraining + `'`
	if !slices.Contains(s.reported, k.Objective.Metric) {
		needed = `?3 IS NOT NULL`
	}
	if k.Objective.Metric != s.resolved[0].Metric || slices.Contains(s.reported, k.Objective.Metric) {
		s.asked = objective.List{k.Objective}
	}
	s.resolved = objective.List{k.Objective}
	var runs []scoredRun
	ofSearch := configs + ` AND r.purpose = 'search'`
	ctx = context.WithoutCancel(ctx)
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

// grown makes much room in a full list, since append alone would copy a large one many times over.
func grown[T any](list []T) []T {
	if len(list) < cap(list) {
		return list
	}
	return slices.Grow(list, 3*len(list))
}

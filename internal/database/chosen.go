package database

import (
	"context"
)

// This file answers questions about some chosen configs, beyond their stored scores.

// CountUnfinished counts the configs with a run that has not ended.
func (r *Reader) CountUnfinished(ctx context.Context, configs []int64) (int, error) {
	query := `SELECT count(DISTINCT config_id) FROM run
		WHERE config_id` + inList + ` AND purpose = 'search' AND outcome IS NULL`
	unfinished := 0
	err := r.conn.each(ctx, query, []any{jsonOf(configs)}, func(count row) error {
		unfinished = int(count.int(0))
		return nil
	})
	return unfinished, err
}

// HasRunsLeft reports whether one of the problems has planned runs that have not ended.
func (r *Reader) HasRunsLeft(problems []*Problem) (bool, error) {
	var ids []int64
	for _, problem := range problems {
		if problem.Method != TrackMethod {
			ids = append(ids, problem.ID)
		}
	}
	found, err := r.conn.first(`SELECT 1 FROM config c CROSS JOIN run r ON r.config_id = c.id
		WHERE c.problem_id`+inList+` AND r.outcome IS NULL LIMIT 1`, jsonOf(ids))
	return found != nil, err
}

// A Reach is how far the runs of a config got: the means of their last step, and of their score until then.
type Reach struct{ Step, Value float64 }

// Reaches returns the Reach of each of the configs that has the ranking's metric, by id.
func (r *Reader) Reaches(ctx context.Context, k Ranking, configs []int64) (map[int64]Reach, error) {
	score := "last"
	switch {
	case k.Objective.AtBest && k.Objective.Maximizes():
		score = "max"
	case k.Objective.AtBest:
		score = "min"
	}
	query := `SELECT r.config_id, avg(s.last_step), avg(s.` + score + `)
		FROM run r CROSS JOIN series s ON s.run_id = r.id AND s.name = ?2
		WHERE r.config_id` + inList + ` AND r.purpose = 'search' GROUP BY r.config_id`
	reaches := map[int64]Reach{}
	err := r.conn.each(ctx, query, []any{jsonOf(configs), k.Objective.Metric}, func(config row) error {
		reaches[config.int(0)] = Reach{Step: config.float(1), Value: config.float(2)}
		return nil
	})
	return reaches, err
}

package database

import (
	"context"
	"math"

	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
)

// Scores returns a problem's resolved objectives and limits, and a run's score in each. They are NaN if it has none.
func (c *Claim) Scores(problem int64, run *record.Run) (objective.List, []float64, error) {
	var resolved objective.List
	var scores []float64
	err := c.db.look(func() error {
		s, err := c.db.conn.scorerOf(problem)
		if err != nil {
			return err
		}
		scored, err := c.db.conn.first(`SELECT 1 FROM run WHERE id = ? AND score IS NOT NULL`, run.ID)
		if err != nil {
			return err
		}
		summary, err := c.db.conn.summary(context.Background(), run.ID)
		resolved = s.resolved
		for _, o := range resolved {
			score := math.NaN()
			if stats, found := summary.Find(o.Metric); found && scored != nil {
				score = o.Score(stats)
			}
			scores = append(scores, score)
		}
		return err
	})
	return resolved, scores, err
}

// A Cost is what the search spent on one config.
type Cost struct {
	Config  int64
	Steps   float64 // reports of the metric
	Seconds float64
}

// Costs returns what each config of the problems has cost, in the order in which they were proposed.
func (r *Reader) Costs(ctx context.Context, problems []int64, metric string) ([]Cost, error) {
	var costs []Cost
	query := `SELECT c.id, total(s.points), total(r.seconds)
		FROM config c CROSS JOIN run r ON r.config_id = c.id LEFT JOIN series s ON s.run_id = r.id AND s.name = ?2
		WHERE c.problem_id` + inList + ` AND r.purpose != 'confirm' AND r.outcome IS NOT NULL
		GROUP BY c.id ORDER BY c.id`
	err := r.conn.each(ctx, query, []any{jsonOf(problems), metric}, func(config row) error {
		costs = append(costs, Cost{Config: config.int(0), Steps: config.float(1), Seconds: config.float(2)})
		return nil
	})
	return costs, err
}

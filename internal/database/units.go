package database

import (
	"context"
	"errors"
	"fmt"

	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
)

// DoubtUnits returns a *Doubt if problems that are to be ranked together have a metric in different units.
func (r *Reader) DoubtUnits(problems []*Problem, objectives objective.List) error {
	if len(problems) < 2 { // Groups has compared the runs of each
		return nil
	}
	ids := make([]int64, len(problems))
	for i, problem := range problems {
		ids[i] = problem.ID
	}
	return r.conn.doubtUnitsAcross(ids, objectives)
}

// DoubtUnits returns a *Doubt if the sweep's runs, in all versions of its program, have a metric in different units.
func (c *Claim) DoubtUnits() error {
	return c.db.look(func() error {
		query := `SELECT json_group_array(id), objectives FROM problem
			WHERE sweep_id = ? AND command IS NOT NULL GROUP BY objectives`
		return c.db.conn.each(context.Background(), query, []any{c.sweep}, func(r row) error {
			var versions []int64
			var objectives objective.List
			if err := errors.Join(r.decode(0, &versions), r.decode(1, &objectives)); err != nil {
				return err
			}
			return c.db.conn.doubtUnitsAcross(versions, objectives)
		})
	})
}

func (c *conn) doubtUnitsAcross(problems []int64, objectives objective.List) error {
	for _, metric := range objectives.Metrics() {
		if err := c.compareUnits(problems, metric); err != nil {
			return err
		}
	}
	return nil
}

// compareUnits returns a *Doubt if the problems' completed runs printed a metric in different units.
func (c *conn) compareUnits(problems []int64, metric string) error {
	const ofMetric = `c.problem_id` + inList + ` AND s.name = ?2 AND r.status = 'completed'`
	one, err := c.first(`SELECT r.id, s.line, c.problem_id, s.unit FROM series s INDEXED BY series_with_unit
		CROSS JOIN run r ON r.id = s.run_id CROSS JOIN config c ON c.id = r.config_id
		WHERE s.unit IS NOT NULL AND `+ofMetric+` LIMIT 1`, jsonOf(problems), metric)
	if err != nil || one == nil {
		return err
	}
	other, err := c.first(`SELECT r.id, s.line, c.problem_id FROM config c
		CROSS JOIN run r ON r.config_id = c.id CROSS JOIN series s ON s.run_id = r.id
		WHERE s.source = ?3 AND s.unit IS NOT ?4 AND `+ofMetric+` LIMIT 1`,
		jsonOf(problems), metric, string(record.Output), one.text(3))
	if err != nil || other == nil {
		return err
	}
	reason := fmt.Sprintf("it printed %s in another unit than run %d did: %q and %q; print it in one unit. "+
		"A name that ends in a unit, such as latency_ms, has its values converted, and `pattern` can give that name",
		metric, one.int(0), other.text(1), one.text(1))
	if one.int(2) != other.int(2) {
		reason += ". The two are of different versions or sweeps: `sweep best --sweep NAME` ranks one sweep, " +
			"and `sweep rm --sweep NAME --where 'version = 1'` removes a version"
	}
	return &Doubt{Run: other.int(0), Reason: reason}
}

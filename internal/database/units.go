package database

import (
	"fmt"

	"github.com/sweep/sweep/internal/record"
)

// doubtUnits returns a *Doubt if a problem's completed runs printed a metric in different units.
func (c *conn) doubtUnits(problem int64, metric string) error {
	const ofMetric = `c.problem_id = ?1 AND s.name = ?2 AND r.status = 'completed'`
	one, err := c.first(`SELECT r.id, s.unit, s.line FROM series s INDEXED BY series_with_unit
		CROSS JOIN run r ON r.id = s.run_id CROSS JOIN config c ON c.id = r.config_id
		WHERE s.unit IS NOT NULL AND `+ofMetric+` LIMIT 1`, problem, metric)
	if err != nil || one == nil {
		return err
	}
	other, err := c.first(`SELECT r.id, s.line FROM config c
		CROSS JOIN run r ON r.config_id = c.id CROSS JOIN series s ON s.run_id = r.id
		WHERE s.source = ?3 AND s.unit IS NOT ?4 AND `+ofMetric+` LIMIT 1`,
		problem, metric, string(record.Output), one.text(1))
	if err != nil || other == nil {
		return err
	}
	reason := fmt.Sprintf("it printed %s in another unit than run %d did: %q and %q; print it in one unit. "+
		"A name that ends in a unit, such as latency_ms, has its values converted, and `pattern` can give that name",
		metric, one.int(0), other.text(1), one.text(2))
	return &Doubt{Run: other.int(0), Reason: reason}
}

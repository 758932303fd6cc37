package database

import "github.com/sweep/sweep/internal/record"

// SetBaseline stores what a guess scores on a problem's data. Seeds that it lacks keep their scores.
func (c *Claim) SetBaseline(problem int64, baseline *record.Baseline) error {
	return c.db.change(func() error {
		return c.db.conn.exec(`UPDATE problem SET baseline = json_patch(coalesce(baseline, '{}'), ?) WHERE id = ?`,
			jsonOf(baseline), problem)
	})
}

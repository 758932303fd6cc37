package database

import (
	"context"
	"time"

	"github.com/sweep/sweep/internal/objective"
)

// Objective returns a problem's first objective, resolved by what its runs have reported so far.
func (c *Claim) Objective(problem int64) (objective.Objective, error) {
	resolved := objective.Default()
	err := c.db.look(func() error {
		found, err := c.db.conn.first(`SELECT objectives FROM problem WHERE id = ?`, problem)
		if err != nil || found == nil {
			return err
		}
		return found.decode(0, &resolved)
	})
	return resolved[0], err
}

// TimeSpent returns for how long some run of a problem's search was under way, among those that have ended.
// A short gap between two runs counts too, since the search spent it on choosing the next.
func (c *Claim) TimeSpent(problem int64) (time.Duration, error) {
	const longestGap = 1 // in seconds
	const query = `SELECT unixepoch(r.started_at, 'subsec'), unixepoch(r.ended_at, 'subsec')
		FROM config c JOIN run r ON r.config_id = c.id
		WHERE c.problem_id = ? AND r.purpose != 'confirm' AND r.ended_at >= r.started_at ORDER BY r.started_at`
	var seconds float64
	err := c.db.look(func() error {
		seconds = 0
		countedUpTo := 0.0
		return c.db.conn.each(context.Background(), query, []any{problem}, func(found row) error {
			if started := found.float(0); started > countedUpTo+longestGap {
				countedUpTo = started
			}
			ended := max(found.float(1), countedUpTo)
			seconds += ended - countedUpTo
			countedUpTo = ended
			return nil
		})
	})
	return time.Duration(seconds * float64(time.Second)), err
}

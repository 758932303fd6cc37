package database

import (
	"maps"
	"slices"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/input"
)

// SetImprints stores the imprints of a problem's outside rules, by their names.
// It refuses one that has changed since runs of the problem used it.
func (c *Claim) SetImprints(problem int64, imprints map[string]record.Imprint) error {
	return c.db.change(func() error {
		found, err := c.db.conn.first(`SELECT imprints FROM problem WHERE id = ?`, problem)
		if err != nil {
			return err
		}
		stored := map[string]record.Imprint{}
		if err := found.decode(0, &stored); err != nil {
			return err
		}
		for _, rule := range slices.Sorted(maps.Keys(imprints)) {
			if stored[rule] != nil && !stored[rule].Matches(imprints[rule]) {
				if err := c.checkUnused(problem, rule); err != nil {
					return err
				}
			}
			stored[rule] = imprints[rule]
		}
		return c.db.conn.exec(`UPDATE problem SET imprints = ? WHERE id = ?`, jsonOf(stored), problem)
	})
}

func (c *Claim) checkUnused(problem int64, rule string) error {
	used, err := c.db.conn.first(`SELECT 1 FROM config c JOIN run r ON r.config_id = c.id
		WHERE c.problem_id = ? AND c.params ->> 'optimizer' = ? AND r.outcome IS NOT NULL LIMIT 1`, problem, rule)
	if err != nil || used == nil {
		return err
	}
	return input.Errorf("the rule %s has changed since the sweep %q ran it, so those runs are not its results; "+
		"give the rule or the sweep another name, or delete the runs with `sweep rm`", rule, c.spec.Name)
}

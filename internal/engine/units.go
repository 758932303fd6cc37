package engine

import "github.com/sweep/sweep/internal/record"

// A printedUnit is a series' name with the unit in which a run printed it.
type printedUnit struct{ name, unit string }

// doubtUnits returns a *database.Doubt if a run's metric is in another unit than that of earlier runs.
// It asks the database only when a run brings a unit that is new to this process.
func (p *pool) doubtUnits(ending Ending) error {
	if p.claim == nil || ending.Status != record.Completed {
		return nil
	}
	var isNew bool
	for _, stats := range ending.Summary {
		if stats.Source == record.Output {
			_, seen := p.units.LoadOrStore(printedUnit{name: stats.Name, unit: stats.Unit}, true)
			isNew = isNew || !seen
		}
	}
	if !isNew {
		return nil
	}
	return p.claim.DoubtUnits()
}

package store

import (
	"errors"
	"math"

	"github.com/sweep/sweep/sweep"
)

func (db *DB) writePoints(events []sweep.Event) error {
	points := db.bulk(`REPLACE INTO point VALUES ROWS`, 4)
	history := historyWriter{db: db, open: map[columnList]*bulk{}}
	for _, event := range events {
		run := any(event.Run)
		for rest := event.Series; len(rest) > 0; {
			shared, columns := sharingRows(rest)
			taken := max(len(shared), 1)
			for _, series := range rest[:taken] {
				name := any(series.Name)
				for i, value := range series.Values {
					if shared == nil || math.IsNaN(value) {
						points.add(run, name, series.Steps[i], value)
					}
				}
			}
			if rest = rest[taken:]; shared != nil {
				history.add(event.Run, shared, columns)
			}
		}
	}
	return errors.Join(points.finish(), history.finish())
}

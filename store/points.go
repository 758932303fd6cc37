package store

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sweep/sweep/sweep"
)

// historyColumns are the metrics that the table history holds.
var historyColumns = []string{"loss", "val_loss", "val_accuracy", "val_rmse", "x", "y"}

func (db *DB) writePoints(events []sweep.Event) error {
	points := db.bulk(`REPLACE INTO point VALUES ROWS`, 4)
	histories := map[string]*bulk{}
	for _, event := range events {
		run := any(event.Run)
		for rest := event.Series; len(rest) > 0; {
			n := sharingSteps(rest)
			for _, series := range rest[:max(n, 1)] {
				name := any(series.Name)
				for i, value := range series.Values {
					if n == 0 || math.IsNaN(value) {
						points.add(run, name, series.Steps[i], value)
					}
				}
			}
			if n > 0 {
				history := db.historyBulk(histories, rest[:n])
				var row [2 + 6]any
				for i, step := range rest[0].Steps {
					row[0], row[1] = run, step
					for j := range n {
						row[2+j] = rest[j].Values[i]
					}
					history.add(row[:2+n]...)
				}
			}
			rest = rest[max(n, 1):]
		}
	}
	err := points.finish()
	for _, history := range histories {
		err = errors.Join(err, history.finish())
	}
	return err
}

// sharingSteps counts the series at the start that belong in the same rows of history.
func sharingSteps(all []sweep.Series) (n int) {
	for n < len(all) && slices.Contains(historyColumns, all[n].Name) && slices.Equal(all[n].Steps, all[0].Steps) &&
		!slices.ContainsFunc(all[:n], func(s sweep.Series) bool { return s.Name == all[n].Name }) {
		n++
	}
	return n
}

// historyBulk returns the bulk for these columns. A later value must replace an earlier one, so only one
// bulk that has a column may hold rows at a time.
func (db *DB) historyBulk(open map[string]*bulk, series []sweep.Series) *bulk {
	key := ""
	for _, s := range series {
		key += " " + s.Name + ","
	}
	if open[key] != nil && open[key].used > 0 {
		return open[key]
	}
	var updates []string
	for _, s := range series {
		updates = append(updates, s.Name+" = excluded."+s.Name)
		for other, b := range open {
			if strings.Contains(other, " "+s.Name+",") {
				_ = b.finish() // the last call returns the error again
			}
		}
	}
	if open[key] == nil {
		open[key] = db.bulk(fmt.Sprintf(`INSERT OR FAIL INTO history (run_id, step,%s) VALUES ROWS ON CONFLICT DO UPDATE SET %s`,
			strings.TrimSuffix(key, ","), strings.Join(updates, ", ")), 2+len(series))
	}
	return open[key]
}

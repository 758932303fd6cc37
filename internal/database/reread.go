package database

import (
	"context"
	"strings"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/sweepfile"
)

// A ReadRun is a program's run whose output was read with another pattern or metric than the file has now.
type ReadRun struct {
	UID            string
	Series         []record.Series
	PatternChanged bool
}

// A Rereader returns the series that a run has now, and whether its output could be read.
type Rereader func(ReadRun) (series []record.Series, ok bool, err error)

// Reread gives each such run, in all versions of the program, the series that read returns. If that reports false, the
// run is pending again. So is a pruned one, since its output ends early.
func (c *Claim) Reread(read Rereader) error {
	readings, err := c.staleReadings()
	if err != nil {
		return err
	}
	pattern, _, _ := strings.Cut(c.spec.Reading(), sweepfile.ReadingSeparator)
	for problem, reading := range readings {
		// Until all runs are done they are in no one reading, so a start that is interrupted does them all again.
		if err := c.setReading(problem, ""); err != nil {
			return err
		}
		patternChanged := !strings.HasPrefix(reading, pattern+sweepfile.ReadingSeparator)
		if err := c.rereadProblem(problem, patternChanged, read); err != nil {
			return err
		}
		if err := c.db.change(func() error { return c.db.forgetUnreported(problem) }); err != nil {
			return err
		}
		if err := c.setReading(problem, c.spec.Reading()); err != nil {
			return err
		}
	}
	return nil
}

// staleReadings returns how the problems were read, where that is not as the file says.
func (c *Claim) staleReadings() (map[int64]string, error) {
	stale := map[int64]string{}
	err := c.db.look(func() error {
		query := `SELECT id, reading, spec FROM problem WHERE sweep_id = ? AND command IS NOT NULL`
		return c.db.conn.each(context.Background(), query, []any{c.sweep}, func(r row) error {
			reading := r.text(1)
			if r[1] == nil {
				if spec, err := sweepfile.Parse("", r.text(2)); err == nil {
					reading = spec.Reading()
				}
			}
			if reading != c.spec.Reading() {
				stale[r.int(0)] = reading
			}
			return nil
		})
	})
	return stale, err
}

func (c *Claim) setReading(problem int64, reading string) error {
	return c.db.change(func() error {
		return c.db.conn.exec(`UPDATE problem SET reading = ? WHERE id = ?`, reading, problem)
	})
}

func (c *Claim) rereadProblem(problem int64, patternChanged bool, read Rereader) error {
	configs, err := c.Configs(problem)
	if err != nil {
		return err
	}
	var again []*record.Run
	for _, config := range configs {
		for _, run := range config.Runs {
			if run.Status == record.Pending {
				continue
			}
			stored, err := c.AllSeries(run)
			if err != nil {
				return err
			}
			series, ok, err := read(ReadRun{UID: run.UID, Series: stored, PatternChanged: patternChanged})
			if err != nil {
				return err
			}
			if err := c.replaceSeries(run.ID, stored, series); err != nil {
				return err
			}
			if !ok || run.PrunedBy != "" && patternChanged {
				again = append(again, run)
			}
		}
	}
	return c.Reset(again)
}

// replaceSeries gives a run that has ended other series, and works out all that follows from them.
func (c *Claim) replaceSeries(run int64, stored, series []record.Series) error {
	var reports []record.Series
	for _, old := range stored {
		reports = append(reports, record.Series{Name: old.Name, Replaces: true})
	}
	reports = append(reports, series...)
	return c.db.change(func() error {
		events, err := c.db.endsAgain([]int64{run})
		if err != nil {
			return err
		}
		return c.db.write(append([]record.Event{{Run: run, Series: reports}}, events...))
	})
}

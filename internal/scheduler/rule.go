package scheduler

import (
	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
)

// A rule says when configs are judged, and how. A rung is a number of reports after which that happens.
type rule interface {
	// rung returns the n-th rung, from 0.
	rung(n int) int
	// describe is stored with each pruned run. If its wording changed, they would all run again.
	describe(o objective.Objective) string
	// fewestRivals is the size of the smallest cohort that can be judged.
	fewestRivals() int
	// divide judges the configs that have paused after a round. They come best first.
	divide(ranked []*record.Config, round int) (losers, survivors []*record.Config)
	// newJudge is for runs that cannot pause.
	newJudge() judge
}

// A judge gives its verdicts as reports come.
type judge interface {
	// enter adds a config's loss at a rung, unless another of its seeds got there first. It reports whether it goes on.
	enter(config *record.Config, rung int, loss float64) bool
	// end tells of one run's end, after its rungs have been entered.
	end(config *record.Config, status record.Status, length int)
}

// A curve follows one series of a run from rung to rung.
type curve struct {
	*record.Accumulator
	rule     rule
	atRungs  []record.Stats
	nextRung int
}

func newCurve(r rule, name string) *curve {
	return &curve{Accumulator: record.NewAccumulator(name), rule: r, nextRung: r.rung(0)}
}

// curveFrom follows a whole series.
func curveFrom(r rule, series record.Series) *curve {
	c := newCurve(r, series.Name)
	c.addAll(series)
	return c
}

// recallCurves passes on the curve of each run that has ended, unless its Rungs are known already.
func recallCurves(
	r rule, configs []*record.Config, history History, metric string, visit func(*record.Config, *record.Run, *curve),
) error {
	for _, config := range configs {
		for _, run := range config.Runs {
			if run.Status == record.Pending || run.Rungs != nil {
				continue
			}
			series, err := history(run, metric)
			if err != nil {
				return err
			}
			visit(config, run, curveFrom(r, series))
		}
	}
	return nil
}

// atRung reports whether the last point is at a rung that has not been noted yet.
func (c *curve) atRung() bool { return c.Points() == c.nextRung }

func (c *curve) noteRung() {
	c.atRungs = append(c.atRungs, c.Stats())
	c.nextRung = c.rule.rung(len(c.atRungs))
}

// addAll adds points that are known to be their steps' last.
func (c *curve) addAll(series record.Series) {
	c.Describe(series)
	for i, step := range series.Steps {
		c.AddPoint(record.Point{Step: step, Value: series.Values[i]})
		if c.atRung() {
			c.noteRung()
		}
	}
}

func (c *curve) losses(o objective.Objective) []float64 {
	losses := make([]float64, len(c.atRungs))
	for i, stats := range c.atRungs {
		losses[i] = o.Loss(o.Score(stats))
	}
	return losses
}

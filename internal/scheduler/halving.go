package scheduler

import (
	"fmt"
	"math"

	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/sweepfile"
)

// halving is the rule of successive halving. A rung is a number of reports after which configs are compared.
type halving sweepfile.Prune

// rung returns the n-th rung, from 0.
func (h halving) rung(n int) int {
	return int(min(float64(h.First)*math.Pow(float64(h.Eta), float64(n)), 1<<53))
}

// survivors returns how many of some configs go on from a rung.
func (h halving) survivors(configs int) int { return (configs + h.Eta - 1) / h.Eta }

// describe is stored with each pruned run. If its wording changed, they would all run again.
func (h halving) describe(o objective.Objective) string {
	return fmt.Sprintf("first = %d, eta = %d, by %s", h.First, h.Eta, o)
}

// A curve follows one series of a run from rung to rung.
type curve struct {
	*record.Accumulator
	rule     halving
	atRungs  []record.Stats
	nextRung int
}

func (h halving) newCurve(name string) *curve {
	return &curve{Accumulator: record.NewAccumulator(name), rule: h, nextRung: h.rung(0)}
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

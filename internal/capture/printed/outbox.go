package printed

import (
	"slices"

	"github.com/sweep/sweep/internal/record"
)

// An outbox holds what a curve has yet to report.
type outbox struct {
	points record.Series
	source string // the line behind the last point
	doubt  string
	unit   unit
	// queued is set while the reader knows that there is something to report, and sent once there has been.
	queued, sent bool
}

func (c *curve) emit(step int64, value float64, text string) {
	c.source = text
	c.queue()
	if n := len(c.points.Steps); n > 0 && c.points.Steps[n-1] == step {
		c.points.Values[n-1] = value
		return
	}
	c.points.Steps = append(c.points.Steps, step)
	c.points.Values = append(c.points.Values, value)
}

func (c *curve) setDoubt(doubt string) {
	if doubt != c.doubt {
		c.doubt = doubt
		c.queue()
	}
}

// withdraw makes all points so far void.
func (c *curve) withdraw() {
	c.points = record.Series{Replaces: c.sent}
	c.doubt = ""
	if c.sent {
		c.queue()
	}
}

func (c *curve) queue() {
	if !c.queued {
		c.queued = true
		c.reader.changed = append(c.reader.changed, c)
	}
}

// take empties the outbox. It leaves the line, which several series share, to its caller.
func (c *curve) take() record.Series {
	series := c.points
	series.Name = c.name
	series.Provenance = record.Provenance{Source: record.Output, Doubt: c.doubt, Unit: c.unit.name}
	if len(c.folds.firstSteps) > 1 {
		series.Folds = slices.Clone(c.folds.firstSteps)
	}
	c.points = record.Series{}
	c.queued = false
	c.sent = true
	return series
}

package printed

import (
	"fmt"
	"math"
	"strings"

	"github.com/sweep/sweep/internal/objective"
)

// A barState is what a curve remembers of the progress bar that shows it.
type barState struct {
	// redraws holds the states of the curve's first bar. They are its points if no other bar follows.
	redraws []float64
	// figures is a hash of all values of the last state, since a bar also draws itself when none has changed.
	figures uint64

	// idle is set while a held-out value has stood unchanged on a training bar since early in the step.
	idle bool
	// before is the value of the step before, and evaluations the run's count when this one began.
	before      float64
	evaluations int
}

func (b *barState) begin(c *curve, r *report, before float64) {
	l := r.line
	measuredLate := c.heldOut || strings.HasSuffix(c.name, "_epoch")
	early := l.progress.done <= 1 && l.progress.total > 1
	b.idle = l.redraw && r.at.clock != nil && measuredLate && early && !objective.HeldOut(l.split)
	b.before = before
	b.evaluations = c.reader.run.evaluations
}

func (b *barState) note(c *curve, r *report) {
	if c.reports > 1 && (r.value != c.last.value || !r.line.redraw) {
		b.idle = false
	}
	if c.steps > 1 || r.at.clock != nil || !r.partial() || objective.HeldOut(r.line.split) {
		b.redraws = nil
		return
	}
	figures := hashValues(r.line.pairs)
	if len(b.redraws) > 0 && figures == b.figures {
		return
	}
	b.figures = figures
	b.redraws = append(b.redraws[:min(len(b.redraws), maxRedraws-1)], r.value)
}

// isStale reports whether the bar has only carried the value over from the step before.
// Where it shows each value one step late, the last one is never printed, and the curve is put in doubt.
func (b *barState) isStale(c *curve) bool {
	if !b.idle {
		return false
	}
	if c.steps > 1 && c.last.value == b.before {
		return c.reader.run.evaluations == b.evaluations
	}
	if c.reports > 1 {
		const message = "the bar shows %s before it is measured, so it is that of the epoch before: %q; " +
			"print it after each epoch, or set `metric` to another series"
		c.setDoubt(fmt.Sprintf(message, c.name, tidy(c.last.text)))
	}
	return false
}

func hashValues(pairs []pair) uint64 {
	var hash uint64
	for _, p := range pairs[:min(len(pairs), maxBarValues)] {
		hash = mix(hash, math.Float64bits(p.value))
	}
	return hash
}

// maxBarValues is the number of a bar's values that are compared to tell a new state.
const maxBarValues = 32

func mix(hash, value uint64) uint64 {
	const prime = 1099511628211
	return (hash^value)*prime + hash>>32
}

package printed

import (
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/objective"
)

// renameRecalled keeps values that a line recalls of the best model apart from the curves that they were taken from.
// A line that reaches a new count is the loop's own report, whatever it says.
func (r *Reader) renameRecalled(l *line, clock *clock, count float64, wholeLine bool) {
	for i, p := range l.pairs {
		if !p.recalled && !wholeLine || strings.HasPrefix(p.name, "best") {
			continue
		}
		c := r.byKey[objective.Key(p.name)]
		isNew := clock != nil && (c == nil || c.at.clock == clock && count > c.at.count)
		if isNew {
			continue
		}
		l.pairs[i].name = "best_" + p.name
		// A best value that the curve has never had may be a report that the loop gives in no other way.
		if clock == nil && c != nil && c.started {
			c.addRival(&report{pair: p, line: l}, false)
		}
	}
}

// isOtherCopy reports whether a copy of the program with a lower rank reports the same series.
func (r *Reader) isOtherCopy(l *line, count float64) bool {
	if l.rank.value <= 0 {
		return false
	}
	l.pairs = slices.DeleteFunc(l.pairs, func(p pair) bool {
		c := r.curve(p.name)
		if c == nil || !c.started || c.rank.value >= l.rank.value {
			return false
		}
		c.otherCopy = otherCopy{count: count, text: l.text}
		return true
	})
	return len(l.pairs) == 0
}

// positionOf returns the position of a line with values. A count that goes back for one of them
// is a new phase, or else the line speaks of an earlier step and has no position of its own.
func (r *Reader) positionOf(l *line, clock *clock, count float64) position {
	if clock == nil {
		if r.run.headed {
			return r.run.epochs.at
		}
		return position{}
	}
	if clock.started && count < clock.at.count && !clock.restarts {
		var looksBack bool
		for _, p := range l.pairs {
			c := r.curve(p.name)
			goesBack := c != nil && c.goesBack(clock, count, l.rank)
			looksBack = looksBack || goesBack || strings.HasPrefix(p.name, "best")
			clock.restarts = clock.restarts || goesBack && c.beginsAgain(p, count)
		}
		if looksBack && !clock.restarts {
			return position{}
		}
	}
	at := clock.advance(count)
	r.moveTo(at)
	return at
}

// moveTo ends the steps that lie before a position.
func (r *Reader) moveTo(at position) {
	if at.sameCount(r.run.latest) {
		return
	}
	r.run.latest = at
	r.run.trained = false
	r.waiting = slices.DeleteFunc(r.waiting, func(c *curve) bool {
		if !c.isOverAt(at) {
			return false
		}
		c.release()
		c.listed = false
		return true
	})
}

// goesBack reports whether a count is lower than this curve's last, in the same phase.
func (c *curve) goesBack(clock *clock, value float64, rank count) bool {
	return rank.value >= c.rank.value && slices.ContainsFunc(c.counted, func(at position) bool {
		return at.clock == clock && at.phase == clock.at.phase && value < at.count
	})
}

// beginsAgain tells the first report of a new phase from a remark about an earlier step.
func (c *curve) beginsAgain(p pair, count float64) bool {
	return p.shape == c.last.shape || count <= max(c.firstCount, 1) && !c.repeatsEarlier(p.value)
}

// isOverAt reports whether the curve's step is over once the run has come to a position.
func (c *curve) isOverAt(at position) bool {
	if c.at.clock == nil {
		return c.bar.redraws == nil && (!c.last.redraw || c.last.progress.finished())
	}
	return c.at.clock == at.clock && c.at.step < at.step && c.rank.value == 0
}

func (c *curve) isSameStep(r *report) bool {
	if r.at.clock != nil {
		return r.at.sameCount(c.at)
	}
	if c.at.clock != nil { // a line without a count speaks of the last step, unless the run has moved on
		return c.reader.run.latest.step <= c.step || c.reader.run.latest.clock != c.at.clock
	}
	return c.last.partial && (!r.partial() || c.continuesPass(r))
}

// continuesPass reports whether a partial value is from the same pass over the data as the last.
func (c *curve) continuesPass(r *report) bool {
	before := c.last.progress
	now := r.line.progress
	barEnded := c.reader.endedBars != c.last.endedBars
	if !before.has || !now.has {
		return !barEnded || r.line.numbered()
	}
	if now.total != before.total || now.done < before.done {
		return false
	}
	ended := before.finished() && (barEnded || !c.last.redraw)
	return !ended || r.line.numbered() || c.reader.run.copies || r.line.redraw && sameFigure(r.value, c.last.value)
}

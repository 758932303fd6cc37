package printed

import (
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/objective"
)

// A run holds what earlier lines have said about where the program is.
type run struct {
	epochs, steps clock
	// latest is the position of the last line that had a count.
	latest position
	// headed is set once a heading such as "Epoch 3/10" numbers the lines below it.
	headed bool
	// lines counts the lines with values, and linesAtHeading is what it was at the last heading.
	lines, linesAtHeading int
	// counting is the last "[3/10]" that was taken for a step.
	counting progress

	fold count
	// copies is set once the output has shown that several copies of the program run at once.
	copies bool
	// evaluations counts the passes over held-out data that were seen to finish.
	evaluations int
	// trained is set from the end of training until a count moves on.
	trained bool
	// announcesBest is set if the last line was one such as "best iteration is:".
	announcesBest bool
}

// place finds a line's position in the run, and hands each of its values to its curve.
func (r *Reader) place(l *line) {
	recalled := r.run.announcesBest
	r.run.note(l)
	if !l.numbered() {
		r.dropSettings(l)
	}
	// A bar that has not begun still shows the figures of the one before.
	if l.drawn && l.progress.has && l.progress.done == 0 {
		l.pairs = l.pairs[:0]
	}
	if len(l.pairs) == 0 {
		r.placeHeading(l)
		return
	}
	r.run.lines++
	r.run.countByProgress(l)
	clock, count := r.run.clockOf(l)
	r.renameRecalled(l, clock, count, recalled)
	if r.isOtherCopy(l) {
		return
	}
	at := r.positionOf(l, clock, count)
	for _, p := range l.pairs {
		if c := r.curve(p.name); c != nil {
			c.add(&report{pair: p, at: at, line: l})
		}
	}
	r.run.trained = r.run.trained || l.endsTraining && !l.progress.has && (!l.epoch.has || len(l.pairs) > 1 && l.prose == 0)
}

// note keeps what a line says about the run as a whole.
func (r *run) note(l *line) {
	remark := len(l.pairs) == 0
	r.announcesBest = remark && l.mentionsBest && strings.HasSuffix(l.text, ":")
	r.trained = r.trained || remark && l.endsTraining && !l.numbered()
	// The second is what torchrun says when it starts several processes.
	r.copies = r.copies || remark && (l.rank.value > 0 && l.prose > 0 || strings.Contains(l.text, "for each process to be"))
	if objective.HeldOut(l.split) && l.progress.finished() {
		r.evaluations++
	}
	if l.fold.has && l.fold != r.fold && !l.mentionsBest {
		r.epochs.restarts = r.fold.has
		r.steps.restarts = r.fold.has
		r.fold = l.fold
		r.trained = false
	}
}

// dropSettings removes settings from a line that is no report of the training loop.
func (r *Reader) dropSettings(l *line) {
	isSetting := func(p pair) bool { return p.setting }
	if l.progress.has || !slices.ContainsFunc(l.pairs, isSetting) {
		return
	}
	if !slices.ContainsFunc(l.pairs, func(p pair) bool { return r.scanner.vocabulary.lookUp(p.name).measure }) {
		l.pairs = slices.DeleteFunc(l.pairs, isSetting)
	}
}

// placeHeading takes a line without values. If it holds little but an epoch, it numbers the lines below it.
func (r *Reader) placeHeading(l *line) {
	if !l.epoch.has || l.prose > 0 && !l.drawn || l.rank.value > 0 {
		return
	}
	epochs := &r.run.epochs
	repeated := l.epoch.value == epochs.at.count && r.run.headed && r.run.lines > r.run.linesAtHeading
	again := repeated && !l.drawn && !l.progress.has && l.split == "" && !r.run.copies
	epochs.restarts = epochs.restarts || l.epoch.value < epochs.at.count || again
	r.run.headed = r.run.headed || !l.drawn
	r.run.linesAtHeading = r.run.lines
	r.moveTo(epochs.advance(l.epoch.value))
}

// countByProgress takes a "[3/10]" for the step, where nothing else numbers the line.
func (r *run) countByProgress(l *line) {
	if !l.progress.has || l.numbered() || l.redraw || l.drawn || r.headed || objective.HeldOut(l.split) {
		return
	}
	continues := r.counting.total == l.progress.total && r.counting.done < l.progress.done
	if l.progress.finished() && !continues {
		return
	}
	r.counting = l.progress
	l.step.keep(l.progress.done)
	l.progress = progress{}
}

// clockOf returns the clock that a line counts by, or nil, and its count.
func (r *run) clockOf(l *line) (*clock, float64) {
	fractional := r.epochs.fractional || l.epoch.value != float64(int64(l.epoch.value))
	switch {
	case l.epoch.has && !(fractional && l.step.has):
		if l.step.has && !l.progress.has {
			l.progress = progress{done: l.step.value, has: true}
		}
		return &r.epochs, l.epoch.value
	case l.step.has:
		r.epochs.fractional = fractional
		return &r.steps, l.step.value
	}
	return nil, 0
}

// renameRecalled keeps values that a line recalls of the best model apart from the curves that they were taken from.
// A line that reaches a new count is the loop's own report, whatever it says.
func (r *Reader) renameRecalled(l *line, clock *clock, count float64, wholeLine bool) {
	for i, p := range l.pairs {
		if !p.recalled && !wholeLine || strings.HasPrefix(p.name, "best") {
			continue
		}
		c := r.byKey[objective.Key(p.name)]
		isNew := clock != nil && (c == nil || c.at.clock == clock && count > c.at.count)
		if !isNew {
			l.pairs[i].name = "best_" + p.name
		}
	}
}

// isOtherCopy reports whether a copy of the program with a lower rank reports the same series.
func (r *Reader) isOtherCopy(l *line) bool {
	if l.rank.value <= 0 {
		return false
	}
	l.pairs = slices.DeleteFunc(l.pairs, func(p pair) bool {
		c := r.curve(p.name)
		return c == nil || c.started && c.rank.value < l.rank.value
	})
	return len(l.pairs) == 0
}

// positionOf returns the position of a line with values. A count that goes back for one of them is a new phase.
func (r *Reader) positionOf(l *line, clock *clock, count float64) position {
	if clock == nil {
		if r.run.headed {
			return r.run.epochs.at
		}
		return position{}
	}
	if clock.started && count < clock.at.count {
		if !slices.ContainsFunc(l.pairs, func(p pair) bool { return !strings.HasPrefix(p.name, "best") }) {
			return position{}
		}
		clock.restarts = clock.restarts || slices.ContainsFunc(l.pairs, func(p pair) bool {
			c := r.curve(p.name)
			return c != nil && c.goesBack(clock, count, l.rank)
		})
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
		if c.at.clock != at.clock || c.step >= at.step || c.rank.value > 0 {
			return false
		}
		c.release()
		c.listed = false
		return true
	})
}

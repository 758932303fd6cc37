package printed

import (
	"math"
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
	// remarks counts the lines without values, other than bars.
	remarks int
	// breaks counts those of them that part one epoch from the next without numbering the lines below.
	breaks int
	// counting is the last "[3/10]" that was taken for a step.
	counting progress

	// fold is the current one, and folds the number so far.
	fold  count
	folds int
	// repeat is the seed, run or trial that was named last.
	repeat count
	title  title
	// variant is the last that a line without measures gave.
	variant variant
	// copies is set once the output has shown that several copies of the program run at once.
	copies bool
	// evaluations counts the passes over held-out data that were seen to finish.
	evaluations int
	// evaluating is the split of the last line with values, if that was part of such a pass.
	evaluating string
	// trained is set from the end of training until a count moves on.
	trained bool
	// trainings counts the lines that show training, and trainingFigures is as in the last of them.
	trainings       int
	trainingFigures uint64
	// announcesBest is set if the last line was one such as "best iteration is:".
	announcesBest bool
}

// place finds a line's position in the run, and hands each of its values to its curve.
func (r *Reader) place(l *line) {
	recalled := r.run.announcesBest
	r.run.note(l)
	if !l.numbered() && r.run.latest.clock == nil {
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
	r.sumUpEvaluation(l)
	clock, count := r.run.clockOf(l)
	r.renameRecalled(l, clock, count, recalled)
	if r.isOtherCopy(l, count) {
		return
	}
	at := r.positionOf(l, clock, count)
	if at.clock != nil {
		at.clock.used = true
	}
	r.handOut(l, at)
	r.run.trained = r.run.trained || l.endsTraining
}

// handOut gives each value of a line to its curve.
func (r *Reader) handOut(l *line, at position) {
	r.ofLine = r.ofLine[:0]
	for _, p := range l.pairs {
		r.ofLine = append(r.ofLine, r.curve(p.name))
	}
	r.run.noteTraining(l, r.ofLine)
	r.run.inheritVariant(l, r.ofLine)
	for i, c := range r.ofLine {
		if c == nil {
			continue
		}
		p := l.pairs[i]
		if at.clock == nil && l.redraw { // bars of different lengths pass over different data
			p.shape = mix(p.shape, math.Float64bits(l.progress.total))
		}
		c.add(&report{pair: p, at: at, line: l})
		if c.measure {
			r.current.outlive(c.ordinal)
		}
	}
}

// note keeps what a line says about the run as a whole.
func (r *run) note(l *line) {
	remark := len(l.pairs) == 0
	if remark && !l.redraw {
		r.remarks++
	}
	if remark && r.latest.clock == nil && l.isBreak() {
		r.breaks++
	}
	r.announcesBest = remark && l.mentionsBest && strings.HasSuffix(l.text, ":")
	r.trained = r.trained || remark && l.endsTraining && !l.numbered()
	// The second is what torchrun says when it starts several processes.
	if remark && (l.rank.value > 0 || strings.Contains(l.text, "variable for each process")) {
		r.copies = true
	}
	if objective.HeldOut(l.split) && l.progress.finished() {
		r.evaluations++
	}
	if remark && !l.redraw && l.prose > 0 {
		r.title = l.title
	}
	if remark && l.variant.name != "" {
		r.variant = l.variant
	}
	if l.repeat.has && !l.mentionsBest {
		r.repeat = l.repeat
	}
	if l.fold.has && l.fold != r.fold && !l.mentionsBest {
		r.epochs.restarts = r.fold.has
		r.steps.restarts = r.fold.has
		r.fold = l.fold
		r.folds++
		r.trained = false
	}
}

// placeHeading takes a line without values. If it holds little but an epoch, it numbers the lines below it.
func (r *Reader) placeHeading(l *line) {
	if !l.epoch.has || l.prose > 0 && !l.drawn || l.rank.value > 0 {
		return
	}
	epochs := &r.run.epochs
	if !epochs.used { // an earlier "epoch: 100" was a setting
		*epochs = clock{}
	}
	// A second "Epoch 1/1" starts another fit, but a second "epoch = 1.0" is part of a summary.
	repeated := l.epoch.value == epochs.at.count && r.run.headed && r.run.lines > r.run.linesAtHeading
	bare := !l.drawn && !l.progress.has && l.split == "" && !strings.Contains(l.text, "=")
	if l.epoch.value < epochs.at.count || repeated && bare && !r.run.copies {
		epochs.restarts = true
	}
	r.run.headed = r.run.headed || !l.drawn
	r.run.linesAtHeading = r.run.lines
	r.moveTo(epochs.advance(l.epoch.value))
}

// countByProgress takes a "[3/10]" for the step, where nothing else numbers the line.
func (r *run) countByProgress(l *line) {
	if !l.progress.has || l.numbered() || l.redraw || l.drawn || r.headed || objective.HeldOut(l.split) {
		return
	}
	continues := r.counting.total == l.progress.total && r.counting.done <= l.progress.done
	if l.progress.finished() && !continues {
		return
	}
	r.counting = l.progress
	l.step.keep(l.progress.done)
	l.stepIsProgress = true
	l.progress = progress{}
}

// sumUpEvaluation takes a line such as "* Acc@1 76.1", directly after "Test: [190/196] ... Acc@1 ...", for the
// result of that pass too.
func (r *Reader) sumUpEvaluation(l *line) {
	split := r.run.evaluating
	r.run.evaluating = ""
	if objective.HeldOut(l.passSplit) && !l.redraw {
		r.run.evaluating = l.passSplit
	}
	if split == "" || l.split != "" || l.numbered() || l.progress.has {
		return
	}
	for _, p := range l.pairs {
		c := r.byKey[objective.Key(split+"_"+p.name)]
		if c != nil && c.last.partial && !p.ambiguous { // "1.9 (0.6)" only repeats the last batch's line
			p.name = c.name
			l.pairs = append(l.pairs, p)
		}
	}
}

// clockOf returns the clock that a line counts by, or nil, and its count.
func (r *run) clockOf(l *line) (*clock, float64) {
	fractional := r.epochs.fractional || l.epoch.value != math.Trunc(l.epoch.value)
	stepIsBetter := fractional && l.step.has
	switch {
	case l.epoch.has && !stepIsBetter:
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

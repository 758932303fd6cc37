package printed

import (
	"math"
)

// A report is one value for a curve, with where it stood.
type report struct {
	pair
	at   position
	line *line
}

// partial reports whether more values for the same step are to be expected.
func (r *report) partial() bool {
	return r.line.redraw || r.line.progress.has
}

// A curve gathers the reports of one name, and decides the step of each and whether it counts.
type curve struct {
	outbox
	identity
	reader *Reader

	started   bool
	rank      count
	otherCopy otherCopy
	// at is the position of the last report, and step its step in the series.
	at   position
	step int64
	// counted holds the last position on each clock.
	counted    []position
	firstCount float64
	// numberedOnly is set if the lines without a count are running figures between those with one.
	numberedOnly bool
	// steps counts the steps so far, and lowest and highest are taken over those that are over.
	steps           int
	lowest, highest float64
	last            lastReport

	// reports counts those for this step. several is set once a step has had more than one.
	reports int
	several bool
	// summarized is set once a line has summed up a step's partial values.
	summarized bool
	// held is set while the step's value is not reported, and listed while the reader knows of that.
	held, listed bool

	bar     barState
	rivals  rivals
	folds   folds
	repeats repeats
	gaps    gaps
	pass    pass
	twins   twins
	scale   scale
}

// An otherCopy is the last report that was left out because a copy of the program with a lower rank reports too.
type otherCopy struct {
	count float64
	text  string
}

// A lastReport is what a curve remembers of the last report that counted.
type lastReport struct {
	value    float64
	text     string
	shape    uint64
	progress progress
	partial  bool
	redraw   bool
	numbered bool
	trains   bool
	// ambiguous is as in a pair. unfinished is set for a line from early in a pass over held-out data.
	ambiguous, unfinished bool
	// These are the run's counts at that time.
	lines, remarks, endedBars, trainings int
}

func (c *curve) add(r *report) {
	c.convert(r)
	if c.started && c.yieldsTo(r) {
		running := r.line.rank == c.rank && (c.steps > 1 || c.last.partial)
		c.restart()
		c.numberedOnly = running
	}
	run := &c.reader.run
	switch {
	case !c.started:
		c.rank = r.line.rank
		c.begin(r)
	case r.at.clock == nil && (c.numberedOnly || r.line.redraw && c.last.numbered && !c.last.redraw):
		// Running figures give way to the lines that the program numbers itself.
	case c.last.lines == run.lines && c.reader.options.Pattern == nil:
		if !sameFigure(r.value, c.last.value) {
			c.setDoubt(rivalry("one line gives "+c.name+" twice", r.line.text))
		}
	case c.folds.current != run.fold && c.folds.current.has:
		c.begin(r)
	case c.isSameStep(r):
		c.revise(r)
	case r.at.clock == nil && r.shape != c.last.shape:
		c.addOfOtherShape(r)
	default:
		c.begin(r)
	}
}

// yieldsTo reports whether the points so far are void: they are of a higher rank, or they had no count, and have
// taken the step that the program now gives.
func (c *curve) yieldsTo(r *report) bool {
	uncounted := len(c.counted) == 0 && len(c.folds.firstSteps) < 2
	taken := r.at.clock != nil && (r.at.step <= c.step || c.last.redraw)
	return r.line.rank.value < c.rank.value || uncounted && taken
}

func (c *curve) restart() {
	c.withdraw()
	*c = curve{outbox: c.outbox, identity: c.identity, reader: c.reader, listed: c.listed}
}

// begin starts a new step.
func (c *curve) begin(r *report) {
	before := c.last
	c.endStep(r)
	step := r.at.step
	if r.at.clock == nil {
		step = 1
		if latest := c.reader.run.latest; latest.clock != nil {
			step = latest.step
		}
	}
	if c.started {
		step = max(step, c.step+1)
	}
	c.step = step
	c.at = r.at
	c.noteCount(r.at)
	c.noteFold(r.at)
	c.started = true
	c.steps++
	c.reports = 0
	c.bar.begin(c, r, before.value)
	c.accept(r, r.value)
}

func (c *curve) noteCount(at position) {
	if at.clock == nil {
		return
	}
	if len(c.counted) == 0 {
		c.firstCount = at.count
	}
	for i := range c.counted {
		if c.counted[i].clock == at.clock {
			c.counted[i] = at
			return
		}
	}
	c.counted = append(c.counted, at)
}

func (c *curve) endStep(next *report) {
	if !c.started {
		c.lowest = math.Inf(1)
		c.highest = math.Inf(-1)
		return
	}
	c.bar.redraws = nil
	c.release()
	c.lowest = min(c.lowest, c.last.value)
	c.highest = max(c.highest, c.last.value)
	c.settleRivals(next)
}

// accept makes a value the step's. It is reported at once, unless more are to be expected.
func (c *curve) accept(r *report, value float64) {
	l := r.line
	c.reports++
	c.gaps.close()
	c.noteRepeat()
	c.notePass(r)
	c.noteTwin(r)
	c.scale.note(r)
	c.several = c.several || c.reports > 1 && (r.partial() || !c.last.partial)
	c.bar.note(c, r)
	summary := c.reports > 1 && c.last.partial && !r.partial()
	c.summarized = c.summarized || summary
	c.last = lastReport{
		value: value, text: l.text, shape: r.shape, progress: l.progress, partial: r.partial(), redraw: l.redraw,
		numbered: l.numbered(), lines: c.reader.run.lines, endedBars: c.reader.endedBars,
		ambiguous: r.ambiguous, unfinished: l.isEarlyInEvaluation(), remarks: c.reader.run.remarks,
		trains: l.trains, trainings: c.reader.run.trainings,
	}
	c.held = true
	if summary || !c.expectsMore(r) {
		c.release()
	} else if !c.listed {
		c.listed = true
		c.reader.waiting = append(c.reader.waiting, c)
	}
}

func (c *curve) expectsMore(r *report) bool {
	progress := r.line.progress
	switch {
	case r.line.redraw || c.rank.value > 0:
		return true
	case r.at.clock == nil && !progress.has:
		return false
	case c.several || c.summarized:
		return true
	case progress.total > 0:
		return !progress.finished()
	}
	// Only the first step can show whether a second count, or another copy of the program, brings more reports.
	return c.steps == 1 && (progress.has || c.reader.run.copies && !c.rank.has)
}

// release reports the step's value, if it was held back.
func (c *curve) release() {
	if c.held && !c.bar.isStale(c) {
		c.emit(c.step, c.last.value, c.last.text)
	}
	c.held = false
}

// finish is called at the end of the output.
func (c *curve) finish() {
	if len(c.bar.redraws) > 1 && c.held {
		for i, value := range c.bar.redraws {
			c.emit(int64(i+1), value, c.last.text)
		}
		c.held = false
	}
	c.release()
	c.checkScale()
	c.checkPass()
	c.checkFolds()
	c.checkRepeats()
	c.checkGaps()
	c.checkLastReport()
	c.settleLastRival()
	c.checkTwins()
	c.checkEarly()
}

package printed

import (
	"strconv"
	"strings"

	"github.com/sweep/sweep/internal/objective"
)

// establishedSteps is the number of steps after which a curve's way of reporting is taken to be the loop's.
const establishedSteps = 3

// A rival is a second value for a step that does not come from where the first did.
type rival struct {
	value float64
	text  string
	// evaluation is set if the value comes from a pass of its own over some data, or after the end of training.
	evaluation bool
}

// rivals is what a curve knows of values that compete with its own.
type rivals struct {
	// open is the rival for the current step.
	open *rival
	// steps counts the earlier steps that had a rival.
	steps int
	// shapeChanges counts how often the lines of a curve without counts have changed their shape.
	shapeChanges int
	// passing is set if the curve's doubt ends with the next step.
	passing bool
}

// revise takes another report for the current step.
func (c *curve) revise(r *report) {
	run := &c.reader.run
	sameShape := r.shape == c.last.shape
	switch {
	case c.reader.options.Pattern != nil:
		c.accept(r, r.value)
	case run.trained && !sameFigure(r.value, c.last.value):
		c.addRival(r, true)
	case r.partial() && c.last.partial && (c.rivals.open != nil || !c.continuesPass(r)):
		c.addRival(r, !r.line.numbered())
	case sameShape && c.isFromCopy(r):
		c.accept(r, c.last.value+(r.value-c.last.value)/float64(c.reports+1))
	case r.partial() && c.last.partial:
		c.accept(r, r.value)
	case c.last.partial && c.takesSummary(r):
		c.accept(r, r.value)
	case sameFigure(r.value, c.last.value):
		// The line only repeats the value.
	case sameShape && !c.last.partial && r.line.numbered() == c.last.numbered && !r.partial():
		c.replace(r)
	default:
		c.addRival(r, r.partial())
	}
}

// isFromCopy reports whether a report is that of another copy of the program, which does not say its rank.
func (c *curve) isFromCopy(r *report) bool {
	// Copies keep pace with each other, so few other lines come in between.
	const mostLinesApart = 8
	run := &c.reader.run
	together := r.line.progress == c.last.progress && run.lines-c.last.lines <= mostLinesApart
	return run.copies && together && !c.rank.has && !r.line.redraw && (c.reports == 1 || !r.partial())
}

// takesSummary reports whether a line may sum up the step's partial values. It is a remark if earlier steps had none,
// or if the last line was itself the only report of a whole pass.
func (c *curve) takesSummary(r *report) bool {
	if c.reports == 1 && c.last.progress.finished() && !c.last.redraw && !c.several && c.at.clock != nil {
		return false
	}
	return c.summarized || c.steps < establishedSteps || r.line.numbered()
}

// replace takes a later value of the same shape. Where the loop has reported once a step, and other lines have come
// in between, it may as well be an evaluation on other data.
func (c *curve) replace(r *report) {
	interrupted := c.reader.run.lines > c.last.lines+1 || c.reader.run.remarks > c.last.remarks
	if !c.several && c.steps >= establishedSteps && (interrupted || !r.line.numbered()) {
		c.doubtUntilNextStep(r)
	}
	c.accept(r, r.value)
}

func (c *curve) addRival(r *report, evaluation bool) {
	if !evaluation && c.repeatsEarlier(r.value) {
		return
	}
	c.rivals.open = &rival{value: r.value, text: r.line.text, evaluation: evaluation}
}

// repeatsEarlier reports whether a value is the last or the best so far, which remarks tend to quote.
func (c *curve) repeatsEarlier(value float64) bool {
	return sameFigure(value, c.last.value) || sameFigure(value, c.lowest) || sameFigure(value, c.highest)
}

// settleRivals is called when a step is over. One rival was a remark, but rivals that recur are a second series.
func (c *curve) settleRivals(next *report) {
	if c.rivals.passing && next.shape == c.last.shape {
		c.rivals.passing = false
		c.setDoubt("")
	}
	rival := c.rivals.open
	c.rivals.open = nil
	if rival == nil || sameFigure(rival.value, next.value) {
		return
	}
	// An evaluation between two phases is no part of either.
	if rival.evaluation && (next.at.phase != c.at.phase || c.folds.current != c.reader.run.fold) {
		return
	}
	c.rivals.steps++
	if c.rivals.steps > 1 || c.steps == 1 && rival.evaluation {
		c.rivals.passing = false
		c.setDoubt(c.rivalry(rival.text))
	}
}

// settleLastRival is called at the end. An evaluation after training becomes a series of its own.
func (c *curve) settleLastRival() {
	rival := c.rivals.open
	switch {
	case rival == nil:
	case !rival.evaluation:
		c.setDoubt(c.rivalry(rival.text))
	default:
		if after := c.reader.curve(c.name + objective.AfterTraining); after != nil {
			after.emit(c.step, rival.value, rival.text)
		}
	}
}

// checkLastReport doubts a final value that may not be the program's result.
func (c *curve) checkLastReport() {
	switch {
	case c.last.ambiguous:
		c.setDoubt(rivalry("the line gives two figures for "+c.name, c.last.text))
	case c.last.unfinished:
		c.setDoubt(rivalry(c.name+" is last printed early in a pass over the data", c.last.text))
	case c.otherCopy.text != "" && c.otherCopy.count > c.at.count:
		c.setDoubt(rivalry("the lowest rank stops reporting "+c.name+" before another", c.last.text, c.otherCopy.text))
	}
}

// addOfOtherShape takes a report without a count whose line differs from the last.
func (c *curve) addOfOtherShape(r *report) {
	if c.repeatsEarlier(r.value) && !r.partial() {
		return
	}
	c.rivals.shapeChanges++
	doubt := c.rivalry(r.line.text)
	c.begin(r)
	if c.doubt == "" || c.rivals.passing {
		c.setDoubt(doubt)
		c.rivals.passing = c.rivals.shapeChanges < establishedSteps
	}
}

func (c *curve) doubtUntilNextStep(r *report) {
	if c.doubt == "" {
		c.setDoubt(c.rivalry(r.line.text))
		c.rivals.passing = true
	}
}

func (c *curve) rivalry(other string) string {
	return rivalry("different lines give different values of "+c.name, c.last.text, other)
}

// rivalry words a doubt that a pattern would settle.
func rivalry(problem string, lines ...string) string {
	quoted := make([]string, len(lines))
	for i, text := range lines {
		quoted[i] = quote(text)
	}
	return problem + ": " + strings.Join(quoted, " and ") + "; set `pattern` to match the value that counts"
}

func quote(line string) string {
	return strconv.Quote(tidy(line))
}

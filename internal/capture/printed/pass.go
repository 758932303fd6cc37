package printed

import (
	"math"
	"slices"

	"github.com/sweep/sweep/internal/objective"
)

// This file keeps the value of an evaluation's last batch from passing for the result of the whole.

// A pass is what a curve knows of the lines that an evaluation prints for its batches.
type pass struct {
	// first and done are the counts of the first batch and the last. reports is 0 outside a pass.
	first, done float64
	reports     int
	before      string // the line before the last
	// averaged is set if the last line says that it gives the mean so far.
	averaged bool

	// These sum up the changes from one report to the next, over all passes: their number, their sizes,
	// their sizes times their places in the pass, and the logarithms of those places.
	changes, sizes, weightedSizes, logPlaces float64
}

// batchOf returns the count of a line within an evaluation, if it has one.
func (c *curve) batchOf(r *report) (float64, bool) {
	l := r.line
	switch {
	case !c.heldOut || !c.measure || l.trains:
		return 0, false
	case l.progress.has:
		return l.progress.done, true
	case l.stepIsProgress:
		return l.step.value, c.reader.run.epochs.used
	default: // a count such as "val step 2", which begins again in each epoch
		return l.step.value, objective.HeldOut(l.stepSplit) && r.at.phase > 0
	}
}

// notePass is called for each report that counts, before it becomes the last.
func (c *curve) notePass(r *report) {
	p := &c.pass
	done, isBatch := c.batchOf(r)
	if !isBatch {
		p.reports = 0
		return
	}
	if p.reports > 0 && done == p.done && r.value == c.last.value { // a bar is drawn again
		return
	}
	adjacent := c.reader.run.trainings == c.last.trainings
	sameStep := c.reports > 1 || !r.line.progress.has
	if p.reports == 0 || done < p.done || !c.isOfEvaluation(r.line, done) || !adjacent || !sameStep {
		p.first = done
		p.reports = 0
	}
	p.done = done
	p.reports++
	p.before = c.last.text
	p.averaged = r.averaged
	if change := math.Abs(r.value - c.last.value); p.reports > 1 && change < math.Inf(1) {
		place := float64(p.reports)
		p.changes++
		p.sizes += change
		p.weightedSizes += place * change
		p.logPlaces += math.Log(place)
	}
}

// isOfEvaluation tells an evaluation's own count from that of a training which evaluates now and then.
func (c *curve) isOfEvaluation(l *line, done float64) bool {
	if l.redraw {
		return objective.HeldOut(l.split)
	}
	// A program that prints its training would have done so in between.
	fromStart := c.pass.first <= 1 && (done == c.pass.done+1 || c.reader.run.trainings > 0)
	return objective.HeldOut(l.passSplit) || fromStart || !l.progress.has
}

// evidenceOfMean is positive if the values behave as a running mean, whose k-th change is about 1/k of a batch's.
// It is the log-likelihood ratio of that against changes of one size, both with Laplace's distribution.
func (p *pass) evidenceOfMean() float64 {
	return p.logPlaces - p.changes*math.Log(p.weightedSizes/p.sizes)
}

// checkPass doubts a series that ends within an evaluation, unless its lines give the mean so far.
// A bar usually does, so there the evidence must be against it.
func (c *curve) checkPass() {
	const strongEvidence = 3
	p := &c.pass
	if p.reports < 2 || p.sizes == 0 || p.averaged || c.reader.options.Pattern != nil {
		return
	}
	needed := float64(strongEvidence)
	if c.last.redraw || c.namesMean() {
		needed = -strongEvidence
	}
	if p.evidenceOfMean() < needed {
		c.setDoubt(c.name + " is printed for each batch of an evaluation, and not for the whole: " + quote(p.before) +
			" and " + quote(c.last.text) + "; print their mean and set `metric` to it, " +
			"or set `pattern` if the last one counts")
	}
}

func (c *curve) namesMean() bool {
	return slices.ContainsFunc(objective.Words(c.name), func(word string) bool {
		return slices.Contains(meanWords, word) || word == "running"
	})
}

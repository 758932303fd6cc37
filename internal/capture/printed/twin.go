package printed

import (
	"math"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/objective"
)

// This file finds lines of one form that are about different things, such as a model and its moving average,
// or several thresholds. With no training between them, the later one is no newer than the earlier.

// twins is what a curve knows of its groups of reports that no count and no training lies between.
type twins struct {
	// These place the current group.
	at        position
	fold      count
	trainings int
	breaks    int
	size      int
	before    string // the line before the last
	// headed is set if a new title stands between those two.
	headed bool
	title  title

	// groups counts those that are over, and twinned those of them with several reports. largest is the most in one.
	groups, twinned, largest int

	// variant is that of the last report, and varied counts the group's reports whose variant was new.
	variant variant
	varied  int
}

// countWords name a count of the training done, other than its epochs and steps.
var countWords = strings.Fields("samples examples tokens frames seen steps batches updates iters timesteps")

// showsTraining reports whether a new value of a name means that the model has been trained further.
func showsTraining(w *word) bool {
	isLoss := strings.Contains(w.lower, "loss") && w.split == ""
	return isLoss || w.split == "train" && w.measure || slices.Contains(countWords, w.lower)
}

// noteTraining counts a line that shows training. One with held-out values may only repeat the epoch's figures.
func (r *run) noteTraining(l *line, curves []*curve) {
	var figures uint64
	var evaluates bool
	for i, c := range curves {
		if c != nil && c.trains {
			l.trains = true
			figures = mix(figures, math.Float64bits(l.pairs[i].value))
		}
		evaluates = evaluates || c != nil && c.heldOut
	}
	if l.trains && (!evaluates || figures != r.trainingFigures) {
		r.trainings++
		r.trainingFigures = figures
	}
}

// noteTwin is called for each report that counts, before it becomes the last.
func (c *curve) noteTwin(r *report) {
	t := &c.twins
	run := &c.reader.run
	// The lines of an unnamed split may be the training's and the validation's, with a loss on each.
	trained := run.trainings != t.trainings
	if r.line.trains && !c.heldOut {
		trained = run.breaks != t.breaks
	}
	samePlace := run.latest == t.at && run.fold == t.fold && r.line.progress == c.last.progress
	joins := t.size > 0 && samePlace && !trained && !r.line.redraw && !c.last.redraw
	if joins && r.partial() && sameFigure(r.value, c.last.value) {
		return
	}
	if !joins {
		t.endGroup()
	}
	if v := r.line.variant; joins && v.name == t.variant.name && v.value != t.variant.value {
		t.varied++
	}
	t.at = run.latest
	t.fold = run.fold
	t.trainings = run.trainings
	t.breaks = run.breaks
	t.variant = r.line.variant
	t.before = c.last.text
	t.headed = run.remarks > c.last.remarks && run.title != t.title
	t.title = run.title
	t.size++
}

func (t *twins) endGroup() {
	if t.size == 0 {
		return
	}
	t.groups++
	if t.size > 1 {
		t.twinned++
	}
	t.largest = max(t.largest, t.size)
	t.size = 0
	t.varied = 0
}

// checkTwins doubts a series whose last value has twins.
func (c *curve) checkTwins() {
	t := c.twins
	run := &c.reader.run
	if t.size < 2 || c.doubt != "" || c.reader.options.Pattern != nil || run.copies {
		return
	}
	// A long row of values is more likely a count such as k, or a setting that is annealed.
	const longestScan = 20
	if t.varied == t.size-1 && (t.size <= longestScan || strings.HasPrefix(t.variant.name, "th")) {
		c.setDoubt(rivalry(c.name+" is printed for several values of "+t.variant.name, t.before, c.last.text))
		return
	}
	t.endGroup()
	sameCount := c.heldOut && c.last.numbered && (t.groups > 1 || run.trainings > 0)
	if sameCount || t.twinned > 1 && t.largest <= c.mostTwins() {
		c.setDoubt(rivalry(c.name+" is printed more than once for a step", t.before, c.last.text) +
			", or print each under a name of its own")
	}
}

// mostTwins is the size above which a group is more likely the batches of an epoch, of which the last counts.
func (c *curve) mostTwins() int {
	const (
		fewDataSets = 4
		usualSplits = 3 // training, validation and test
	)
	switch {
	case c.heldOut:
		return math.MaxInt
	case objective.SplitOf(c.name) == "train":
		return 0
	case !c.last.trains || c.twins.headed:
		return fewDataSets
	}
	return usualSplits
}

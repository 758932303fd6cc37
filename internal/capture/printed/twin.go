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
	size      int
	before    string // the line before the last

	// groups counts those that are over, and streak the last of them that had one size, lastSize.
	groups, streak, lastSize int

	// variant is that of the last report, and varied counts the group's reports whose variant was new.
	variant variant
	varied  int
}

// A variant is a number by which a line says what its values are for, as in "threshold=0.5".
type variant struct {
	name  string
	value float64
}

// variantWords name what a program tries in turn on one model or one set of data.
var variantWords = strings.Fields("threshold thresh thres thr th cutoff conf k c alpha gamma lambda depth degree " +
	"neighbors clusters components temperature beam beams snr severity")

// changingWords name what changes by itself while a program trains.
var changingWords = strings.Fields("t time elapsed sec secs seconds s min eta progress norm")

// noteVariant looks at the number behind a word such as "threshold", and leaves it to be read like any other.
func (s *scanner) noteVariant(w *word) {
	if !w.variant || s.line.variant.name != "" {
		return
	}
	if value, length := numberAt(strings.TrimLeft(s.rest, " \t:=")); length > 0 {
		s.line.variant = variant{name: w.lower, value: value}
	}
}

// noteLeadingVariant takes a round fraction ahead of a line's measures for a variant, whatever its name.
func (s *scanner) noteLeadingVariant(name *word, value float64) {
	const steps = 1000
	if s.line.variant.name != "" || name.measure {
		return
	}
	isRound := value*steps/5 == math.Round(value*steps/5) || value < 0.01 && isPowerOfTen(value)
	leads := len(s.line.pairs) == 0 && !s.line.numbered() && !name.changing
	if name.variant || leads && isRound && value != math.Trunc(value) {
		s.line.variant = variant{name: name.lower, value: value}
	}
}

func isPowerOfTen(value float64) bool {
	return value > 0 && value == math.Pow10(int(math.Round(math.Log10(value))))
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
	trained := run.trainings != t.trainings && (c.heldOut || !r.line.trains)
	joins := t.size > 0 && run.latest == t.at && run.fold == t.fold && !trained && !r.partial() && !c.last.partial
	if !joins {
		t.endGroup()
	}
	if v := r.line.variant; joins && v.name == t.variant.name && v.value != t.variant.value {
		t.varied++
	}
	t.at = run.latest
	t.fold = run.fold
	t.trainings = run.trainings
	t.variant = r.line.variant
	t.before = c.last.text
	t.size++
}

func (t *twins) endGroup() {
	if t.size == 0 {
		return
	}
	if t.size != t.lastSize {
		t.streak = 0
	}
	t.groups++
	t.streak++
	t.lastSize = t.size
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
	if t.varied == t.size-1 {
		c.setDoubt(rivalry(c.name+" is printed for several values of "+t.variant.name, t.before, c.last.text))
		return
	}
	t.endGroup()
	steady := t.streak >= 2 && 2*t.streak >= t.groups
	sameCount := c.heldOut && c.last.numbered && (t.groups > 1 || run.trainings > 0)
	if sameCount || steady && t.lastSize <= c.mostTwins() {
		c.setDoubt(rivalry(c.name+" is printed more than once for a step", t.before, c.last.text))
	}
}

// mostTwins is the size above which a group is more likely the batches of an epoch, of which the last counts.
func (c *curve) mostTwins() int {
	const fewDataSets = 4
	switch {
	case c.heldOut:
		return math.MaxInt
	case objective.SplitOf(c.name) == "train":
		return 0
	case c.last.trains:
		return 2
	}
	return fewDataSets
}

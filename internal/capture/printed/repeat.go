package printed

import (
	"math"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

// This file finds where a program trains several times over, so that the last time does not pass for all.

// countsFolds reports whether a word stands for "fold", as in "[CV 2/5]" and "Split 2".
func (s *scanner) countsFolds(w *word) bool {
	if w.lower != "cv" && w.lower != "split" {
		return false
	}
	rest := skipSpaces(s.rest)
	counted, length := progressAt(rest)
	isHeading := w.lower == "split" && s.opening && length > 0 && digitsAt(rest) == length
	return counted.total > 0 || isHeading
}

var ordinalFold = words.Pattern(`^\d+-?(?:st|nd|rd|th) (?i:fold)\b`)

// scanOrdinalFold reads "2nd fold", and reports whether that was there.
func (s *scanner) scanOrdinalFold() bool {
	digits := digitsAt(s.rest)
	if next := byteAt(s.rest, digits); next != '-' && !isLetter(next) {
		return false
	}
	match := ordinalFold().FindString(s.rest)
	if match == "" {
		return false
	}
	counted, _ := progressAt(s.rest[:digits])
	s.endPhrase()
	s.count(s.vocabulary.lookUp("fold"), counted)
	s.rest = s.rest[len(match):]
	return true
}

func (w *word) namesRepeat() bool {
	switch w.lower {
	case "seed", "run", "trial", "repeat", "repetition", "replicate", "task", "class", "client":
		return true
	}
	return false
}

// noteRepeat looks at the number behind a word such as "seed", and leaves it to be read like any other.
func (s *scanner) noteRepeat(w *word) {
	if !w.namesRepeat() {
		return
	}
	rest := strings.TrimLeft(s.rest, " \t:=[#")
	if counted, length := progressAt(rest); length > 0 && counted.done == math.Trunc(counted.done) {
		s.line.repeat.keep(counted.done)
	}
}

// repeats is what a curve knows of the seeds, runs or trials that it has values of. Their mean would not do for a
// score, as that of folds does, since a program may as well be looking for the best of them.
type repeats struct {
	current count
	at      position
	several bool
	// title is the one above the last value. titles counts the values while each has a title of its own, of one kind.
	title  title
	titles int
	mixed  bool
	// distinct holds the titles while each value has had a new one, and recurs is set once that has ended.
	distinct []title
	recurs   bool
}

// A title is the last line of prose, as a hash of its first word and one of all its words.
type title struct {
	opening, whole uint64
}

func (t *title) add(w *word) {
	if t.opening == 0 {
		t.opening = w.hash
	}
	t.whole = mix(t.whole, w.hash)
}

// noteTitle finds results that are listed under "Model: svm" and "Model: knn", and that no count makes a curve of.
func (p *repeats) noteTitle(t title, at position) {
	isNext := p.titles == 0 || t.opening == p.title.opening && t.whole != p.title.whole
	p.mixed = p.mixed || !isNext || at.clock != nil || t.opening == 0
	p.recurs = p.recurs || at.clock != nil || t.opening == 0 || slices.Contains(p.distinct, t)
	if !p.recurs && len(p.distinct) < maxMetrics {
		p.distinct = append(p.distinct, t)
	}
	p.title = t
	p.titles++
}

func (c *curve) noteRepeat() {
	p := &c.repeats
	repeat := c.reader.run.repeat
	// While the count goes on, it is one training, as where each episode has a seed of its own.
	at := c.reader.run.latest
	goesOn := at.clock != nil && (at.clock != p.at.clock || at.phase == p.at.phase && at.count > p.at.count)
	inFolds := c.folds.current.has && len(c.folds.firstSteps) > 1
	if p.current.has && repeat != p.current && !goesOn && !inFolds && !c.reader.run.copies {
		p.several = true
	}
	p.current = repeat
	p.at = at
	p.noteTitle(c.reader.run.title, at)
}

func (c *curve) checkRepeats() {
	p := &c.repeats
	if p.several || p.titles > 1 && !p.mixed || p.titles >= establishedSteps && !p.recurs {
		c.setDoubt(c.name + " is reported for several seeds, models or data sets in turn, last in " +
			quote(c.last.text) + "; print the value that counts under another name, and set `metric` to that")
	}
}

package printed

import (
	"math"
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
	case "seed", "run", "trial", "repeat", "repetition", "replicate":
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
}

func (c *curve) noteRepeat(r *report) {
	p := &c.repeats
	repeat := c.reader.run.repeat
	// While the count goes on, it is one training, as where each episode has a seed of its own.
	goesOn := r.at.clock != nil && r.at.phase == p.at.phase && r.at.count > p.at.count
	inFolds := c.folds.current.has && len(c.folds.firstSteps) > 1
	if p.current.has && repeat != p.current && !goesOn && !inFolds && !c.reader.run.copies {
		p.several = true
	}
	p.current = repeat
	p.at = r.at
}

func (c *curve) checkRepeats() {
	if c.repeats.several {
		c.setDoubt(rivalry(c.name+" is reported for several seeds, runs or trials in turn", c.last.text))
	}
}

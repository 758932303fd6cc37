package printed

import (
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/objective"
)

// This file keeps an earlier value from passing for the final one, where the later reports hold no number.
// JavaScript and Go write a NaN as null, and R as NA.

var missingWords = []string{"null", "None", "NA", "N/A", "nil", "undefined"}

// gaps is what a curve knows of reports that name it without a number.
type gaps struct {
	// line is the last such report, if no number has come since.
	line string
	// usual is set once a number has followed one, as where a program evaluates only now and then.
	usual bool
}

// noteGap is called where a text that is no number follows a word.
func (s *scanner) noteGap(last *word, text string, separator byte) {
	if !last.measure || !s.line.numbered() {
		return
	}
	if isMissing(text) || separator != 0 && digitsAt(text) > 0 { // such as 1.2x
		if name := s.nameOf(last); name != nil {
			s.line.gaps = append(s.line.gaps, name.text)
		}
	}
}

func isMissing(text string) bool {
	return slices.ContainsFunc(missingWords, func(word string) bool {
		return strings.HasPrefix(text, word) && !isLetter(byteAt(text, len(word)))
	})
}

func (r *Reader) placeGaps(l *line) {
	if len(l.gaps) == 0 || l.mentionsBest {
		return
	}
	clock, count := r.run.clockOf(l)
	for _, name := range l.gaps {
		c := r.byKey[objective.Key(name)]
		if c == nil && len(r.earlyGaps) < maxMetrics {
			r.earlyGaps[objective.Key(name)] = true
		}
		if c != nil && clock != nil && c.at.clock == clock && count > c.at.count {
			c.gaps.line = l.text
		}
	}
}

// close is called when a number arrives.
func (g *gaps) close() {
	g.usual = g.usual || g.line != ""
	g.line = ""
}

func (c *curve) checkGaps() {
	if c.gaps.line != "" && !c.gaps.usual {
		c.setDoubt("the last report of " + c.name + " holds no number: " + quote(c.gaps.line) +
			"; print a plain number, or nan if training diverged")
	}
}

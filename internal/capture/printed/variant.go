package printed

import (
	"math"
	"slices"
	"strings"
)

// A variant is a number by which a line says what its values are for, as in "threshold=0.5".
type variant struct {
	name  string
	value float64
}

// variantWords name what a program tries in turn on one model or one set of data.
var variantWords = strings.Fields("threshold thresh thres thr th cutoff conf k c alpha gamma lambda depth degree " +
	"neighbors clusters components temperature beam beams snr severity")

var variantPrepositions = []string{"for", "with", "using"}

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
	const gridSteps = 200
	if s.line.variant.name != "" || name.measure {
		return
	}
	isRound := value == math.Round(value*gridSteps)/gridSteps || isPowerOfTen(value)
	leads := len(s.line.pairs) == 0 && !s.line.numbered() && !name.changing
	if name.variant || leads && isRound && value != math.Trunc(value) {
		s.line.variant = variant{name: name.lower, value: value}
	}
}

// noteNumberInName takes the 50 of "accuracy with 50 labels: 0.7" for a variant, unless it counts the training done.
func (s *scanner) noteNumberInName(value float64, after string) {
	preposition := s.phrase[len(s.phrase)-1].lower
	if s.line.variant.name != "" || !s.phraseHasMeasure() || !slices.Contains(variantPrepositions, preposition) {
		return
	}
	counted := strings.ToLower(wordAt(skipSpaces(after)))
	if counted != "" && !slices.Contains(countWords, counted) && counted != "epochs" && counted != "iterations" {
		s.line.variant = variant{name: counted, value: value}
	}
}

// inheritVariant lets a line such as "Threshold: 0.5" stand for the lines below it.
func (r *run) inheritVariant(l *line, curves []*curve) {
	switch {
	case l.variant.name == "":
		l.variant = r.variant
	case !slices.ContainsFunc(curves, func(c *curve) bool { return c != nil && c.measure }):
		r.variant = l.variant
	}
}

func isPowerOfTen(value float64) bool {
	return value > 0 && value == math.Pow10(int(math.Round(math.Log10(value))))
}

package printed

import (
	"math"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

// scanValue reads the number behind a word, and reports whether there was one.
func (s *scanner) scanValue(w *word) bool {
	rest, separator := cutSeparator(s.rest)
	if target, found := cutArrow(s.rest); found && w.measure { // "acc -> 0.9"
		rest = target
		separator = '='
	}
	tight := separator == ':' && !strings.HasPrefix(rest, " ")
	rest = skipSpaces(rest)
	value, length := wrappedNumberAt(rest)
	measure := w.measure || s.phraseHasMeasure()
	if s.scanAmount(w, rest, separator, length) {
		return true
	}
	if length == 0 {
		s.noteGap(w, rest, separator)
		return false
	}
	if decimal, decimalLength := decimalCommaAt(rest); measure && decimalLength > 0 {
		value = decimal
		length = decimalLength
	}
	after := rest[length:]
	whole := digitsAt(rest) == length
	mayBeShare := measure && whole
	switch {
	case strings.HasPrefix(after, "%|"): // a progress bar
		return false
	case separator != 0 && !whole && s.scanTwoValues(w, value, after):
		return true
	case strings.HasPrefix(skipSpaces(after), "/") && !mayBeShare:
		return false
	case tight && whole && !measure: // cuda:0, train.py:12
		return false
	case separator == 0 && !s.standsForValue(w, value, whole, after):
		return false
	}
	s.figure.percent = strings.HasPrefix(skipSpaces(after), "%")
	value, s.rest = s.refine(value, after, measure)
	isListed := s.awaiting && w.measure && startsWithDecimal(strings.TrimLeft(after, "%, "))
	s.figure.ambiguous = s.figure.ambiguous || isListed || startsWithOperation(after)
	s.awaiting = false
	// Such as "Total params: 161", "using: 0" and "Test: 10000".
	inProse := len(s.phrase) > 0 || w.role == fillerWord || w.role == splitWord
	isBanner := whole && separator == ':' && inProse && !s.line.numbered()
	if !measure && (s.calls > 0 || isBanner) && !s.isMetricPhrase(w) {
		s.addToPhrase(w)
		s.endPhrase()
	} else {
		s.addPair(w, value)
	}
	s.figure = figure{}
	return true
}

// startsWithDecimal finds the second value of "loss, acc: 0.4, 0.8".
func startsWithDecimal(text string) bool {
	_, length := numberAt(text)
	return length > digitsAt(text) && isDigit(text[0])
}

// startsWithOperation finds a value that is only the first term of "1.0 + 0.5 = 1.5" or "4.0 x 10^-3".
// A sum without a result is how LightGBM prints a spread.
func startsWithOperation(text string) bool {
	const longest = 100
	text = skipSpaces(text[:min(len(text), longest)])
	mayBeOne := strings.IndexByte("+*x", byteAt(text, 0)) >= 0 || strings.HasPrefix(text, "×")
	return mayBeOne && operation().MatchString(text)
}

var operation = words.Pattern(`^(?:[+*][ \d.+*e-]+= *-?\d|[x×*] ?10(?:\^|\*\*|⁻))`)

// scanTwoValues reads "train/val loss: 0.4/0.5", where the slash of one word says what the two values are.
func (s *scanner) scanTwoValues(last *word, first float64, after string) bool {
	rest, found := strings.CutPrefix(skipSpaces(strings.TrimPrefix(after, "%")), "/")
	if !found {
		return false
	}
	rest = skipSpaces(rest)
	second, length := numberAt(rest)
	phrase := append(slices.Clone(s.phrase), last)
	double := slices.IndexFunc(phrase, func(w *word) bool { return strings.Count(w.text, "/") == 1 })
	if length == 0 || double < 0 {
		return false
	}
	left, right, _ := strings.Cut(phrase[double].text, "/")
	if open := strings.IndexByte(left, '('); open >= 0 { // "loss (train/val)"
		right = left[:open+1] + right
		left += ")"
	}
	for i, value := range []float64{first, second} {
		phrase[double] = s.vocabulary.lookUp([]string{left, right}[i])
		s.phrase = append(s.phrase[:0], phrase[:len(phrase)-1]...)
		s.addPair(phrase[len(phrase)-1], value)
	}
	s.rest = rest[length:]
	return true
}

func (s *scanner) phraseHasMeasure() bool {
	return slices.ContainsFunc(s.phrase, func(w *word) bool { return w.measure })
}

func (s *scanner) isMetricPhrase(last *word) bool {
	name := s.nameOf(last)
	return name != nil && name.measure
}

// cutSeparator removes the "=" or ":" that a text starts with, and returns which it was, or 0.
func cutSeparator(text string) (rest string, separator byte) {
	rest = text
	if c := byteAt(rest, 0); c == '\'' || c == '"' {
		rest = rest[1:]
	}
	rest = skipSpaces(rest)
	if c := byteAt(rest, 0); c == '=' || c == ':' {
		return rest[1:], c
	}
	return text, 0
}

// standsForValue decides whether a number that follows a word after nothing but space is its value.
func (s *scanner) standsForValue(w *word, value float64, whole bool, after string) bool {
	if c := byteAt(s.rest, 0); c != ' ' && c != '\t' {
		return false
	}
	next := byteAt(skipSpaces(after), 0)
	_, isShare := cutTotal(after)
	if whole && !isShare && next != 0 && next != '|' && next != ',' && next != '%' { // "the loss 3 times"
		return false
	}
	if w.lower == "is" || w.lower == "was" || w.lower == "of" {
		// "loss is nan" is a warning about one batch.
		return !math.IsNaN(value) && !math.IsInf(value, 0) && s.phraseHasMeasure()
	}
	if w.role != plainWord && w.role != splitWord {
		return false
	}
	if w.role == splitWord && !whole && (s.subject != nil || s.phraseHasMeasure()) { // "loss train 0.8 valid 0.6"
		return true
	}
	return w.measure || s.line.numbered() && !whole
}

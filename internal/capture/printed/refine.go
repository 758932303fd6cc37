package printed

import (
	"math"
	"strings"
)

// This file reads a value that is printed as two numbers.

// refine returns the figure that counts where a value goes on: the share in "493/1000", the new value in
// "0.9 -> 0.2", and the running mean in a batch's "1.90 (0.60)".
func (s *scanner) refine(value float64, after string, measure bool) (float64, string) {
	if total, isShare := cutTotal(after); isShare && measure {
		return s.share(value, total)
	}
	rest := skipSpaces(strings.TrimPrefix(after, "%"))
	switch byteAt(rest, 0) {
	case '(':
		return s.runningMean(value, after)
	case '-', '=', "→"[0]:
		target, found := cutArrow(rest)
		if latest, length := numberAt(target); found && length > 0 {
			return latest, target[length:]
		}
	}
	return value, after
}

func cutArrow(text string) (target string, found bool) {
	text = skipSpaces(text)
	if c := byteAt(text, 0); c != '-' && c != '=' && c != "→"[0] {
		return "", false
	}
	for _, arrow := range []string{"->", "-->", "=>", "→"} {
		if target, found := strings.CutPrefix(text, arrow); found {
			return skipSpaces(target), true
		}
	}
	return "", false
}

// runningMean returns the figure in parentheses behind a batch's value. Elsewhere that may as well be a spread,
// a percentage or the best so far, and one that could be the mean makes the value ambiguous.
func (s *scanner) runningMean(value float64, after string) (float64, string) {
	_, inside, _ := strings.Cut(after, "(")
	inside = skipSpaces(inside)
	labelled := false
	for _, label := range meanWords {
		if rest, found := strings.CutPrefix(inside, label); found {
			inside = strings.TrimLeft(rest, " :=")
			labelled = true
		}
	}
	mean, length := numberAt(inside)
	rest := inside[length:]
	isPercentage := strings.HasPrefix(rest, "%") && !strings.HasPrefix(after, "%")
	if length == 0 || isPercentage || !strings.HasPrefix(strings.TrimPrefix(rest, "%"), ")") {
		return value, after
	}
	if s.line.progress.has || s.line.step.has {
		s.figure.averaged = true
		return mean, rest
	}
	const largestSpread = 0.25
	isCount := digitsAt(inside) == length
	s.figure.ambiguous = !labelled && !isCount && mean != value && math.Abs(mean) > largestSpread*math.Abs(value)
	return value, after
}

// cutTotal returns the text from the total on, behind the first number of "95/100" or "95 out of 100".
func cutTotal(after string) (total string, found bool) {
	after = skipSpaces(after)
	if c := byteAt(after, 0); c != '/' && c != 'o' {
		return "", false
	}
	for _, sign := range []string{"/", "out of ", "of "} {
		if total, found := strings.CutPrefix(after, sign); found {
			return total, isDigit(byteAt(skipSpaces(total), 0))
		}
	}
	return "", false
}

// share divides a count by the total that a text starts with. It is in percent if a percentage follows.
func (s *scanner) share(part float64, text string) (float64, string) {
	text = skipSpaces(text)
	total, length := numberAt(text)
	if length == 0 || total < part {
		return part, text
	}
	s.figure.averaged = true
	after := text[length:]
	inside := strings.TrimLeft(after, " (=")
	_, length = numberAt(inside)
	if length > 0 && byteAt(inside, length) == '%' {
		s.figure.percent = true
		return 100 * part / total, inside[length:]
	}
	return part / total, after
}

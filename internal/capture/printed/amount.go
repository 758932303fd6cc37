package printed

import (
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/objective"
)

// This file reads a number together with its unit.

// wordAt returns the letters that a text starts with.
func wordAt(text string) string {
	length := 0
	for length < min(len(text), maxName) {
		letter := letterLength(text[length:])
		if letter == 0 {
			break
		}
		length += letter
	}
	return text[:length]
}

// An amount is a number and its unit.
type amount struct {
	value float64
	unit  unit
	// rest is the text behind it.
	rest string
}

// amountAt reads a number with a unit, such as "900 us", "1.2GB" or "1m 30s", in the light of the value's name.
func amountAt(text string, name *word) (amount, bool) {
	total, found := termAt(text, name)
	for last := total; found && last.unit.dimension == duration; {
		next, goesOn := termAt(strings.TrimPrefix(last.rest, " "), name)
		if !goesOn || next.unit.dimension != duration || next.unit.factor >= last.unit.factor {
			break
		}
		total.value = total.unit.in(next.unit, total.value) + next.value
		total.unit = next.unit
		total.rest = next.rest
		last = next
	}
	return total, found
}

func termAt(text string, name *word) (amount, bool) {
	length := 0
	for isDigit(byteAt(text, length)) || byteAt(text, length) == '.' {
		length++
	}
	value, whole := numberAt(text)
	if whole == 0 {
		value, whole = numberAt(text[:length])
	}
	if speed, found := rateBehind(value, text[whole:]); found && whole > 0 {
		return speed, true
	}
	after, spaced := strings.CutPrefix(text[whole:], " ")
	spelling := wordAt(after)
	rest := after[len(spelling):]
	u := unitOf(spelling, name, digitsAt(text) == whole)
	if spelling == "m" && (name.timed || startsWithSeconds(rest)) {
		u = units["min"]
	}
	divisor, rest := cutDivisor(rest)
	if divisor != "" && u.dimension == duration { // as in "9 ms/step"
		u = u.per(itemOf(divisor))
	}
	if whole == 0 || u.dimension == plainNumber || spaced && namesNextValue(rest) {
		return amount{}, false
	}
	if spaced && len(spelling) == 1 && u.dimension != duration && !isMultiplied(name, rest) {
		return amount{}, false
	}
	return amount{value: value, unit: u, rest: rest}, true
}

func unitOf(spelling string, name *word, whole bool) unit {
	if spelling != "B" {
		return units[spelling]
	}
	if whole && !countsThings(name) {
		return units["bytes"]
	}
	return units["billion"]
}

func countsThings(name *word) bool {
	return slices.ContainsFunc([]string{"param", "token", "flop", "macs"}, func(thing string) bool {
		return strings.Contains(name.lower, thing)
	})
}

// isMultiplied decides on a lone letter behind a value and ahead of a text. It is no multiple in "rmse: 1.2 K",
// which is in kelvins, or in "real: 0.5 G loss: 0.7".
func isMultiplied(name *word, text string) bool {
	text = strings.TrimPrefix(text, " ")
	next := wordAt(text)
	qualifiesNext := next != "" && objective.GoalOf(next) != ""
	return countsThings(name) || objective.GoalOf(name.text) != objective.Minimize && !qualifiesNext
}

func startsWithSeconds(text string) bool {
	text = strings.TrimPrefix(text, " ")
	after := strings.TrimLeft(text, "0123456789.")
	return len(after) < len(text) && units[wordAt(strings.TrimPrefix(after, " "))] == units["s"]
}

// namesNextValue reports whether the word before a text is no unit, as in "loss 0.5 min 0.2" and "loss=0.5 k=3".
func namesNextValue(text string) bool {
	if tokenLength(text) > 0 && text[0] != '.' && text[0] != ' ' {
		return true
	}
	rest, separator := cutSeparator(text)
	rest = skipSpaces(rest)
	_, length := numberAt(rest)
	isDuration := length > 0 && units[wordAt(skipSpaces(rest[length:]))].dimension == duration
	return separator != 0 || length > 0 && !isDuration
}

// mayHaveUnit is a quick test of what follows a number.
func mayHaveUnit(after string) bool {
	after = strings.TrimPrefix(after, " ")
	spelling := wordAt(after)
	next := byteAt(after, len(spelling))
	if spelling == "" || next == '=' || next == ':' {
		return false
	}
	return next == '/' || spelling == "m" || spelling == "B" || units[spelling].dimension != plainNumber
}

// scanAmount reads a value with a unit, and reports whether there was one. length is that of the number
// alone, and 0 if a unit is joined to it.
func (s *scanner) scanAmount(w *word, text string, separator byte, length int) bool {
	if !isDigit(byteAt(text, 0)) || length > 0 && !mayHaveUnit(text[length:]) {
		return false
	}
	// Every bar is full of times such as 9ms, which nobody ranks by.
	measure := w.measure || s.phraseHasMeasure()
	if !measure && length == 0 {
		return false
	}
	name := s.nameOf(w)
	if name == nil {
		return false
	}
	read, found := amountAt(text, name)
	if !found {
		return false
	}
	// A verb, as in "time elapsed 3 s", or the like may stand between the name and its value.
	isNamed := separator != 0 || s.standsForValue(w, read.value, false, read.rest)
	isBanner := s.calls > 0 || len(s.phrase) > 0 && !s.line.numbered() && digitsAt(text) == length
	if !isNamed || isBanner && !measure && !name.measure {
		return false
	}
	s.rest = read.rest
	s.awaiting = false
	value, given := read.asNamed(name)
	s.figure.unit = given
	s.addPair(w, value)
	s.figure.unit = unit{}
	return true
}

package table

import (
	"strings"
	"unicode/utf8"

	"github.com/sweep/sweep/internal/support/words"
)

// This file tells dates from codes, versions and sizes that could be read as dates.

// These match folded text.
var (
	numericDay   = words.Pattern(`^(\d{1,4}[-/.:_年년] ?\d\d?[-/.:_月월] ?\d{1,4}|\d{8})$`)
	numericMonth = words.Pattern(`^(\d{4}[-/年년] ?\d\d?|\d\d?[-/]\d{4})$`)
	version      = words.Pattern(`^\d{4}\.\d\d?\.\d+$`)
	bareClock    = words.Pattern(`^\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)? ?(z|utc|gmt|[-+]\d\d:?\d*)?$`)
	foreignDate  = words.Pattern(`^(?:\D+ )?(\d\d?)[-. ]+\pL[\pL\pM.]{2,}[-., ]+(19|20)\d\d\b`)
)

// maxOtherWords allows for "segunda-feira, 27 de maio de 2024 às 08:30" and its like.
const maxOtherWords = 6

func isWrittenDate(cell string) bool {
	if !strings.ContainsFunc(cell, isDigit) {
		return false
	}
	d := splitDate(cell)
	switch {
	case d.count == 0:
		return bareClock().MatchString(d.text)
	case d.otherWords > maxOtherWords || !d.readings().any():
		return false
	case d.month.number > 0 && d.count == 1:
		return d.isNamedMonth(cell)
	case d.month.number > 0 && d.count == 2:
		// 3 out of 10 is not in October.
		return d.hasFullYear() || d.month.isDistinct || d.otherWords == 0 && d.start == 0
	case d.period != nil && d.count == 2:
		return d.hasFullYear() && (d.otherWords == 0 || strings.HasPrefix(d.text, "fy"))
	}
	return d.isNumericDate()
}

// isNamedMonth judges a month's name with one number. Languages in which set-24 is a month write it in lower case.
func (d *writtenDate) isNamedMonth(cell string) bool {
	if d.hasFullYear() {
		return d.otherWords <= 1
	}
	// SEPT6 is a gene.
	hasFewDigits := d.digits[0] == 2 || d.digits[0] == 1 && (d.start == 0 || strings.Contains(cell, " "))
	isJoined := strings.ContainsAny(cell, "-/.") && cell == strings.ToLower(cell)
	return hasFewDigits && d.otherWords == 0 && (d.month.isDistinct || isJoined)
}

func (d *writtenDate) hasNumericShape() bool {
	numbers := d.text[d.start:d.end]
	return numericDay().MatchString(numbers) || numericMonth().MatchString(numbers) && d.hasFullYear()
}

// isNumericDate asks more of numbers that do not stand alone.
func (d *writtenDate) isNumericDate() bool {
	if !d.hasNumericShape() {
		return false
	}
	numbers := d.text[d.start:d.end]
	isCompact := len(numbers) == len("20240131") && isCompactDate(numbers)
	previous, _ := utf8.DecodeLastRuneInString(d.text[:d.start])
	switch {
	case isInWord(previous) || strings.ContainsRune("-_/", previous):
		return false
	case d.hasClock || d.hasWeekday || strings.ContainsAny(numbers, "年년"):
		return true
	case numbers == strings.Trim(d.text, ".'[]"):
		return d.hasFullYear() || !strings.ContainsAny(numbers, ":_")
	}
	return d.count == 3 && d.hasFullYear() && !isCompact && !version().MatchString(numbers)
}

// dayOfForeignDate returns the day of a cell that has an unknown word where the month belongs, or else 0.
func dayOfForeignDate(cell string) int {
	match := foreignDate().FindStringSubmatch(fold(cell))
	if match == nil {
		return 0
	}
	day, _ := cutNumber(match[1])
	return day * oneIf(day <= lastDay)
}

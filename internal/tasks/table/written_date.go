package table

import (
	"cmp"
	"math"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/sweep/sweep/internal/support/words"
)

// A writtenDate holds the parts of a cell, before it is known whether they are a date, and which number is the day.
type writtenDate struct {
	text string // folded

	numbers [3]int // those that are not of the clock
	digits  [3]int // of each number
	count   int    // of the numbers, which may be too many to hold
	// The text from the first number to the last.
	start, end int

	month      month
	misspelled month // what another word begins like
	otherWords int   // such as a weekday, "at" or a time zone
	hasClock   bool
	seconds    float64 // since midnight
}

const (
	yearDigits = 4
	lastDay    = 31
	// maxOtherWords allows for "segunda-feira, 27 de maio de 2024 às 08:30" and its like.
	maxOtherWords = 6
)

func splitDate(cell string) writtenDate {
	d := writtenDate{text: fold(cell)}
	for rest := d.text; rest != ""; {
		if d.hasClock && d.isComplete() { // what follows is the time zone, in one of its many forms
			break
		}
		first, size := utf8.DecodeRuneInString(rest)
		switch {
		case isDigit(first):
			rest = d.takeNumber(rest)
		case isInWord(first):
			rest = d.takeWord(rest)
		default:
			rest = rest[size:]
		}
	}
	if d.month.number == 0 && d.count == 2 && d.hasFullYear() {
		d.month = d.misspelled
	}
	return d
}

func isInWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsMark(r) }

func (d *writtenDate) takeNumber(text string) (rest string) {
	number, rest := cutNumber(text)
	start := len(d.text) - len(text)
	digits := len(text) - len(rest)
	if !d.hasClock && digits <= 2 && d.startsClock(d.text[:start], rest) {
		d.hasClock = true
		d.seconds, rest = cutClock(text)
		return rest
	}
	if d.count == 0 {
		d.start = start
	}
	d.end = start + digits
	if d.count < len(d.numbers) {
		d.numbers[d.count] = number
		d.digits[d.count] = digits
	}
	d.count++
	return rest
}

// startsClock reports whether a short number between two texts is the hour.
func (d *writtenDate) startsClock(before, after string) bool {
	if strings.HasPrefix(after, ":") {
		return true
	}
	followsDay := d.isComplete() && strings.ContainsAny(before[len(before)-1:], " t_")
	return followsDay && (d.hasFullYear() || after != "")
}

// takeWord lets a later month replace an earlier one until the date is complete, since "mar" is also a Tuesday.
func (d *writtenDate) takeWord(text string) (rest string) {
	rest = strings.TrimLeftFunc(text, isInWord)
	word := text[:len(text)-len(rest)]
	var named month
	if len(word) > 1 && !d.isComplete() {
		named = monthsByWord()[word]
		d.misspelled = cmp.Or(d.misspelled, monthBegunBy(word))
	}
	d.otherWords += oneIf(named.number == 0 || d.month.number > 0)
	if named.number > 0 {
		d.month = named
	}
	return rest
}

func (d *writtenDate) isComplete() bool {
	return d.count == 3 || d.count == 2 && d.month.number > 0
}

// hasFullYear reports whether the first or the last number is a year of four digits.
func (d *writtenDate) hasFullYear() bool {
	isYear := func(i int) bool { return areYears(float64(d.numbers[i]), float64(d.numbers[i])) }
	return 0 < d.count && d.count <= len(d.numbers) && (isYear(0) || isYear(d.count-1))
}

var numericDay = words.Pattern(`^(\d{1,4}[-/.年년] ?\d{1,2}[-/.月월] ?\d{1,4}|\d{4}([-m]\d\d|[年년] ?\d\d?)|\d{1,2}/\d{4})$`)

func isWrittenDate(cell string) bool {
	if !strings.ContainsFunc(cell, isDigit) {
		return false
	}
	d := splitDate(cell)
	switch {
	case writtenPeriod().MatchString(d.text):
		return true
	case d.otherWords > maxOtherWords:
		return false
	case d.count == 0:
		return d.otherWords == 0 && bareClock().MatchString(d.text)
	case d.month.number > 0 && d.count <= 2:
		return d.isNamedDate()
	}
	return d.isNumericDate()
}

var bareClock = words.Pattern(`^\d\d?:\d\d`)

// isNumericDate asks more of numbers among words, which may be a version or a part of an id.
func (d *writtenDate) isNumericDate() bool {
	numbers := d.text[d.start:d.end]
	if !numericDay().MatchString(numbers) {
		return false
	}
	if numbers == strings.TrimSuffix(d.text, ".") {
		return true
	}
	standsFree := d.start == 0 || d.text[d.start-1] == ' ' || d.hasClock
	isMarked := strings.ContainsAny(numbers, "/年년")
	isCertain := d.hasClock || d.count == 3 && (isMarked || d.hasFullYear()) || strings.ContainsAny(numbers, "年년")
	return standsFree && isCertain && d.readings().any()
}

// isNamedDate asks more of a date with a short year or none, since "3 out of 10" is not in October.
func (d *writtenDate) isNamedDate() bool {
	if !d.readings().any() {
		return false
	}
	if d.count == 1 && (d.otherWords > oneIf(d.hasFullYear()) || !d.isYearless() && d.digits[0] < 2) {
		return false
	}
	isJoined := d.otherWords == 0 && strings.ContainsAny(d.text, "-/.")
	return d.hasFullYear() || d.month.isDistinct || isJoined
}

// isYearless reports whether the only number is a day, as in 5-Mar. That of Mar-05 is a year.
func (d *writtenDate) isYearless() bool {
	return d.count == 1 && d.start == 0 && d.numbers[0] <= lastDay
}

// dayOfUnknownMonth returns the day of what would be a date if one of its words were known as a month, or else 0.
func (d *writtenDate) dayOfUnknownMonth() int {
	day := min(d.numbers[0], d.numbers[1])
	hasWords := 0 < d.otherWords && d.otherWords <= maxOtherWords && strings.Contains(d.text, " ")
	if d.month.number > 0 || d.count != 2 || !hasWords || !d.hasFullYear() || day > lastDay {
		return 0
	}
	return day
}

// readings takes no account of time zones.
func (d *writtenDate) readings() readings {
	if start, isPeriod := parsePeriod(d.text); isPeriod {
		return onlyReading(start)
	}
	a := d.numbers[0]
	b := d.numbers[1]
	c := d.numbers[2]
	named := d.month.number
	startsWithYear := d.digits[0] == yearDigits
	switch {
	case d.count == 3 && startsWithYear:
		return onlyReading(d.on(a, b, c))
	case d.count == 3:
		return readings{dayFirst: d.on(c, b, a), monthFirst: d.on(c, a, b), yearFirst: d.on(a, b, c)}
	case d.count == 2 && named > 0 && startsWithYear:
		return onlyReading(d.on(a, named, b))
	case d.count == 2 && named > 0:
		return onlyReading(d.on(b, named, a))
	case d.count == 2 && d.otherWords > 0 && !numericDay().MatchString(d.text[d.start:d.end]):
		return onlyReading(math.NaN())
	case d.count == 2 && startsWithYear:
		return onlyReading(d.on(a, b, 1))
	case d.count == 2:
		return onlyReading(d.on(b, a, 1))
	case d.isYearless():
		return onlyReading(d.on(0, named, a))
	case d.count == 1:
		return onlyReading(d.on(a, named, 1))
	}
	return onlyReading(math.NaN())
}

// on returns the Unix time of the clock on a day, or NaN if there is no such day.
func (d *writtenDate) on(year, month, day int) float64 {
	const (
		firstShortYear = 69 // as in POSIX, 69 is 1969 and 68 is 2068
		lastYear       = 9999
	)
	if year < 0 || year > lastYear || month < 1 || month > 12 || day < 1 || day > lastDay {
		return math.NaN()
	}
	if year < firstShortYear {
		year += 2000
	} else if year < 100 {
		year += 1900
	}
	return float64(time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Unix()) + d.seconds
}

package table

import (
	"cmp"
	"math"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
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
	misspelled month   // what another word begins like
	period     *period // what a word such as Q or week says that the smaller number counts
	hasWeekday bool
	otherWords int // such as "at" or a time zone
	hasClock   bool
	seconds    float64 // since midnight
}

const (
	yearDigits = 4
	lastDay    = 31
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
	if d.month.number == 0 && d.count == 2 && isYear(d.numbers[1]) {
		d.month = d.misspelled
	}
	return d
}

func isInWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsMark(r) }

func isYear(number int) bool { return areYears(float64(number), float64(number)) }

func (d *writtenDate) takeNumber(text string) (rest string) {
	_, rest = cutNumber(text)
	before := d.text[:len(d.text)-len(text)]
	digits := text[:len(text)-len(rest)]
	switch {
	case !d.hasClock && d.startsClock(before, digits, rest):
		d.hasClock = true
		d.seconds, rest = cutClock(before, text)
		return rest
	case d.count == 3 && d.hasFullYear(): // such as the end of a span of days
		return ""
	case d.count == 0:
		d.start = len(before)
	}
	d.end = len(before) + len(digits)
	switch {
	case d.count == 0 && len(digits) == len("20240131") && isCompactDate(digits):
		d.addNumbers(digits[:4], digits[4:6], digits[6:])
	case d.period != nil && len(digits) == 1+yearDigits: // as in Q32024
		d.addNumbers(digits[:1], digits[1:])
	default:
		d.addNumbers(digits)
	}
	return rest
}

func (d *writtenDate) addNumbers(texts ...string) {
	for _, text := range texts {
		if d.count < len(d.numbers) {
			d.numbers[d.count], _ = cutNumber(text)
			d.digits[d.count] = len(text)
		}
		d.count++
	}
}

// startsClock reports whether some digits between two texts begin a time of day.
func (d *writtenDate) startsClock(before, digits, after string) bool {
	isShort := len(digits) <= 2
	if isShort && strings.HasPrefix(after, ":") {
		return d.isComplete() || !strings.HasSuffix(before, ":") // 2024:01:31 is a day
	}
	if !d.isComplete() {
		return false
	}
	if !isShort && len(digits) != len("1430") && len(digits) != len("143000") {
		return false
	}
	mark := before[len(before)-1:]
	if d.hasFullYear() {
		return strings.Contains(" t_:", mark) || mark == "-" && isShort
	}
	return isShort && strings.Contains(" t_:", mark) && (after != "" || strings.Contains(before, "/"))
}

// takeWord lets a later month replace an earlier one until the date is complete, since "mar" is also a Tuesday.
func (d *writtenDate) takeWord(text string) (rest string) {
	rest = strings.TrimLeftFunc(text, isInWord)
	word := text[:len(text)-len(rest)]
	switch {
	case d.isComplete():
		d.hasWeekday = d.hasWeekday || isWeekday(word)
		d.otherWords++
	case monthsByWord()[word].number > 0:
		d.otherWords += oneIf(d.month.number > 0)
		d.month = monthsByWord()[word]
	case periodOf(word) != nil:
		d.period = periodOf(word)
	case d.count == 0 && isWeekday(word):
		d.hasWeekday = true
	default:
		d.otherWords++
		d.misspelled = cmp.Or(d.misspelled, monthBegunBy(word))
	}
	return rest
}

func (d *writtenDate) isComplete() bool {
	return d.count == 3 || d.count == 2 && d.month.number > 0
}

// hasFullYear reports whether the first or the last number is a year of four digits.
func (d *writtenDate) hasFullYear() bool {
	return 0 < d.count && d.count <= len(d.numbers) && (isYear(d.numbers[0]) || isYear(d.numbers[d.count-1]))
}

// mayLackYear reports whether the only number may be a day, as in 24-Mar.
func (d *writtenDate) mayLackYear() bool { return d.count == 1 && d.digits[0] <= 2 }

// readings takes no account of time zones.
func (d *writtenDate) readings() readings {
	a := d.numbers[0]
	b := d.numbers[1]
	c := d.numbers[2]
	named := d.month.number
	if d.count == 2 && d.digits[0] != yearDigits { // which puts the year first
		a, b = b, a
	}
	switch {
	case d.count == 3 && d.digits[0] == yearDigits:
		return onlyReading(d.on(a, b, c))
	case d.count == 3:
		return readings{d.on(c, b, a), d.on(c, a, b), d.on(a, b, c)}
	case d.count == 2 && named > 0:
		return onlyReading(d.on(a, named, b))
	case d.count == 2 && d.period != nil && isYear(a):
		return onlyReading(d.period.start(a, b))
	case d.count == 2 && (d.otherWords == 0 || d.hasNumericShape()):
		return onlyReading(d.on(a, b, 1))
	case d.mayLackYear() && (d.hasClock || d.hasWeekday):
		return onlyReading(d.on(0, named, a))
	case d.mayLackYear():
		return readings{d.on(a, named, 1), d.on(a, named, 1), d.on(0, named, a)}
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

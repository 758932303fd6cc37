package table

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/sweep/sweep/internal/support/words"
)

// The parts of a date in lower case.
const (
	weekdayPattern    = `(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? `
	monthPattern      = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?`
	clockPattern      = `\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)? ?(z|utc|gmt|[-+]\d\d:?\d*)?`
	numericDayPattern = `\d{1,4}[-/.] ?\d{1,2}[-/.] ?\d{1,4}|\d{4}-\d\d|\d{1,2}/\d{4}`
	namedDayPattern   = `(\d{1,2}(st|nd|rd|th|\.)?[- /]?)?` + monthPattern +
		`[- /]?(\d{1,2}(st|nd|rd|th)?,?[- /])?\d{2,4}`
	yearlessDayPattern = `\d{1,2}[- ]` + monthPattern
	periodPattern      = `(19|20)\d\d[-/ ]?(q[1-4]|w[0-5]?\d)|q[1-4][-/ ]?(19|20)\d\d`
	dayPattern         = numericDayPattern + `|` + namedDayPattern + `|` + yearlessDayPattern + `|` + periodPattern
	dayAndClockPattern = `(` + dayPattern + `)(,?[ t]` + clockPattern + `)?`
)

var (
	writtenDate   = words.Pattern(`^(` + weekdayPattern + `)?(` + dayAndClockPattern + `|` + clockPattern + `)$`)
	writtenPeriod = words.Pattern(`^(` + periodPattern + `)$`)
	compactDate   = words.Pattern(`^(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])$`)
	dateName      = words.Pattern(`(?i)date|timestamp|^(day|time)$|_at$`)
	yearName      = words.Pattern(`(?i)^(year|yr|jahr|année|año)$`)
	birthName     = words.Pattern(`(?i)birth|born|^dob$`)
)

func isCompactDate(number string) bool {
	return len(number) == len("20240131") && !strings.Contains(number, ".") && compactDate().MatchString(number)
}

func isWrittenDate(cell string) bool {
	return strings.ContainsFunc(cell, isDigit) && writtenDate().MatchString(strings.ToLower(cell))
}

// The numbers that are taken for dates, under a name that says so.
const (
	minSpreadsheetDay = 20_000 // days since 1900: 1954
	maxSpreadsheetDay = 60_000 // 2064
	minUnixSecond     = 5e8    // 1985
)

// holdsDates reports whether over four fifths of a sample are written dates, or all of it counts days or seconds.
func holdsDates(name string, sample sampleSummary) bool {
	if 5*sample.dates > 4*sample.present {
		return true
	}
	if sample.numbers == 0 || sample.numbers < sample.present {
		return false
	}
	couldBeDays := sample.low > minSpreadsheetDay && sample.high < maxSpreadsheetDay
	couldBeSeconds := sample.low > minUnixSecond
	return (couldBeDays || couldBeSeconds) && dateName().MatchString(name)
}

// areYears reports whether numbers from low to high could be calendar years.
func areYears(low, high float64) bool {
	const (
		firstYear = 1600
		lastYear  = 2100
	)
	return firstYear <= low && low <= high && high <= lastYear
}

// dateParts holds what a written date says, before it is known which number is the day.
type dateParts struct {
	numbers   [3]int // those before the clock
	count     int
	yearFirst bool
	month     int // if it is named
	seconds   float64
}

var monthNames = []string{"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"}

// parseDate returns the seconds of a written date as read with the day first, and with the month first.
// A reading that gives no date is NaN. Time zones are not taken into account.
func parseDate(cell string) (dayFirst, monthFirst float64) {
	text := strings.ToLower(cell)
	if start, isPeriod := parsePeriod(text); isPeriod {
		return start, start
	}
	p := splitDate(text)
	a := p.numbers[0]
	b := p.numbers[1]
	c := p.numbers[2]
	var only float64
	switch {
	case p.month > 0 && p.count == 1 && a <= 31 && !strings.ContainsAny(cell[:1], "ADFJMNOSadfjmnos"):
		only = p.on(0, p.month, a)
	case p.month > 0 && p.count == 1:
		only = p.on(a, p.month, 1)
	case p.month > 0 && p.count == 2 && p.yearFirst:
		only = p.on(a, p.month, b)
	case p.month > 0 && p.count == 2:
		only = p.on(b, p.month, a)
	case p.count == 3 && p.yearFirst:
		only = p.on(a, b, c)
	case p.count == 3:
		return p.on(c, b, a), p.on(c, a, b)
	case p.count == 2 && p.yearFirst:
		only = p.on(a, b, 1)
	case p.count == 2:
		only = p.on(b, a, 1)
	default:
		only = math.NaN()
	}
	return only, only
}

func splitDate(text string) dateParts {
	const (
		yearDigits = 4
		nameLength = 3
	)
	var p dateParts
	for i := 0; i < len(text); {
		number, end := leadingDigits(text, i)
		switch {
		case end == i && i+nameLength <= len(text) && text[i] >= 'a':
			p.month = cmp.Or(p.month, 1+slices.Index(monthNames, text[i:i+nameLength]))
		case end == i:
		case end < len(text) && text[end] == ':':
			p.seconds = parseClock(text[i:])
			return p
		case p.count < len(p.numbers):
			p.yearFirst = p.yearFirst || (p.count == 0 && end-i == yearDigits)
			p.numbers[p.count] = number
			p.count++
		}
		i = max(end, i+1)
	}
	return p
}

func leadingDigits(text string, start int) (number, end int) {
	end = start
	for end < len(text) && isDigit(text[end]) {
		number = 10*number + int(text[end]-'0')
		end++
	}
	return number, end
}

// parseClock returns the seconds since midnight of a text that starts with the hours and a colon.
func parseClock(text string) float64 {
	hours, end := leadingDigits(text, 0)
	minutes, end := leadingDigits(text, end+1)
	seconds := 0.0
	if end < len(text) && text[end] == ':' {
		seconds, _, _ = parseShortDecimal([]byte(text[end+1:]), '.')
	}
	if strings.Contains(text, "am") {
		hours %= 12
	} else if strings.Contains(text, "pm") {
		hours = hours%12 + 12
	}
	return float64(3600*hours+60*minutes) + seconds
}

// on returns the Unix time of the parts' clock on a day, or NaN if there is no such day.
func (p dateParts) on(year, month, day int) float64 {
	const firstShortYear = 69 // as in POSIX, 69 is 1969 and 68 is 2068
	if month < 1 || month > 12 || day < 1 || day > 31 {
		return math.NaN()
	}
	if year < firstShortYear {
		year += 2000
	} else if year < 100 {
		year += 1900
	}
	return float64(time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Unix()) + p.seconds
}

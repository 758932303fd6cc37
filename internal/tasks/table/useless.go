package table

import (
	"math"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

// This file recognizes the columns that a model should not see: dates, ids, names and row counters.

// The parts of a date in lower case.
const (
	weekdayPattern    = `(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? `
	monthPattern      = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?`
	clockPattern      = `\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)? ?(z|utc|gmt|[-+]\d\d:?\d*)?`
	numericDayPattern = `\d{1,4}[-/.] ?\d{1,2}[-/.] ?\d{1,4}|\d{4}-\d\d|\d{1,2}/\d{4}`
	namedDayPattern   = `(\d{1,2}(st|nd|rd|th|\.)?[- /]?)?` + monthPattern +
		`[- /]?(\d{1,2}(st|nd|rd|th)?,?[- /])?\d{2,4}`
	yearlessDayPattern = `\d{1,2}[- ]` + monthPattern
	dayPattern         = numericDayPattern + `|` + namedDayPattern + `|` + yearlessDayPattern
	dayAndClockPattern = `(` + dayPattern + `)(,?[ t]` + clockPattern + `)?`
)

var (
	writtenDate = words.Pattern(`^(` + weekdayPattern + `)?(` + dayAndClockPattern + `|` + clockPattern + `)$`)
	compactDate = words.Pattern(`^(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])$`)
	dateName    = words.Pattern(`(?i)date|timestamp|^(day|time)$|_at$`)

	idName = words.Pattern(`(^|[^\pL])(?i:id|uuid|guid)$` + // "user_id"
		`|\p{Ll}(Id|ID)$` + // "userId"
		`|^(?i:id[_ ]|(index|idx|row_?(id|names?|num(ber)?)|level_0)$)`) // "id_user", and the names of indexes

	// pandas and readr rename an empty header.
	blankName = words.Pattern(`^(|Unnamed: \d+(\.\d+)?|\.\.\.\d+)$`)
)

func isIDName(name string) bool { return idName().MatchString(name) }

func isBlankName(name string) bool { return blankName().MatchString(name) }

func isDate(cell string, isNumeric bool) bool {
	if isNumeric {
		return len(cell) == len("20240131") && !strings.Contains(cell, ".") && compactDate().MatchString(cell)
	}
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

// whyUseless says why a feature is of no use, or returns "". The table holds the whole of the main file.
func (c *column) whyUseless(t *Table, feature int) string {
	switch {
	case c.kind == undecidedColumn:
		return "empty"
	case c.kind == numericColumn && isRowCounter(t, feature):
		return "a row counter"
	case c.kind == textColumn && c.rarelyRepeats(len(t.Targets)):
		return "names, ids or free text"
	default:
		return ""
	}
}

// rarelyRepeats reports whether a text column has too many different values, for its rows, to hold categories.
func (c *column) rarelyRepeats(rows int) bool {
	const fewCategories = 5
	distinct := len(c.Categories)
	present := rows
	if code := slices.Index(c.Categories, missingCategory); code >= 0 {
		distinct--
		present -= c.counts[code]
	}
	neverRepeats := distinct == present && present > 2
	return neverRepeats || distinct > max(present/2, fewCategories)
}

const (
	minCounterRows = 4
	// From this many rows on, distinct values are no accident, so a counter may have gaps where rows were filtered out.
	minFilteredCounterRows = 30
	maxFilteredRatio       = 4 // of a counter's range to its rows
)

// isRowCounter reports whether a feature's values are distinct whole numbers with few gaps, in any order.
// Such a column gives the label away in a file that was once sorted by class.
func isRowCounter(t *Table, feature int) bool {
	rows := len(t.Targets)
	if rows < minCounterRows {
		return false
	}
	first := t.Row(0)[feature]
	fromFirst := func(row int) float64 { return float64(t.Row(row)[feature] - first) }
	if !isWhole(fromFirst(1)) { // most columns end here, with nothing allocated
		return false
	}

	maxRange := rows
	if rows >= minFilteredCounterRows {
		maxRange = maxFilteredRatio * rows
	}
	seen := make([]bool, 2*maxRange) // the first value is in the middle
	var low, high int
	for row := range rows {
		x := fromFirst(row)
		if !isWhole(x) || math.Abs(x) >= float64(maxRange) {
			return false
		}
		value := int(x)
		if seen[maxRange+value] {
			return false
		}
		seen[maxRange+value] = true
		low = min(low, value)
		high = max(high, value)
	}
	return high-low < maxRange
}

func isWhole(x float64) bool { return x == math.Trunc(x) }

package table

import (
	"math"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

// This file recognizes the columns that a model should not see: dates, ids, names and row counters.

const (
	monthPattern = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?`
	clockPattern = `\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)? ?(z|utc|gmt|[-+]\d\d:?\d*)?`
	dayPattern   = `\d{1,4}[-/.] ?\d{1,2}[-/.] ?\d{1,4}|\d{4}-\d\d|\d{1,2}/\d{4}|` +
		`(\d{1,2}(st|nd|rd|th|\.)?[- /]?)?` + monthPattern + `[- /]?(\d{1,2}(st|nd|rd|th)?,?[- /])?\d{2,4}|\d{1,2}[- ]` + monthPattern
)

var (
	datePattern = words.Pattern(`^((mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?((` + dayPattern + `)(,?[ t]` + clockPattern + `)?|` + clockPattern + `)$`)
	compactDate = words.Pattern(`^(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])$`)
	idName      = words.Pattern(`(^|[^\pL])(?i:id|uuid|guid)$|\p{Ll}(Id|ID)$|^(?i:id[_ ]|(index|idx|row_?(id|names?|num(ber)?)|level_0)$)`)
	dateName    = words.Pattern(`(?i)date|timestamp|^(day|time)$|_at$`)
	blankName   = words.Pattern(`^(|Unnamed: \d+(\.\d+)?|\.\.\.\d+)$`) // as pandas and readr rename an empty header
)

func isDate(cell string, isNumber bool) bool {
	if isNumber {
		return len(cell) == 8 && strings.IndexByte(cell, '.') < 0 && compactDate().MatchString(cell)
	}
	return strings.ContainsFunc(cell, isDigit) && datePattern().MatchString(strings.ToLower(cell))
}

// areCountedDates recognizes a spreadsheet's days since 1900, or seconds since 1970, under a name that says so.
func areCountedDates(name string, low, high float64) bool {
	return (low > 20_000 && high < 60_000 || low > 5e8) && dateName().MatchString(name)
}

func isIDName(name string) bool { return idName().MatchString(name) }

// uselessness says why a column that has been read to the end of the main file is of no use, if it is.
func (c *column) uselessness(rows int, value func(row int) float32) string {
	switch c.kind {
	case undecided:
		return "empty"
	case numeric:
		if isCounter(rows, value) {
			return "a row counter"
		}
	case text:
		distinct := len(c.Categories)
		if missing := slices.Index(c.Categories, ""); missing >= 0 {
			distinct, rows = distinct-1, rows-c.counts[missing]
		}
		if distinct == rows && rows > 2 || distinct > max(rows/2, 5) {
			return "names, ids or free text"
		}
	}
	return ""
}

// isCounter reports whether the values are distinct whole numbers with few gaps, in any order.
// Such a column gives the label away in a file that was once sorted by class.
func isCounter(rows int, value func(row int) float32) bool {
	if rows <= 3 || math.Mod(float64(value(1)-value(0)), 1) != 0 { // most columns end here, with nothing allocated
		return false
	}
	span := rows
	if rows >= 30 { // enough that distinct values are no accident, so rows may have been filtered out
		span = 4 * rows
	}
	first, low, high := value(0), 0, 0
	seen := make([]bool, 2*span)
	for row := range rows {
		x := float64(value(row) - first)
		if x != math.Trunc(x) || math.Abs(x) >= float64(span) || seen[int(x)+span] {
			return false
		}
		seen[int(x)+span], low, high = true, min(low, int(x)), max(high, int(x))
	}
	return high-low < span
}

package table

import (
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

var (
	compactDate  = words.Pattern(`^(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])(([01]\d|2[0-3])([0-5]\d){0,2})?$`)
	compactMonth = words.Pattern(`^(19|20)\d\d(0[1-9]|1[0-2])$`)
	monthName    = words.Pattern(`(?i)date|month|monat|mois|period|yyyymm|^(mes|ym)$`)
	dateName     = words.Pattern(`(?i)date|timestamp|^(day|time)$|_at$`)
	yearName     = words.Pattern(`(?i)^(year|yr|jahr|année|año)$`)
	birthName    = words.Pattern(`(?i)birth|born|^dob$`)
)

// isCompactDate recognizes 20240131, also with hours, minutes and seconds behind it.
func isCompactDate(number string) bool {
	return len(number) >= len("20240131") && !strings.Contains(number, ".") && compactDate().MatchString(number)
}

func isCompactMonth(number string) bool {
	return len(number) == len("202401") && !strings.Contains(number, ".") && compactMonth().MatchString(number)
}

// The numbers that are taken for dates, under a name that says so.
const (
	minSpreadsheetDay = 20_000 // days since 1900: 1954
	maxSpreadsheetDay = 60_000 // 2064
	minUnixSecond     = 5e8    // 1985
)

// holdsDates reports whether over four fifths of a sample are written dates, or all of it counts days or seconds.
func holdsDates(name string, sample sampleSummary) bool {
	const manyDays = 10 // more than there are models in a column such as "3 Series 2015"
	dates := sample.dates
	if len(sample.daysOfForeignDates) >= manyDays {
		dates += sample.foreignDates
	}
	if sample.compactMonths > 0 && monthName().MatchString(name) { // under another, it may be a postal code
		dates += sample.compactMonths
	}
	if 5*dates > 4*sample.present {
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

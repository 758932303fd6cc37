package table

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/sweep/sweep/internal/support/words"
)

// A period is a part of a year that tables give in a column of its own.
type period struct {
	column  func() *regexp.Regexp // matches its name
	perYear float64
}

// periods has months before weeks, since the first days of a year may lie in week 52.
var periods = []period{
	{column: words.Pattern(`(?i)^(month|mnth|monat|mois|mes)$`), perYear: 12},
	{column: words.Pattern(`(?i)^(week|weekofyear|woche|kw|semaine|semana)$`), perYear: 53},
	{column: words.Pattern(`(?i)^(quarter|qtr|quartal|trimestre)$`), perYear: 4},
}

// fits reports whether nine rows in ten have a number, as a series needs, and none has one that a year lacks.
func (p period) fits(numbers []float64) bool {
	known := 0
	for _, number := range numbers {
		if number < 0 || number > p.perYear {
			return false
		}
		known += oneIf(!math.IsNaN(number))
	}
	return 10*known >= 9*len(numbers)
}

var writtenPeriod = words.Pattern(`^((19|20)\d\d[-/ ]?(q[1-4]|w[0-5]?\d)|q[1-4][-/ ]?(19|20)\d\d)$`)

// periodNumber returns the number of a month by its name, or of a word such as Q3 or W07. Otherwise it returns NaN.
func periodNumber(word string) float64 {
	word = strings.ToLower(word)
	name := word[:len(word)-len(strings.TrimLeftFunc(word, isInWord))]
	if named := cmp.Or(monthsByWord()[name], monthBegunBy(name)); named.number > 0 {
		return float64(named.number)
	}
	digits := strings.TrimLeft(word[len(name):], " ")
	if number, rest := cutNumber(digits); digits != "" && rest == "" {
		return float64(number)
	}
	return math.NaN()
}

// parsePeriod returns about the start of a quarter or week such as 2024q3, q3 2024 or 2024-w07, in Unix seconds.
func parsePeriod(text string) (seconds float64, isPeriod bool) {
	const (
		monthsPerQuarter = 3
		daysPerWeek      = 7
	)
	letter := strings.IndexAny(text, "qw")
	if letter < 0 || !writtenPeriod().MatchString(text) {
		return 0, false
	}
	year, _ := cutNumber(text)
	number, _ := cutNumber(text[letter+1:])
	if letter == 0 {
		year, _ = cutNumber(text[len(text)-yearDigits:])
		number = int(text[1] - '0')
	}
	start := time.Date(year, time.January, 1, 0, 0, 0, 0, time.UTC)
	if text[letter] == 'q' {
		return float64(start.AddDate(0, monthsPerQuarter*(number-1), 0).Unix()), true
	}
	return float64(start.AddDate(0, 0, daysPerWeek*(number-1)).Unix()), true
}

// withPeriods makes years finer, if the table has a column of months, weeks or quarters.
func (r *reader) withPeriods(years Time) Time {
	if !yearName().MatchString(years.Name) {
		return years
	}
	for _, p := range periods {
		isOfPeriod := func(c *column) bool { return c.kind != leftOutColumn && p.column().MatchString(c.Name) }
		feature := slices.IndexFunc(r.features, isOfPeriod)
		if feature < 0 {
			continue
		}
		numbers := r.periodNumbers(feature)
		if !p.fits(numbers) {
			continue
		}
		for row, number := range numbers {
			years.Values[row] += (number - 1) / p.perYear
		}
		years.Name += " and " + r.features[feature].Name
		break
	}
	return years
}

// periodNumbers returns each row's, or NaN.
func (r *reader) periodNumbers(feature int) []float64 {
	c := r.features[feature]
	var byCode []float64
	for _, category := range c.Categories {
		byCode = append(byCode, periodNumber(category))
	}
	numbers := make([]float64, len(r.table.Targets))
	for row := range numbers {
		numbers[row] = r.valueAt(row, feature)
		if c.kind == textColumn && !math.IsNaN(numbers[row]) {
			numbers[row] = byCode[int(numbers[row])]
		}
	}
	return numbers
}

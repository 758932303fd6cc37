package table

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"
)

// A period is a part of a year, which tables give in a column of its own or beside the year.
type period struct {
	names   []string // of its column
	letters []string // which also stand for it beside a year, as in 2024Q3
	perYear float64
}

// periods has months before weeks, since the first days of a year may lie in week 52.
var periods = []period{
	{names: []string{"month", "mnth", "monat", "mois", "mes"}, letters: []string{"m", "p"}, perYear: 12},
	{
		names:   []string{"week", "weekofyear", "woche", "kw", "semaine", "semana"},
		letters: []string{"w", "wk"}, perYear: 53,
	},
	{names: []string{"quarter", "qtr", "quartal", "trimestre"}, letters: []string{"q"}, perYear: 4},
}

// periodOf returns nil for a word that names none.
func periodOf(word string) *period {
	for i, p := range periods {
		if slices.Contains(p.letters, word) || slices.Contains(p.names, word) {
			return &periods[i]
		}
	}
	return nil
}

// start returns about when one of a year's periods starts, in Unix seconds, or NaN if there is no such one.
func (p period) start(year, number int) float64 {
	if float64(number) > p.perYear {
		return math.NaN()
	}
	const weeksPerYear = 53
	if p.perYear == weeksPerYear {
		return float64(time.Date(year, time.January, 1+7*(number-1), 0, 0, 0, 0, time.UTC).Unix())
	}
	month := 1 + (number-1)*12/int(p.perYear)
	return float64(time.Date(year, time.Month(month), 1, 0, 0, 0, 0, time.UTC).Unix())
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

// withPeriods makes years finer, if the table has a column of months, weeks or quarters.
func (r *reader) withPeriods(years Time) Time {
	if !yearName().MatchString(years.Name) {
		return years
	}
	for _, p := range periods {
		isOfPeriod := func(c *column) bool { return c.kind != leftOutColumn && slices.Contains(p.names, fold(c.Name)) }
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

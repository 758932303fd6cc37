package table

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

type kind int

const (
	undecided kind = iota // only missing cells so far
	numeric
	text
	leftOut
)

// A column reads the cells under one name, in every file.
type column struct {
	Column
	key         string // the folded name
	kind        kind
	wanted      bool   // named in features or categorical, or the target: never left out
	categorical bool   // text even if it holds numbers
	reason      string // why it is left out

	unit         string // that follows every number, as in "3750 g"
	mark         byte   // the decimal mark in the current file; 0 while unknown
	fallbackMark byte   // for 1,234 when nothing proves a mark; 0 makes it an error

	codes     map[string]int // by cell, in every spelling seen
	counts    []int          // by category
	firstText string         // where the first cell that is no number stands, and what it says
}

// study decides from the first cells whether the column is numeric, or of no use.
func (c *column) study(cells []string) {
	present, numbers, dates := 0, 0, 0
	low, high := math.Inf(1), math.Inf(-1)
	if !c.categorical {
		c.unit = unitOf(cells)
	}
	for _, cell := range cells {
		if isMissing(cell) {
			continue
		}
		cell, present = c.withoutUnit(cell), present+1
		x, ok := number(cell, '.')
		if !ok {
			x, ok = number(cell, ',')
		}
		if ok {
			numbers, low, high = numbers+1, min(low, x), max(high, x)
		}
		if isDate(cell, ok) {
			dates++
		}
	}
	switch {
	case !c.wanted && (dates*5 > present*4 || numbers > 0 && numbers == present && areCountedDates(c.Name, low, high)):
		c.leaveOut("dates")
	case c.categorical || numbers*2 < present:
		c.kind = text
	case !c.wanted && isIDName(c.Name):
		c.leaveOut("an id")
	case present > 0:
		c.kind, c.Offset = numeric, offsetFor(low, high)
	}
}

// offsetFor keeps the digits of numbers that differ little for their size, such as 1700000001 and 1700000002.
func offsetFor(low, high float64) float64 {
	if high-low < math.Abs(low)/100 {
		return low
	}
	return 0
}

func (c *column) withoutUnit(cell string) string {
	if c.unit == "" {
		return cell
	}
	return strings.TrimSpace(strings.TrimSuffix(cell, c.unit))
}

func (c *column) leaveOut(reason string) { c.kind, c.reason = leftOut, reason }

// read returns a cell's number, NaN for a missing number, or its category's code.
func (c *column) read(cell []byte, line int) (float64, error) {
	switch c.kind {
	case numeric:
		if x, ok := quickNumber(cell, c.mark); ok {
			return x, nil
		}
	case text:
		if code, ok := c.codes[string(cell)]; ok {
			c.counts[code]++
			return float64(code), nil
		}
	}
	switch spelled := string(cell); {
	case c.kind == leftOut:
		return 0, nil
	case c.kind == text:
		return c.newSpelling(spelled, line)
	case isMissing(spelled):
		return math.NaN(), nil
	case c.kind == undecided:
		c.study([]string{spelled})
		return c.read(cell, line)
	default:
		return c.readNumber(c.withoutUnit(spelled), line)
	}
}

// quickNumber reads those cells of a numeric column that can neither be a mistake nor settle its mark.
func quickNumber(cell []byte, mark byte) (float64, bool) {
	if x, ok := plainNumber(cell, mark); ok {
		return x, math.Abs(x) <= largest
	}
	return math.NaN(), isMissing(string(cell))
}

func (c *column) readNumber(cell string, line int) (float64, error) {
	if c.mark == 0 && hasMark(cell) && isNumber(cell) {
		if c.mark = markOf(cell); c.mark == 0 {
			c.mark = c.fallbackMark
		}
		if c.mark == 0 {
			return 0, fmt.Errorf(`%s could have a decimal point or a decimal comma; set decimal = "." or "," under [data]`, c.locate(cell, line))
		}
	}
	x, ok := number(cell, max(c.mark, ','))
	if !ok {
		return 0, c.unreadable(c.locate(cell, line))
	}
	if math.Abs(x) > largest {
		return 0, fmt.Errorf("%s is beyond the limit of %g", c.locate(cell, line), largest)
	}
	return x, nil
}

const largest = 1e37

func (c *column) locate(cell string, line int) string {
	return fmt.Sprintf("line %d, column %q: %q", line, c.Name, words.Shorten(cell, 40))
}

func (c *column) unreadable(place string) error {
	return fmt.Errorf("%s is not a number, though most of the column's values are; fix the cell, list its text under missing, or the column under categorical or ignore", place)
}

// newSpelling files a text cell under its category. Letter case, and 1 for 1.0, make no difference.
func (c *column) newSpelling(cell string, line int) (float64, error) {
	category := fold(cell)
	if x, ok := number(cell, max(c.mark, c.fallbackMark, ',')); ok && len(cell) < 16 {
		category = strconv.FormatFloat(x, 'f', -1, 64)
	} else if isMissing(cell) {
		category = ""
	} else if c.firstText == "" {
		c.firstText = c.locate(cell, line)
	}
	code := slices.Index(c.Categories, category)
	if code < 0 {
		if code = len(c.Categories); code == MaxCategories {
			return 0, c.tooManyCategories()
		}
		c.Categories, c.counts = append(c.Categories, category), append(c.counts, 0)
	}
	if c.codes == nil {
		c.codes = map[string]int{}
	}
	c.codes[cell] = code
	c.counts[code]++
	return float64(code), nil
}

func (c *column) tooManyCategories() error {
	if c.wanted {
		return fmt.Errorf("column %q has more than the limit of %s categories", c.Name, words.Number(MaxCategories))
	}
	err := c.checkText()
	c.leaveOut("over " + words.Number(MaxCategories) + " different values")
	return err
}

// checkText refuses a column that looked like text at first and turned out to be mostly numbers,
// or that is all numbers but for a word or two, which most likely mark missing ones.
func (c *column) checkText() error {
	balance, numbers, others := 0, 0, 0
	for code, category := range c.Categories {
		if isNumber(category) {
			balance, numbers = balance+c.counts[code], numbers+1
		} else if category != "" {
			balance, others = balance-c.counts[code], others+min(c.counts[code], 1)
		}
	}
	if (balance > 0 || numbers >= 10 && others <= 2) && !c.categorical && !isIDName(c.Name) {
		return c.unreadable(c.firstText)
	}
	return nil
}

// sortCategories returns a function that gives the sorted code for a value from read.
func (c *column) sortCategories(sawMissing bool) func(float64) float64 {
	unsorted := c.Categories
	c.Categories = nil
	for code, category := range unsorted {
		if c.counts[code] > 0 { // the others were only in rows that have been left out
			c.Categories = append(c.Categories, category)
		}
	}
	if sawMissing && !slices.Contains(c.Categories, "") {
		c.Categories = append(c.Categories, "")
	}
	slices.Sort(c.Categories)
	codes := make([]float64, len(unsorted))
	for i, category := range unsorted {
		code, _ := slices.BinarySearch(c.Categories, category)
		codes[i] = float64(code)
	}
	return func(code float64) float64 {
		if math.IsNaN(code) { // missing, before the column was known to be text
			return 0
		}
		return codes[int(code)]
	}
}

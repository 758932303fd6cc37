package table

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/sweep/sweep/internal/support/words"
)

const missingCategory = ""

// readNewSpelling reads a text cell that the column has not seen in this spelling, and returns its category's code.
func (c *column) readNewSpelling(cell string, line int) (float64, error) {
	category, isText := c.categoryOf(cell)
	if isText && c.firstText == "" {
		c.firstText = c.describeCell(cell, line)
	}
	code := slices.Index(c.Categories, category)
	if code < 0 {
		if len(c.Categories) == MaxCategories {
			return 0, c.giveUpCategories()
		}
		code = len(c.Categories)
		c.Categories = append(c.Categories, category)
		c.counts = append(c.counts, 0)
	}
	if c.codes == nil {
		c.codes = map[string]int{}
	}
	c.codes[cell] = code
	c.counts[code]++
	return float64(code), nil
}

// categoryOf returns a cell's category, and whether it is neither a number nor missing.
// Letter case, and 1 for 1.0, make no difference.
func (c *column) categoryOf(cell string) (category string, isText bool) {
	x, ok := parseNumber(cell, cmp.Or(c.decimalMark, c.fallbackMark, ','))
	if ok && len(cell) <= maxExactDigits { // longer codes could round to the same number
		return strconv.FormatFloat(x, 'f', -1, 64), false
	}
	if isMissing(cell) {
		return missingCategory, false
	}
	return fold(cell), true
}

// giveUpCategories leaves out a column with too many categories, or refuses it if it is required or mostly numbers.
func (c *column) giveUpCategories() error {
	if c.required {
		return fmt.Errorf("column %q has more than the limit of %s categories", c.Name, words.Number(MaxCategories))
	}
	if err := c.checkNotNumeric(); err != nil {
		return err
	}
	c.leaveOut("over " + words.Number(MaxCategories) + " different values")
	return nil
}

// A column of this many different numbers and this few different words is numeric: the words mark missing values.
const (
	manyNumbers = 10
	fewWords    = 2
)

// checkNotNumeric refuses a column that looked like text at first, and turned out to hold numbers.
func (c *column) checkNotNumeric() error {
	if c.kind != textColumn || c.categorical {
		return nil
	}
	var numberCells, wordCells, distinctNumbers, distinctWords int
	for code, category := range c.Categories {
		count := c.counts[code]
		if isNumber(category) {
			numberCells += count
			distinctNumbers++
		} else if category != missingCategory && count > 0 {
			wordCells += count
			distinctWords++
		}
	}
	looksNumeric := numberCells > wordCells || (distinctNumbers >= manyNumbers && distinctWords <= fewWords)
	if looksNumeric && !isIDName(c.Name) {
		return notANumber(c.firstText)
	}
	return nil
}

// sortCategories puts the categories in their final order, and returns the new code for each code that read gave.
func (c *column) sortCategories(addMissing bool) []int {
	var sorted []string
	for code, category := range c.Categories {
		if c.counts[code] > 0 { // the others were only in rows that have been left out
			sorted = append(sorted, category)
		}
	}
	if addMissing && !slices.Contains(sorted, missingCategory) {
		sorted = append(sorted, missingCategory)
	}
	slices.Sort(sorted)

	sortedCodes := make([]int, len(c.Categories))
	for code, category := range c.Categories {
		sortedCodes[code], _ = slices.BinarySearch(sorted, category)
	}
	c.Categories = sorted
	return sortedCodes
}

package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

// MissingCategory is the category of a missing cell. It sorts first.
const MissingCategory = ""

// readNewSpelling reads a text cell that the column has not seen in this spelling, and returns its category's code.
func (c *column) readNewSpelling(cell string, line int) (float64, error) {
	category := c.categoryOf(cell)
	if c.firstText == "" && category != MissingCategory && !isNumber(cell) {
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
		c.spellings = append(c.spellings, nil)
	}
	if c.codes == nil {
		c.codes = map[string]int{}
	}
	c.codes[cell] = code
	c.counts[code]++
	c.spellings[code] = append(c.spellings[code], cell)
	return float64(code), nil
}

func (c *column) categoryOf(cell string) string {
	if c.isMissing(cell) {
		return MissingCategory
	}
	return categoryOf(cell, cmp.Or(c.decimalMark, c.fallbackMark, ','))
}

// giveUpCategories leaves out a column with too many categories, or refuses it if it is required or mostly numbers.
func (c *column) giveUpCategories() error {
	if c.required {
		return fmt.Errorf("column %q has more than the limit of %s categories", c.Name, words.Number(MaxCategories))
	}
	if err := c.checkNotNumeric(); err != nil {
		return err
	}
	c.leaveOut(asFreeText)
	return nil
}

// A column of this many different numbers and this few different words is numeric: the words mark missing values.
const (
	manyNumbers = 10
	fewWords    = 2
)

// checkNotNumeric refuses a column that looked like text at first, and turned out to hold numbers.
func (c *column) checkNotNumeric() error {
	if c.kind != textColumn || c.categorical || c.holdsCodes {
		return nil
	}
	var numberCells, wordCells, distinctNumbers, distinctWords int
	for code, category := range c.Categories {
		count := c.counts[code]
		if isNumber(category) {
			numberCells += count
			distinctNumbers++
		} else if category != MissingCategory && count > 0 {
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

// describeMerges returns a note such as "male = Male in sex" for each category that has several spellings.
func (c *column) describeMerges() []string {
	var notes []string
	for code, spellings := range c.spellings {
		if len(spellings) > 1 && c.Categories[code] != MissingCategory {
			notes = append(notes, DescribeMerge(spellings, c.Name))
		}
	}
	return notes
}

// DescribeMerge says that some spellings in a column count as one.
func DescribeMerge(spellings []string, column string) string {
	return strings.Join(spellings, " = ") + " in " + column
}

// sortCategories puts the categories in their final order, and returns the new code for each code that read gave.
func (c *column) sortCategories(addMissing bool) []int {
	type entry struct {
		category, loose, label string
		code                   int
	}
	const noCode = -1
	var entries []entry
	for code, category := range c.Categories {
		if c.counts[code] > 0 { // the others were only in rows that have been left out
			label := c.spellings[code][0]
			entries = append(entries, entry{category: category, loose: Loosely(category), label: label, code: code})
			addMissing = addMissing && category != MissingCategory
		}
	}
	if addMissing {
		entries = append(entries, entry{code: noCode})
	}
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.loose, b.loose), cmp.Compare(a.category, b.category))
	})

	sortedCodes := make([]int, len(c.Categories))
	c.Categories = nil
	for sortedCode, e := range entries {
		c.Categories = append(c.Categories, e.category)
		c.Labels = append(c.Labels, e.label)
		if e.code != noCode {
			sortedCodes[e.code] = sortedCode
		}
	}
	return sortedCodes
}

// Numerals holds how a numeric target is spelled, in case its numbers are classes.
type Numerals struct {
	Spellings []string
	Rows      []uint16 // indexes of Spellings

	indexes map[string]uint16
}

// add reports whether the spellings are still few enough for classes.
func (n *Numerals) add(cell []byte) bool {
	const maxSpellings = 4 * MaxCategories
	index, ok := n.indexes[string(cell)]
	if !ok {
		index = uint16(len(n.Spellings))
		n.Spellings = append(n.Spellings, string(cell))
		n.indexes[n.Spellings[index]] = index
	}
	n.Rows = append(n.Rows, index)
	return len(n.Spellings) <= maxSpellings
}

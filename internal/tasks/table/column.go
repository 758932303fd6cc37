package table

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

type columnKind int

const (
	undecidedColumn columnKind = iota // only missing cells so far
	numericColumn
	textColumn
	leftOutColumn
)

// A column reads the cells under one name, in every file.
type column struct {
	Column
	foldedName  string
	kind        columnKind
	required    bool // named in features or categorical, or the target: never left out
	categorical bool // text even if it holds numbers
	feedsModel  bool // a trained one, so its kind is given
	whyLeftOut  string

	onlyEmptyIsMissing bool // if it holds text
	holdsCodes         bool // such as 17599 and PC 17599, so that its text is no mistake
	holdsTimes         bool // by which the rows could be a series
	idSign             idSign
	symbols

	decimalMark  byte // in the current file, or unknownMark
	fallbackMark byte // for a cell such as 1,234 when nothing proves a mark; unknownMark makes that an error

	// While rows are read, a category's code is its index in Categories, which is not yet sorted.
	codes     map[string]int // by cell, in every spelling seen
	counts    []int          // by code
	spellings [][]string     // by code
	firstText string         // the first cell that is no number, as describeCell gives it
}

func (c *column) leaveOut(reason string) {
	c.kind = leftOutColumn
	c.whyLeftOut = reason
}

// A sampleSummary counts the kinds of cells in a sample of a column.
type sampleSummary struct {
	present, numbers, dates int
	compactMonths           int
	low, high               float64 // of the numbers
	foreignDates            int
	daysOfForeignDates      map[int]bool
}

func (c *column) summarize(cells []string) sampleSummary {
	summary := sampleSummary{low: math.Inf(1), high: math.Inf(-1), daysOfForeignDates: map[int]bool{}}
	var writtenDates verdicts
	for _, cell := range cells {
		if isMissing(cell) {
			continue
		}
		summary.present++
		cell = c.withoutUnit(cell)
		x, isNumeric := parseWithEitherMark(cell)
		switch {
		case isNumeric:
			summary.numbers++
			summary.low = min(summary.low, x)
			summary.high = max(summary.high, x)
			summary.dates += oneIf(isCompactDate(cell))
			summary.compactMonths += oneIf(isCompactMonth(cell))
		case judge(&writtenDates, cell, isWrittenDate):
			summary.dates++
		case !c.required && strings.ContainsFunc(cell, isDigit):
			if day := dayOfForeignDate(cell); day > 0 {
				summary.foreignDates++
				summary.daysOfForeignDates[day] = true
			}
		}
	}
	return summary
}

// inferKind decides from the first cells whether the column is numeric, text, or of no use.
func (c *column) inferKind(cells []string) {
	if !c.categorical {
		c.Unit = commonUnit(cells)
	}
	sample := c.summarize(cells)
	isDates := holdsDates(c.Name, sample)
	isYears := areYears(sample.low, sample.high) && yearName().MatchString(c.Name)
	c.holdsTimes = (isDates || isYears) && !birthName().MatchString(c.Name)
	hasIDName := isIDName(c.Name)
	if !isDates && c.Unit == "" {
		codes := summarizeCodes(cells)
		c.holdsCodes = codes.areMixed() || (codes.arePadded() && !c.required)
		c.idSign = codes.sign(c.Name, hasIDName)
	}

	isText := 2*sample.numbers < sample.present
	switch {
	case !c.required && isDates:
		c.leaveOut(asDates)
	case !c.required && !isText && hasIDName:
		c.leaveOut(asID)
	case c.categorical || c.holdsCodes || isText:
		c.kind = textColumn
		c.Kept = keptSpellings(cells, c.onlyEmptyIsMissing)
	case sample.present > 0:
		c.kind = numericColumn
		c.Offset = offsetFor(sample.low, sample.high)
	}
}

// offsetFor keeps the digits of numbers that differ by under 1% of their size, such as 1700000001 and 1700000002.
func offsetFor(low, high float64) float64 {
	if high-low < math.Abs(low)/100 {
		return low
	}
	return 0
}

func (c *column) withoutUnit(cell string) string {
	if c.Unit == "" {
		return cell
	}
	return strings.TrimSpace(strings.TrimSuffix(cell, c.Unit))
}

// firstProvenMark returns the decimal mark of the first cell that proves one, or unknownMark.
func (c *column) firstProvenMark(cells []string) byte {
	if c.kind != numericColumn {
		return unknownMark
	}
	for _, cell := range cells {
		if mark := provenMark(c.withoutUnit(cell)); mark != unknownMark {
			return mark
		}
	}
	return unknownMark
}

// read returns a cell's number, NaN for a missing number, or its category's code.
func (c *column) read(cell []byte, line int) (float64, error) {
	switch c.kind {
	case numericColumn:
		if x, ok := parsePlainOrMissing(cell, c.decimalMark); ok {
			return x, nil
		}
		return c.readFormattedNumber(c.withoutUnit(string(cell)), line)
	case textColumn:
		if code, ok := c.codes[string(cell)]; ok {
			c.counts[code]++
			return float64(code), nil
		}
		return c.readNewSpelling(string(cell), line)
	case undecidedColumn:
		if isMissing(string(cell)) {
			return math.NaN(), nil
		}
		c.inferKind([]string{string(cell)})
		return c.read(cell, line)
	default:
		return 0, nil
	}
}

// parsePlainOrMissing reads those cells of a numeric column that can neither be a mistake nor decide its mark.
func parsePlainOrMissing(cell []byte, mark byte) (float64, bool) {
	if x, ok := parsePlain(cell, mark); ok {
		return x, math.Abs(x) <= maxMagnitude
	}
	return math.NaN(), isMissing(string(cell))
}

func (c *column) readFormattedNumber(cell string, line int) (float64, error) {
	if c.decimalMark == unknownMark && hasMark(cell) && isNumber(cell) {
		c.decimalMark = cmp.Or(provenMark(cell), c.fallbackMark)
		if c.decimalMark == unknownMark {
			return 0, fmt.Errorf(
				`%s could have a decimal point or a decimal comma; `+
					`set decimal = "." or "," under [data], or to predict give --decimal`,
				c.describeCell(cell, line))
		}
	}
	// If the mark is still unknown the cell has none, and either reads it.
	x, ok := parseNumber(cell, cmp.Or(c.decimalMark, ','))
	if !ok && c.feedsModel {
		return 0, fmt.Errorf("%s is not a number, as the model needs", c.describeCell(cell, line))
	}
	if !ok {
		return 0, notANumber(c.describeCell(cell, line))
	}
	if math.Abs(x) > maxMagnitude {
		return 0, fmt.Errorf("%s is beyond the limit of %g", c.describeCell(cell, line), maxMagnitude)
	}
	return x, c.noteSymbols(cell, x, line)
}

// describeCell says where a cell stands and what it holds.
func (c *column) describeCell(cell string, line int) string {
	const shownCharacters = 40
	return fmt.Sprintf("line %d, column %q: %q", line, c.Name, words.Shorten(cell, shownCharacters))
}

func notANumber(describedCell string) error {
	return fmt.Errorf("%s is not a number, though most of the column's values are; "+
		"fix the cell, list its text under missing, or the column under categorical or ignore", describedCell)
}

package table

import (
	"slices"
	"strings"
)

// isMissing recognizes the usual spellings of a missing value.
func isMissing(cell string) bool {
	const longestSpelling = 4
	isRuledOut := len(cell) > longestSpelling || (cell != "" && isDigit(cell[0]))
	return !isRuledOut && spellsMissing(cell)
}

func spellsMissing(cell string) bool {
	switch strings.ToLower(cell) {
	case "", "na", "n/a", "nan", "null", "?", "#n/a", "<na>", `\n`:
		return true
	}
	return false
}

// isMissing is that of the package, but for the spellings that are categories in this column.
func (c *column) isMissing(cell string) bool {
	return isMissing(cell) && !slices.Contains(c.Kept, cell)
}

// keptSpellings returns the spellings of a missing value that are categories in a text column.
func keptSpellings(cells []string, onlyEmptyIsMissing bool) []string {
	if onlyEmptyIsMissing {
		return []string{"NA", "Na", "na", "N/A", "n/a", "NaN", "nan", "NULL", "null", "?", "#N/A", "<NA>", `\N`}
	}
	if holdsAbbreviations(cells) {
		return []string{"NA"}
	}
	return nil
}

// holdsAbbreviations recognizes a column such as EU, APAC and NA, in which NA is one more abbreviation.
func holdsAbbreviations(cells []string) bool {
	const (
		shortest = 2
		longest  = 5
	)
	someAreNoWords := false
	for _, cell := range cells {
		if isMissing(cell) {
			continue
		}
		isCapitals := !strings.ContainsFunc(cell, func(r rune) bool { return r < 'A' || r > 'Z' })
		if !isCapitals || len(cell) < shortest || len(cell) > longest {
			return false
		}
		isRegion := slices.Contains([]string{"APAC", "EMEA", "LATAM"}, cell)
		someAreNoWords = someAreNoWords || isRegion || !isWord(strings.ToLower(cell))
	}
	return someAreNoWords
}

// A missingList holds the user's own spellings of a missing cell. Those that are numbers match by value.
type missingList struct {
	texts   []string
	numbers []float64
	mark    byte // for a cell that reads both ways
}

func newMissingList(options Options, separator byte) missingList {
	list := missingList{texts: options.Missing, mark: '.'}
	if options.Decimal == "," || (options.Decimal == "" && separator == ';') {
		list.mark = ','
	}
	for _, text := range options.Missing {
		if x, ok := parseWithEitherMark(text); ok {
			list.numbers = append(list.numbers, x)
		}
	}
	return list
}

func (m *missingList) hasNumber(cell []byte) bool {
	x, ok := parsePlain(cell, m.mark)
	if !ok && hasMark(string(cell)) {
		x, ok = parseNumber(string(cell), m.mark)
		if !ok {
			x, ok = parseWithEitherMark(string(cell))
		}
	}
	return ok && slices.Contains(m.numbers, x)
}

// blankIfListed returns an empty cell for one that the list holds.
func blankIfListed[T cellText](cell T, missing *missingList) T {
	for _, text := range missing.texts {
		if strings.EqualFold(text, string(cell)) {
			return cell[:0]
		}
	}
	if missing.numbers != nil && missing.hasNumber([]byte(cell)) {
		return cell[:0]
	}
	return cell
}

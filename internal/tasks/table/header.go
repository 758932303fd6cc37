package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

// A layout says how one file is arranged.
type layout struct {
	separator  byte
	names      []string // "" for a column without a name
	headerLine int      // the data starts after this line
}

// separators is in order of preference: a comma may be a decimal comma, and a space may be anything.
const separators = "\t;|, "

// headerSearchRows is how far down a header is looked for.
const headerSearchRows = 100

// A layoutSearch looks for the header. It keeps its near misses, for when no layout fits well.
type layoutSearch struct {
	noHeader  bool
	wanted    []string // a header holds one of these names
	uneven    []layout // whose rows are not as wide as their header
	widestRow []string // of those that start a table: most likely the header, though it lacks the target
}

// findLayout tries each separator on the head of a file, and prefers one whose rows are as wide as its header.
func findLayout(head []byte, noHeader bool, wanted []string) (layout, error) {
	search := layoutSearch{noHeader: noHeader, wanted: wanted}
	for _, separator := range []byte(separators) {
		if bytes.IndexByte(head, separator) < 0 {
			continue
		}
		rows, err := firstRows(head, separator)
		if errors.Is(err, errEncoding) { // any other error may be this separator's fault
			return layout{}, err
		}
		if separator == '\t' && mostHaveSpacedNumbers(rows) {
			if found, ok := search.tryAnyBlanks(head); ok {
				return found, nil
			}
		}
		if separator == ' ' && search.sawTable() {
			break
		}
		if found, ok := search.try(rows, separator); ok {
			return found, nil
		}
	}
	return search.bestNearMiss()
}

// tryAnyBlanks takes tabs for spaces. The header must then name every cell: one more would be half of a tab's cell.
func (s *layoutSearch) tryAnyBlanks(head []byte) (layout, bool) {
	rows, _ := firstRows(head, ' ') // the rows that it could read are enough to judge by
	aside := layoutSearch{noHeader: s.noHeader, wanted: s.wanted}
	found, ok := aside.try(rows, ' ')
	return found, ok && found.names[0] != ""
}

// A headRow is a row from the head of a file.
type headRow struct {
	cells []string
	line  int
}

func firstRows(head []byte, separator byte) ([]headRow, error) {
	var rows []headRow
	err := eachHeadRow(head, separator, headerSearchRows, func(row splitRow) {
		rows = append(rows, headRow{cells: asStrings(row.cells), line: row.line})
	})
	return rows, err
}

// mostHaveSpacedNumbers recognizes a file in which tabs are just more spaces: its cells hold several numbers each.
func mostHaveSpacedNumbers(rows []headRow) bool {
	holdsSeveralNumbers := func(cell string) bool {
		parts := strings.Fields(cell)
		return len(parts) > 1 && mostlyNumbers(parts) && !isNumber(cell) && !isWrittenDate(cell)
	}
	count := 0
	for _, row := range rows {
		count += oneIf(slices.ContainsFunc(row.cells, holdsSeveralNumbers))
	}
	return 2*count > len(rows)
}

func (s *layoutSearch) sawTable() bool { return len(s.uneven) > 0 || len(s.widestRow) > 1 }

// try takes each row in turn for the header, and returns the first layout that the rows below it fit.
func (s *layoutSearch) try(rows []headRow, separator byte) (layout, bool) {
	for i, row := range rows {
		if countFilled(row.cells) > countFilled(s.widestRow) && mostHaveWidth(rows[i:], len(row.cells)) {
			s.widestRow = row.cells
		}
		if countFilled(row.cells) < 2 {
			continue
		}

		below := rows[i+1:]
		candidate := layout{separator: separator, names: row.cells, headerLine: row.line}
		switch {
		case s.noHeader:
			candidate.names = numberedNames(len(row.cells))
			candidate.headerLine = row.line - 1
		case !couldBeHeader(row.cells, s.wanted):
			continue
		case hasRowNames(below, len(row.cells)):
			candidate.names = append([]string{""}, row.cells...)
		}
		if mostHaveWidth(below, len(candidate.names)) {
			return candidate, true
		}
		s.uneven = append(s.uneven, candidate)
	}
	return layout{}, false
}

// A noHeaderError says that there is a table, but that no row holds a wanted name.
type noHeaderError struct{ error }

// bestNearMiss returns the widest uneven layout, since reading by it will name the row at fault.
// If there is none, it says what is wrong with the file.
func (s *layoutSearch) bestNearMiss() (layout, error) {
	switch {
	case len(s.uneven) > 0:
		byWidth := func(a, b layout) int { return cmp.Compare(len(a.names), len(b.names)) }
		return slices.MaxFunc(s.uneven, byWidth), nil
	case len(s.widestRow) < 2:
		return layout{}, errors.New(
			"found no rows of two or more columns, separated by commas, semicolons, tabs or bars")
	case mostlyNumbers(s.widestRow):
		return layout{}, noHeaderError{error: fmt.Errorf("no row holds the target's name %q; "+
			"if the file has no header, set header = false and number the target from 1 to %d",
			s.wanted[0], len(s.widestRow))}
	default:
		return layout{}, noHeaderError{error: words.Unknown("target column", s.wanted[0], s.widestRow)}
	}
}

func numberedNames(columns int) []string {
	names := make([]string, columns)
	for i := range names {
		names[i] = strconv.Itoa(i + 1)
	}
	return names
}

func couldBeHeader(cells, wanted []string) bool {
	isPresent := make(map[string]bool, len(wanted)) // by folded name
	for _, name := range wanted {
		isPresent[fold(name)] = false
	}
	for _, cell := range cells {
		if _, isWanted := isPresent[fold(cell)]; isWanted {
			isPresent[fold(cell)] = true
		}
	}
	found := slices.IndexFunc(wanted, func(name string) bool { return isPresent[fold(name)] })
	if found < 0 {
		return false
	}
	// A name such as 15 also turns up among the data. pandas numbers unnamed columns 0, 1, 2.
	isData := isNumber(wanted[found]) && mostlyNumbers(cells) && !countsUp(cells)
	return !isData
}

func mostlyNumbers(cells []string) bool {
	numbers := 0
	for _, cell := range cells {
		if isNumber(cell) {
			numbers++
		}
	}
	return 2*numbers > countFilled(cells)
}

// countsUp reports whether the cells are consecutive integers, apart from the first, which may head an index.
func countsUp(cells []string) bool {
	if len(cells) <= 2 {
		return false
	}
	for i := 2; i < len(cells); i++ {
		previous, err := strconv.Atoi(cells[i-1])
		if err != nil || cells[i] != strconv.Itoa(previous+1) {
			return false
		}
	}
	return true
}

// mostHaveWidth reports whether there are rows, and three in four have the given width, apart from empty cells.
func mostHaveWidth(rows []headRow, width int) bool {
	fitting := 0
	for _, row := range rows {
		if len(row.cells) >= width && countFilled(row.cells[width:]) == 0 {
			fitting++
		}
	}
	return fitting > 0 && fitting >= len(rows)*3/4
}

// hasRowNames detects R's write.table, whose rows start with a unique name that the header omits.
func hasRowNames(rows []headRow, headerWidth int) bool {
	seen := map[string]bool{}
	lastCellIsUsed := false // if not, the rows merely end in a separator
	for _, row := range rows {
		name := row.cells[0]
		if len(row.cells) != headerWidth+1 || seen[name] {
			return false
		}
		seen[name] = true
		if row.cells[headerWidth] != "" {
			lastCellIsUsed = true
		}
	}
	return lastCellIsUsed
}

package table

import (
	"bytes"
	"fmt"

	"github.com/sweep/sweep/internal/support/words"
)

// This file recognizes the rows that do not fit the table.

func isNoteOrHeader[T cellText](cells []T, names []string) bool {
	return isNote(cells, len(names)) || isRepeatedHeader(cells, names)
}

// isNote reports whether a row has only text in its first cell, as a remark below a table has.
func isNote[T cellText](cells []T, columns int) bool {
	secondIsFilled := len(cells) > 1 && len(cells[1]) > 0 // as in most rows, which need no counting
	if len(cells[0]) == 0 || secondIsFilled || countFilled(cells) > 1 {
		return false
	}
	isRowWithOneGap := columns <= 2 && len(cells) > 1
	return !isRowWithOneGap && !isNumber(string(cells[0]))
}

// isRepeatedHeader recognizes the header where two files were joined, by its first two names and its last.
func isRepeatedHeader[T cellText](cells []T, names []string) bool {
	if len(cells) != len(names) || len(names) < 2 || names[1] == "" {
		return false
	}
	last := len(names) - 1
	matches := string(cells[0]) == names[0] && string(cells[1]) == names[1] && string(cells[last]) == names[last]
	return matches && !isNumber(names[1]) // numbers may match by chance
}

// hasStrayQuotes tells two stray quotes from a cell of several lines: the lines between them are as wide as the table.
func (l *layout) hasStrayQuotes(record []byte) bool {
	const minSeparators = 8 // fewer may fit by chance
	firstBreak := bytes.IndexByte(record, '\n')
	if firstBreak < 0 || l.separator == ' ' {
		return false
	}
	lastBreak := bytes.LastIndexByte(record, '\n')
	innerLines := record[firstBreak+1 : lastBreak+1]
	separator := []byte{l.separator}
	for line := range bytes.Lines(innerLines) {
		if bytes.Count(line, separator) != len(l.names)-1 {
			return false
		}
	}
	return bytes.Count(innerLines, separator) >= minSeparators
}

func (l *layout) checkQuotes(record []byte, line int) error {
	if !l.hasStrayQuotes(record) {
		return nil
	}
	swallowed := words.Count(bytes.Count(record, []byte("\n")), "row")
	return fmt.Errorf("line %d: a quote opens a cell that holds the next %s of the table; is it a stray one?",
		line, swallowed)
}

// checkWidth lets a row differ from the header only by empty cells, or by columns without a name.
func (l *layout) checkWidth(row splitRow) error {
	cells := len(row.cells)
	columns := len(l.names)
	if cells > columns && countFilled(row.cells[columns:]) > 0 {
		return fmt.Errorf("line %d has %d cells, but the table has %d columns; a cell that holds %q needs quotes",
			row.line, cells, columns, l.separator)
	}
	if cells < columns && countFilled(l.names[cells:]) > 0 {
		return fmt.Errorf("line %d has %d cells, but the table has %d columns", row.line, cells, columns)
	}
	return nil
}

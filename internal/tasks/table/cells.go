package table

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// cellText is a cell in either form: as bytes it needs no copy, and as a string it can be kept.
type cellText interface{ string | []byte }

// insideQuote stands for the end of a cell or a record when the data stops before a quote is closed.
const insideQuote = -1

// cellEnd returns where the cell that begins at start ends, or insideQuote.
func cellEnd(data []byte, start int, separator byte) int {
	end := start
	for end < len(data) && data[end] == ' ' {
		end++
	}
	if end < len(data) && data[end] == '"' {
		end = closingQuote(data, end)
		if end < 0 {
			return insideQuote
		}
	}
	for end < len(data) && data[end] != separator && data[end] != '\n' && data[end] != '\r' {
		end++
	}
	return end
}

// closingQuote returns the index of the quote that closes the one at opening, or insideQuote.
func closingQuote(data []byte, opening int) int {
	for i := opening + 1; i < len(data); i++ {
		if data[i] != '"' {
			continue
		}
		if i+1 == len(data) || data[i+1] != '"' {
			return i
		}
		i++ // two quotes stand for one
	}
	return insideQuote
}

// appendCells adds a record's cells, trimmed.
func appendCells(cells [][]byte, record []byte, separator byte) [][]byte {
	start := 0
	for start <= len(record) {
		end := cellEnd(record, start, separator)
		cells = append(cells, trimCell(record[start:end]))
		start = end + 1
	}
	return cells
}

// trimCell strips spaces and quotes from a cell.
func trimCell(cell []byte) []byte {
	if len(cell) == 0 || (isNeverTrimmed(cell[0]) && isNeverTrimmed(cell[len(cell)-1])) {
		return cell
	}
	cell = bytes.TrimSpace(cell)
	last := len(cell) - 1
	if last > 0 && cell[0] == '"' && cell[last] == '"' {
		cell = cell[1:last]
		if bytes.IndexByte(cell, '"') >= 0 { // ReplaceAll would copy every cell
			cell = bytes.ReplaceAll(cell, []byte(`""`), []byte(`"`))
		}
	}
	return bytes.TrimSpace(cell)
}

// isNeverTrimmed is a quick test for most cells: in ASCII, every space comes before the quote.
func isNeverTrimmed(b byte) bool { return '"' < b && b < utf8.RuneSelf }

// countFilled counts the cells that are not empty.
func countFilled[T cellText](cells []T) int {
	count := 0
	for _, cell := range cells {
		if len(cell) > 0 {
			count++
		}
	}
	return count
}

func totalLength(cells [][]byte) int {
	length := 0
	for _, cell := range cells {
		length += len(cell)
	}
	return length
}

// asStrings copies some cells into parts of one string, which takes one allocation.
func asStrings(cells [][]byte) []string {
	var joined strings.Builder
	joined.Grow(totalLength(cells))
	for _, cell := range cells {
		joined.Write(cell)
	}
	rest := joined.String()
	texts := make([]string, len(cells))
	for i, cell := range cells {
		texts[i] = rest[:len(cell)]
		rest = rest[len(cell):]
	}
	return texts
}

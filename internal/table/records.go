package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
)

// records splits text into rows of trimmed cells. Unlike encoding/csv it takes any line end and
// spaces around quotes, and it allocates nothing for a row.
type records struct {
	scanner   *bufio.Scanner
	separator byte
	cells     [][]byte // valid until the next row
	line      int      // on which the row starts
	nextLine  int
}

func newRecords(text io.Reader, separator byte) *records {
	r := &records{scanner: bufio.NewScanner(text), separator: separator, nextLine: 1}
	r.scanner.Buffer(make([]byte, 64<<10), maxRecord)
	r.scanner.Split(r.split)
	return r
}

// next moves to the next row that is not empty.
func (r *records) next() bool {
	for r.scanner.Scan() {
		for _, cell := range r.cells {
			if len(cell) > 0 {
				return true
			}
		}
	}
	return false
}

var errEncoding = errors.New(`the text is not UTF-8; name its encoding under [data], such as encoding = "windows-1252"`)

func (r *records) err() error {
	switch err := r.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return fmt.Errorf("line %d: a row is longer than the limit of %d MiB; is a quote left open?", r.nextLine, maxRecord>>20)
	case err != nil:
		return fmt.Errorf("line %d: %w", r.nextLine, err)
	}
	return nil
}

// split is a bufio.SplitFunc that leaves the row in r.cells.
func (r *records) split(data []byte, atEOF bool) (int, []byte, error) {
	if len(data) == 0 {
		return 0, nil, nil
	}
	r.cells = r.cells[:0]
	end, breaks := 0, 0
	for more := true; more; {
		start := end
		for start < len(data) && data[start] == ' ' {
			start++
		}
		end = start
		if start < len(data) && data[start] == '"' {
			if end = closingQuote(data, start); end < 0 && atEOF {
				return 0, nil, errors.New("a quote is never closed")
			} else if end < 0 {
				return 0, nil, nil
			}
			breaks += bytes.Count(data[start:end], []byte("\n"))
		}
		for end < len(data) && data[end] != r.separator && (data[end] > '\r' || data[end] != '\n' && data[end] != '\r') {
			end++
		}
		r.cells = append(r.cells, clean(data[start:end]))
		if more = end < len(data) && data[end] == r.separator; more {
			end++
		}
	}
	if end+1 >= len(data) && !atEOF {
		return 0, nil, nil
	}
	if !utf8.Valid(data[:end]) || bytes.IndexByte(data[:end], 0) >= 0 {
		return 0, nil, errEncoding
	}
	if bytes.HasPrefix(data[end:], []byte("\r\n")) {
		end++
	}
	r.line, r.nextLine = r.nextLine, r.nextLine+1+breaks
	return min(end+1, len(data)), data[:0], nil
}

func closingQuote(data []byte, open int) int {
	for i := open + 1; i < len(data); i++ {
		if data[i] == '"' {
			if i+1 == len(data) || data[i+1] != '"' {
				return i
			}
			i++
		}
	}
	return -1
}

// clean strips spaces and quotes from a cell.
func clean(cell []byte) []byte {
	if n := len(cell); n == 0 || cell[0] > '"' && cell[0] < utf8.RuneSelf && cell[n-1] > ' ' && cell[n-1] < utf8.RuneSelf {
		return cell
	}
	cell = bytes.TrimSpace(cell)
	if n := len(cell); n >= 2 && cell[0] == '"' && cell[n-1] == '"' {
		if cell = cell[1 : n-1]; bytes.IndexByte(cell, '"') >= 0 {
			cell = bytes.ReplaceAll(cell, []byte(`""`), []byte(`"`))
		}
	}
	return bytes.TrimSpace(cell)
}

// A row is a copy of a record.
type row struct {
	cells []string
	line  int
}

// firstRows returns up to n rows from the start of a file, and the error that ended them early.
func firstRows(head []byte, separator byte, n int) ([]row, error) {
	var rows []row
	r := newRecords(bytes.NewReader(head), separator)
	for len(rows) < n && r.next() {
		cells := make([]string, len(r.cells))
		for i, cell := range r.cells {
			cells[i] = string(cell)
		}
		rows = append(rows, row{cells, r.line})
	}
	return rows, r.err()
}

// filled counts the cells that are not empty.
func filled[T string | []byte](cells []T) (n int) {
	for _, cell := range cells {
		if len(cell) > 0 {
			n++
		}
	}
	return n
}

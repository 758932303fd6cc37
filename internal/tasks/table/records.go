package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"
)

// records cuts text into rows. Unlike encoding/csv it takes any line end and spaces around quotes,
// and it allocates nothing for a row.
type records struct {
	*bufio.Scanner
	separator byte
	line      int // on which the row starts
	nextLine  int
}

func newRecords(text io.Reader, separator byte) *records {
	r := &records{Scanner: bufio.NewScanner(filling{text}), separator: separator, nextLine: 1}
	r.Buffer(make([]byte, 32<<10), maxRecord)
	r.Split(r.split)
	return r
}

// filling reads all that is asked for. After each short read, a scanner would split a long row again from its start.
type filling struct{ io.Reader }

func (f filling) Read(buffer []byte) (n int, err error) {
	for n < len(buffer) && err == nil {
		var more int
		more, err = f.Reader.Read(buffer[n:])
		n += more
	}
	return n, err
}

var errEncoding = errors.New(`the text is not UTF-8; name its encoding under [data], such as encoding = "windows-1252"`)

func (r *records) err() error {
	switch err := r.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return fmt.Errorf("line %d: a row is longer than the limit of %d MiB; is a quote left open?", r.nextLine, maxRecord>>20)
	case err != nil:
		return fmt.Errorf("line %d: %w", r.nextLine, err)
	}
	return nil
}

func (r *records) split(data []byte, atEOF bool) (int, []byte, error) {
	if len(data) == 0 {
		return 0, nil, nil
	}
	line := data
	if i := bytes.IndexByte(line, '\n'); i >= 0 {
		line = line[:i]
	}
	if i := bytes.IndexByte(line, '\r'); i >= 0 {
		line = line[:i]
	}
	end, breaks := len(line), 0
	if bytes.IndexByte(line, '"') >= 0 {
		for end = cellEnd(data, 0, r.separator); end >= 0 && end < len(data) && data[end] == r.separator; {
			end = cellEnd(data, end+1, r.separator)
		}
		if end < 0 && atEOF {
			return 0, nil, errors.New("a quote is never closed")
		}
		breaks = bytes.Count(data[:max(end, 0)], []byte("\n"))
	}
	if (end < 0 || end+1 >= len(data)) && !atEOF {
		return 0, nil, nil
	}
	record := data[:end]
	if !utf8.Valid(record) || bytes.IndexByte(record, 0) >= 0 {
		return 0, nil, errEncoding
	}
	if bytes.HasPrefix(data[end:], []byte("\r\n")) {
		end++
	}
	r.line, r.nextLine = r.nextLine, r.nextLine+1+breaks
	return min(end+1, len(data)), record, nil
}

// cellEnd returns where the cell that begins at start ends, or -1 inside a quote.
func cellEnd(data []byte, start int, separator byte) int {
	end := start
	for end < len(data) && data[end] == ' ' {
		end++
	}
	if end < len(data) && data[end] == '"' {
		if end = closingQuote(data, end); end < 0 {
			return -1
		}
	}
	for end < len(data) && data[end] != separator && data[end] != '\n' && data[end] != '\r' {
		end++
	}
	return end
}

// appendCells adds a record's trimmed cells.
func appendCells(cells [][]byte, record []byte, separator byte) [][]byte {
	for start := 0; start <= len(record); {
		end := cellEnd(record, start, separator)
		cells, start = append(cells, clean(record[start:end])), end+1
	}
	return cells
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
	if len(cell) == 0 || int8(cell[0]) > '"' && int8(cell[len(cell)-1]) > '"' { // visible ASCII at both ends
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

// A row is a record's cells.
type row struct {
	cells []string
	line  int
}

const enoughRows, enoughBytes = 40, 128 << 10

// eachFirstRow visits up to n rows that are not empty from the start of a file, and returns the error
// that ended them early. Of very wide rows it visits fewer. They all share one slice of cells.
func eachFirstRow(head []byte, separator byte, n int, visit func(row)) error {
	var cells [][]byte
	var joined []byte
	var texts []string
	r := newRecords(bytes.NewReader(head), separator)
	for rows, size := 0, 0; rows < n && (rows < enoughRows || size < enoughBytes) && r.Scan(); {
		if cells = appendCells(cells[:0], r.Bytes(), separator); filled(cells) == 0 {
			continue
		}
		joined, texts = joined[:0], texts[:0]
		for _, cell := range cells {
			joined = append(joined, cell...)
		}
		rest := string(joined)
		for _, cell := range cells {
			texts, rest = append(texts, rest[:len(cell)]), rest[len(cell):]
		}
		rows, size = rows+1, size+len(joined)+len(cells)
		visit(row{texts, r.line})
	}
	return r.err()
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

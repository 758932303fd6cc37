package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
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
	ends      []int32 // scratch
}

func newRecords(text io.Reader, separator byte) *records {
	r := &records{scanner: bufio.NewScanner(filling{text}), separator: separator, nextLine: 1}
	r.scanner.Buffer(make([]byte, 128<<10), maxRecord)
	r.scanner.Split(r.split)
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
	line := data
	if i := bytes.IndexByte(line, '\n'); i >= 0 {
		line = bytes.TrimSuffix(line[:i], []byte("\r"))
	}
	end, breaks := len(line), 0
	if len(line) == len(data) && !atEOF && bytes.IndexByte(data, '\r') < 0 {
		return 0, nil, nil
	} else if len(line) < len(data) && bytes.IndexByte(line, '"') < 0 && bytes.IndexByte(line, '\r') < 0 && r.separator != ' ' {
		r.splitPlain(line)
	} else if end, breaks = r.splitQuoted(data); end < 0 && atEOF {
		return 0, nil, errors.New("a quote is never closed")
	} else if end < 0 {
		return 0, nil, nil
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

// splitPlain notes the separators without a branch, since the processor cannot guess where cells end.
func (r *records) splitPlain(line []byte) {
	r.ends = slices.Grow(r.ends[:0], len(line)+1)[:len(line)+1]
	ends, separator, n := r.ends, r.separator, 0
	for i, c := range line {
		ends[n] = int32(i)
		n += bit(c == separator)
	}
	ends[n] = int32(len(line))
	r.cells = slices.Grow(r.cells[:0], n+1)[:n+1]
	start := int32(0)
	for i, end := range ends[:n+1] {
		if r.cells[i], start = line[start:end], end+1; !isClean(r.cells[i]) {
			r.cells[i] = clean(r.cells[i])
		}
	}
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// splitQuoted returns where the row ends, or -1 inside a quote, and the line breaks within it.
func (r *records) splitQuoted(data []byte) (end, breaks int) {
	for r.cells = r.cells[:0]; ; end++ {
		for end < len(data) && data[end] == ' ' {
			end++
		}
		start := end
		if start < len(data) && data[start] == '"' {
			if end = closingQuote(data, start); end < 0 {
				return -1, 0
			}
			breaks += bytes.Count(data[start:end], []byte("\n"))
		}
		for end < len(data) && data[end] != r.separator && data[end] != '\n' && data[end] != '\r' {
			end++
		}
		if r.cells = append(r.cells, clean(data[start:end])); end == len(data) || data[end] != r.separator {
			return end, breaks
		}
	}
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

// isClean is a quick test for a cell that starts and ends in visible ASCII.
func isClean(cell []byte) bool {
	return len(cell) == 0 || int8(cell[0]) > '"' && int8(cell[len(cell)-1]) > '"'
}

// clean strips spaces and quotes from a cell.
func clean(cell []byte) []byte {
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
// Of very wide rows it returns fewer.
func firstRows(head []byte, separator byte, n int) ([]row, error) {
	const enoughRows, enoughBytes = 40, 128 << 10
	var rows []row
	size := 0
	r := newRecords(bytes.NewReader(head), separator)
	for len(rows) < n && (len(rows) < enoughRows || size < enoughBytes) && r.next() {
		cells := make([]string, len(r.cells))
		for i, cell := range r.cells {
			cells[i], size = string(cell), size+len(cell)+1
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

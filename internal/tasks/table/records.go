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

// A recordScanner cuts text into records, each the text of one row. Unlike encoding/csv it takes any line end and
// spaces around quotes, and it allocates nothing for a row.
type recordScanner struct {
	*bufio.Scanner
	separator byte
	line      int // on which the current record starts
	nextLine  int
}

func newRecordScanner(text io.Reader, separator byte) *recordScanner {
	const firstBufferBytes = 32 << 10
	if separator == ' ' {
		text = tabsAsSpaces{Reader: text}
	}
	s := &recordScanner{Scanner: bufio.NewScanner(fullReader{Reader: text}), separator: separator, nextLine: 1}
	s.Buffer(make([]byte, firstBufferBytes), maxRecordBytes)
	s.Split(s.split)
	return s
}

// tabsAsSpaces is for a file that is separated by any blank space.
type tabsAsSpaces struct{ io.Reader }

func (r tabsAsSpaces) Read(buffer []byte) (int, error) {
	n, err := r.Reader.Read(buffer)
	for i, b := range buffer[:n] {
		if b == '\t' {
			buffer[i] = ' '
		}
	}
	return n, err
}

// A fullReader reads all that is asked for. After each short read, a scanner would split a long row from its start.
// io.ReadFull would not do: it reports the text's end with the error that gzip gives for a truncated file.
type fullReader struct{ io.Reader }

func (r fullReader) Read(buffer []byte) (int, error) {
	total := 0
	for total < len(buffer) {
		n, err := r.Reader.Read(buffer[total:])
		total += n
		if err != nil {
			return total, err
		}
	}
	return total, nil
}

var errEncoding = errors.New(`the text is not UTF-8; name its encoding under [data], such as ` +
	`encoding = "windows-1252", or to predict with --encoding`)

// errWithLine returns what ended the scan early, if anything did.
func (s *recordScanner) errWithLine() error {
	err := s.Err()
	if err == nil {
		return nil
	}
	if errors.Is(err, bufio.ErrTooLong) {
		return fmt.Errorf("line %d: a row is longer than the limit of %d MiB; is a quote left open?",
			s.nextLine, maxRecordBytes>>20)
	}
	return fmt.Errorf("line %d: %w", s.nextLine, err)
}

// split is a bufio.SplitFunc.
func (s *recordScanner) split(data []byte, atEOF bool) (advance int, record []byte, err error) {
	if len(data) == 0 {
		return 0, nil, nil
	}
	end, quotedBreaks := recordEnd(data, s.separator)
	if end == insideQuote && atEOF {
		return 0, nil, errors.New("a quote is never closed")
	}
	// It takes two bytes after the record to tell CR from CR LF.
	needsMore := end == insideQuote || end+len("\r\n") > len(data)
	if needsMore && !atEOF {
		return 0, nil, nil
	}

	record = data[:end]
	if !utf8.Valid(record) || bytes.IndexByte(record, 0) >= 0 {
		return 0, nil, errEncoding
	}
	advance = min(end+1, len(data))
	if bytes.HasPrefix(data[end:], []byte("\r\n")) {
		advance++
	}
	s.line = s.nextLine
	s.nextLine += 1 + quotedBreaks
	return advance, record, nil
}

// recordEnd returns where the first record of data ends, or insideQuote, and how many line feeds its cells hold.
func recordEnd(data []byte, separator byte) (end, quotedBreaks int) {
	line := data
	if i := bytes.IndexByte(line, '\n'); i >= 0 {
		line = line[:i]
	}
	if i := bytes.IndexByte(line, '\r'); i >= 0 {
		line = line[:i]
	}
	if bytes.IndexByte(line, '"') < 0 {
		return len(line), 0
	}

	start := 0
	for {
		end = cellEnd(data, start, separator)
		if end == insideQuote {
			return insideQuote, 0
		}
		if end == len(data) || data[end] != separator {
			return end, bytes.Count(data[:end], []byte("\n"))
		}
		start = end + 1
	}
}

// Of very wide rows, a few tell enough.
const (
	minHeadRows     = 40
	enoughHeadBytes = 128 << 10
)

// eachHeadRow visits up to maxRows rows that are not empty, and returns the error that ended them early.
// A row's cells last only for its visit.
func eachHeadRow(head []byte, separator byte, maxRows int, visit func(splitRow)) error {
	records := newRecordScanner(bytes.NewReader(head), separator)
	var cells [][]byte
	rows := 0
	size := 0
	for rows < maxRows && (rows < minHeadRows || size < enoughHeadBytes) && records.Scan() {
		record := records.Bytes()
		cells = slices.Grow(cells[:0], 1+bytes.Count(record, []byte{separator}))
		cells = appendCells(cells, record, separator)
		textBytes := totalLength(cells)
		if textBytes == 0 {
			continue
		}
		visit(splitRow{cells: cells, line: records.line})
		rows++
		size += textBytes + len(cells)
	}
	return records.errWithLine()
}

package table

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Options are the settings under [data] that say how to read a file.
type Options struct {
	Target                        string
	Features, Ignore, Categorical []string
	Missing                       []string // further spellings of an empty cell
	NoHeader                      bool
	Encoding                      string // by default UTF-8, or UTF-16 with a byte-order mark
	Decimal                       string // "." or ","; by default the cells decide
}

// blanked returns nothing for a cell that the options call missing.
func blanked[T string | []byte](cell T, missing []string) T {
	for _, marker := range missing {
		if strings.EqualFold(marker, string(cell)) {
			return cell[:0]
		}
	}
	return cell
}

// The start of a file decides its layout and which columns are numeric.
const (
	headBytes  = 2 << 20
	sampleRows = 1000
)

// A reader builds one table from a main file and any further files with the same columns.
type reader struct {
	Options
	table      *Table
	target     *column
	features   []*column // sorted by name
	unused     []*column
	untargeted int // rows left out
}

// Read reads the named files. The first decides what the columns are.
func Read(open func(name string) (fs.File, error), o Options, names ...string) (*Table, error) {
	r := reader{Options: o}
	for _, name := range names {
		file, err := open(name)
		if err != nil {
			return nil, err
		}
		err = r.readFile(file, name)
		if err = errors.Join(err, file.Close()); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return r.finish(names[0])
}

func decode(file io.Reader, name, encodingName string) (text io.Reader, err error) {
	if strings.HasSuffix(strings.ToLower(name), ".gz") {
		if file, err = gzip.NewReader(file); err != nil {
			return nil, err
		}
	}
	named := encoding.Nop
	if encodingName != "" {
		if named, err = htmlindex.Get(encodingName); err != nil {
			return nil, fmt.Errorf(`unknown encoding %q; try "utf-8", "windows-1252" or "utf-16le"`, encodingName)
		}
	}
	return transform.NewReader(bufio.NewReaderSize(file, 64<<10), unicode.BOMOverride(named.NewDecoder())), nil
}

func (r *reader) readFile(file io.Reader, name string) error {
	text, err := decode(file, name, r.Encoding)
	if err != nil {
		return err
	}
	buffered := bufio.NewReaderSize(text, headBytes)
	head, err := buffered.Peek(headBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	wholeLines := head
	if len(head) == headBytes {
		wholeLines = head[:bytes.LastIndexAny(head, "\r\n")+1]
	}
	l, err := findLayout(wholeLines, r.Options)
	if err != nil {
		return err
	}
	columns, err := r.match(l, sample(wholeLines, l, r.Missing))
	if err != nil {
		return err
	}
	before := len(r.table.Targets)
	rows := rowReader{reader: r, layout: l, columns: columns}
	if err := rows.readAll(newRecords(buffered, l.separator)); err != nil {
		return err
	}
	if len(r.table.Targets) == before {
		return fmt.Errorf("no row has a value for the target %q", r.target.Name)
	}
	if rows.leaveOutSums(before); before == 0 {
		return r.leaveOutUseless()
	}
	return nil
}

// sample returns the first cells of each column.
func sample(head []byte, l layout, missing []string) [][]string {
	cells := make([][]string, len(l.names))
	for i := range cells {
		cells[i] = make([]string, 0, min(sampleRows, enoughRows+enoughBytes/len(cells)))
	}
	_ = eachFirstRow(head, l.separator, searchRows+sampleRows, func(r row) { // reading the rows meets any error again
		if r.line > l.lastLine && len(r.cells) >= len(cells) && !isAside(r.cells, l) && len(cells[0]) < sampleRows {
			for i := range cells {
				cells[i] = append(cells[i], blanked(r.cells[i], missing))
			}
		}
	})
	return cells
}

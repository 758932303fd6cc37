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
	OnlyEmptyIsMissing            bool     // in a text column, so that NA is a category
	Group, Time                   string   // the columns that decide the split; by default they are looked for
	NoGroup, NoTime               bool
	NoHeader                      bool
	Encoding                      string // by default UTF-8, or UTF-16 with a byte-order mark
	Decimal                       string // "." or ","; by default the cells decide
}

// The head of a file, which is its start, decides its layout and which columns are numeric.
const (
	headBytes  = 2 << 20
	sampleRows = 1000
)

// A reader builds one table from a main file and any further files with the same columns.
type reader struct {
	options  Options
	table    *Table // nil until the main file's columns are chosen
	target   *column
	features []*column // sorted by name; one for each cell of the table's rows
	unused   []*column // left out before any row was read
	keys     []*key    // while the main file is read

	rowsWithoutTarget int
	crowdedRows       int // of the main file, from countCrowdedRows
}

// Read reads the named files. The first decides what the columns are.
func Read(open func(name string) (fs.File, error), options Options, names ...string) (*Table, error) {
	r := reader{options: options}
	for _, name := range names {
		file, err := open(name)
		if err != nil {
			return nil, err
		}
		readErr := r.readFile(file, name)
		if err := errors.Join(readErr, file.Close()); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	if err := r.finish(); err != nil {
		return nil, fmt.Errorf("%s: %w", names[0], err)
	}
	return r.table, nil
}

func (r *reader) readFile(file io.Reader, name string) error {
	text, head, err := openText(file, name, r.options.Encoding)
	if err != nil {
		return err
	}
	rows, err := r.startFile(head)
	if err != nil {
		return err
	}
	if err := rows.readAll(text); err != nil {
		return err
	}
	if len(r.table.Targets) == rows.firstRow {
		return fmt.Errorf("no row has a value for the target %q", r.target.Name)
	}
	rows.leaveOutSums()
	if rows.firstRow == 0 {
		return r.leaveOutUselessColumns()
	}
	return nil
}

// startFile learns from a file's head how to read its rows.
func (r *reader) startFile(head []byte) (*rowReader, error) {
	layout, err := findLayout(head, r.options.NoHeader, []string{r.options.Target})
	if err != nil {
		return nil, err
	}
	header, err := newHeader(layout.names)
	if err != nil {
		return nil, err
	}
	missing := newMissingList(r.options, layout.separator)
	sample := newSample(head, layout, &missing)
	if r.table == nil {
		if err := r.chooseColumns(header, sample); err != nil {
			return nil, err
		}
	} else {
		r.table.Ends = append(r.table.Ends, len(r.table.Targets))
	}
	columns, err := r.locateColumns(header)
	if err != nil {
		return nil, err
	}
	chooseDecimalMarks(columns, sample, layout.separator, r.options.Decimal)
	firstRow := len(r.table.Targets)
	return &rowReader{reader: r, layout: layout, columns: columns, missing: &missing, firstRow: firstRow}, nil
}

// openText returns a file's text, and its head.
func openText(file io.Reader, name, encodingName string) (text io.Reader, head []byte, err error) {
	decoded, err := decode(file, name, encodingName)
	if err != nil {
		return nil, nil, err
	}
	var buffer bytes.Buffer
	buffer.Grow(int(min(sizeOf(file), headBytes)) + bytes.MinRead)
	if _, err := buffer.ReadFrom(io.LimitReader(decoded, headBytes)); err != nil {
		return nil, nil, err
	}
	start := buffer.Bytes()
	head = start
	if len(start) == headBytes { // its last line may be cut off
		head = start[:bytes.LastIndexAny(start, "\r\n")+1]
	}
	return io.MultiReader(bytes.NewReader(start), decoded), head, nil
}

// sizeOf returns the size of a file, or 0 if it is not known.
func sizeOf(reader io.Reader) int64 {
	file, ok := reader.(fs.File)
	if !ok {
		return 0
	}
	info, err := file.Stat()
	if err != nil {
		return 0
	}
	return max(0, info.Size())
}

// decode returns a file's text as UTF-8.
func decode(file io.Reader, name, encodingName string) (io.Reader, error) {
	if strings.HasSuffix(strings.ToLower(name), ".gz") {
		unzipped, err := gzip.NewReader(file)
		if err != nil {
			return nil, err
		}
		file = unzipped
	}
	textEncoding := encoding.Nop
	if encodingName != "" {
		named, err := htmlindex.Get(encodingName)
		if err != nil {
			return nil, fmt.Errorf(`unknown encoding %q; try "utf-8", "windows-1252" or "utf-16le"`, encodingName)
		}
		textEncoding = named
	}
	const bufferBytes = 16 << 10 // the decoder alone would read in small pieces
	buffered := bufio.NewReaderSize(file, bufferBytes)
	return transform.NewReader(buffered, unicode.BOMOverride(textEncoding.NewDecoder())), nil
}

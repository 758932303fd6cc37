package table

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"regexp"
	"slices"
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
	NoHeader                      bool
	Encoding                      string // by default UTF-8, or UTF-16 with a byte-order mark
	Decimal                       string // "." or ","; by default the cells decide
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
	head, err := io.ReadAll(io.LimitReader(text, headBytes))
	if err != nil {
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
	columns, err := r.match(l, sample(wholeLines, l))
	if err != nil {
		return err
	}
	before := len(r.table.Targets)
	if err := r.readRows(newRecords(io.MultiReader(bytes.NewReader(head), text), l.separator), l, columns); err != nil {
		return err
	}
	if len(r.table.Targets) == before {
		return fmt.Errorf("no row has a value for the target %q", r.target.Name)
	}
	if before == 0 {
		return r.leaveOutUseless()
	}
	return nil
}

// sample returns the first cells of each column.
func sample(head []byte, l layout) [][]string {
	rows, _ := firstRows(head, l.separator, searchRows+sampleRows) // reading the rows meets any error again
	cells, taken := make([][]string, len(l.names)), 0
	for _, r := range rows {
		if r.line > l.lastLine && len(r.cells) >= len(cells) && !isAside(r.cells, l) && taken < sampleRows {
			for i := range cells {
				cells[i] = append(cells[i], r.cells[i])
			}
			taken++
		}
	}
	return cells
}

// isAside reports whether a row is a note below the table, or the header again where two files were joined.
func isAside[T string | []byte](cells []T, l layout) bool {
	if len(cells) > 1 && len(cells[1]) > 0 {
		return len(cells) == len(l.names) && string(cells[1]) == l.names[1] && string(cells[0]) == l.names[0] &&
			!isNumber(l.names[1]) && string(cells[len(cells)-1]) == l.names[len(cells)-1]
	}
	return len(cells[0]) > 0 && filled(cells) == 1 && (len(cells) == 1 || len(l.names) > 2) && !isNumber(string(cells[0]))
}

var totalLabel = regexp.MustCompile(`(?i)^((grand )?totals?|sum|average|mean|median):?$`)

// A source says which cell of a row a column reads. The target comes first, then the features.
type source struct {
	*column
	cell int
}

func (r *reader) readRows(rows *records, l layout, columns []source) error {
	// Rows such as "Total" are held back: at the end they are a spreadsheet's sums, and otherwise data.
	type heldRow struct {
		cells [][]byte
		line  int
	}
	var held []heldRow
	for rows.next() {
		switch first := rows.cells[0]; {
		case rows.line <= l.lastLine:
		case isAside(rows.cells, l):
			r.untargeted++
		case len(first) > 2 && first[0] > '9' && len(held) < 8 && totalLabel.Match(first) && !hasCategory(columns, first):
			held = append(held, heldRow{line: rows.line})
			for _, cell := range rows.cells {
				held[len(held)-1].cells = append(held[len(held)-1].cells, slices.Clone(cell))
			}
		default:
			for _, row := range append(held, heldRow{rows.cells, rows.line}) {
				if err := r.addRow(row.cells, row.line, l, columns); err != nil {
					return err
				}
			}
			held = slices.Grow(held[:0], 1)
		}
	}
	for _, row := range held {
		r.table.Notes = append(r.table.Notes, fmt.Sprintf("line %d (%s)", row.line, row.cells[0]))
	}
	return rows.err()
}

func hasCategory(columns []source, firstCell []byte) bool {
	return slices.ContainsFunc(columns, func(s source) bool { _, ok := s.codes[string(firstCell)]; return ok && s.cell == 0 })
}

func (r *reader) addRow(cells [][]byte, line int, l layout, columns []source) error {
	if width := len(l.names); len(cells) != width && (len(cells) > width && filled(cells[width:]) > 0 || len(cells) < width && filled(l.names[len(cells):]) > 0) {
		hint := ""
		if len(cells) > width {
			hint = fmt.Sprintf("; a cell that holds %q needs quotes", l.separator)
		}
		return fmt.Errorf("line %d has %d cells, but the table has %d columns%s", line, len(cells), width, hint)
	}
	if isMissing(string(cells[columns[0].cell])) {
		r.untargeted++
		return nil
	}
	if (len(r.table.Targets)+1)*len(columns) > MaxCells {
		return fmt.Errorf("line %d: the data passes the limit of %d GiB in memory; choose fewer features or rows", line, MaxCells>>28)
	}
	row := r.table.Append(0)
	for i, c := range columns {
		x, ok := 0.0, false
		if c.kind == numeric {
			x, ok = plainNumber(cells[c.cell], c.mark)
		}
		if !ok || math.Abs(x) > largest {
			var err error
			if x, err = c.read(cells[c.cell], line); err != nil {
				return err
			}
		}
		if i == 0 {
			r.table.Targets[len(r.table.Targets)-1] = x
		} else {
			row[i-1] = float32(x - c.Offset)
		}
	}
	return nil
}

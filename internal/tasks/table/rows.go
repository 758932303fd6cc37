package table

import (
	"bytes"
	"fmt"
	"runtime"
	"slices"

	"github.com/sweep/sweep/internal/support/words"
)

// A source says which cell of a row a column reads. The target comes first, then the features.
type source struct {
	*column
	cell int
}

// A rowReader adds the rows of one file to the table, in order.
type rowReader struct {
	*reader
	layout
	columns []source
	// held are rows such as "Total". At the end they are a spreadsheet's sums, and otherwise data.
	held  []heldRow
	lines []int32 // of the rows added
}

type heldRow struct {
	cells [][]byte
	line  int
}

// readAll cuts the rows into batches, whose numbers other goroutines read while this one goes on.
func (r *rowReader) readAll(rows *records) error {
	plan := r.plan()
	var busy []*batch
	for next, more := new(batch), true; more || len(busy) > 0; {
		if more {
			more = next.fill(rows, r.lastLine)
			go next.parse(plan)
			if busy = append(busy, next); more && len(busy) < min(2*runtime.GOMAXPROCS(0), 16) {
				next = new(batch)
				continue
			}
		}
		next, busy = busy[0], busy[1:]
		if err := r.addBatch(next); err != nil {
			return err
		}
	}
	for _, row := range r.held {
		r.table.Notes = append(r.table.Notes, fmt.Sprintf("line %d (%s)", row.line, row.cells[0]))
	}
	return rows.err()
}

func (r *rowReader) addBatch(b *batch) error {
	<-b.parsed
	for _, row := range b.rows {
		if !row.regular {
			if err := r.addRecord(b.text[row.start:row.end], row.line); err != nil {
				return err
			}
			continue
		}
		if err := r.addHeld(); err != nil {
			return err
		}
		if err := r.addCells(row.numbers, b.others[row.firstOther:row.lastOther], row.line); err != nil {
			return err
		}
	}
	return nil
}

// addRecord takes a row of any shape.
func (r *rowReader) addRecord(record []byte, line int) error {
	switch cells := appendCells(nil, slices.Clone(record), r.separator); {
	case filled(cells) == 0:
	case r.swallowsRows(record):
		return fmt.Errorf("line %d: a quote opens a cell that holds the next %s of the table; is it a stray one?", line, words.Count(bytes.Count(record, []byte("\n")), "row"))
	case isAside(cells, r.layout):
		r.untargeted++
	case len(r.held) < 12 && isSummaryLabel(cells[0], len(r.held) > 0) && !r.hasCategory(cells[0]):
		r.held = append(r.held, heldRow{cells, line})
	default:
		r.held = append(r.held, heldRow{cells, line})
		return r.addHeld()
	}
	return nil
}

// isAside reports whether a row is a note below the table, or the header again where two files were joined.
func isAside[T string | []byte](cells []T, l layout) bool {
	if len(cells) > 1 && len(cells[1]) > 0 {
		return len(cells) == len(l.names) && string(cells[1]) == l.names[1] && string(cells[0]) == l.names[0] &&
			!isNumber(l.names[1]) && string(cells[len(cells)-1]) == l.names[len(cells)-1]
	}
	return len(cells[0]) > 0 && filled(cells) == 1 && (len(cells) == 1 || len(l.names) > 2) && !isNumber(string(cells[0]))
}

// swallowsRows tells two stray quotes from a cell of several lines: what lies between them is as wide as the table.
func (l layout) swallowsRows(record []byte) bool {
	const leastSeparators = 8
	start := bytes.IndexByte(record, '\n') + 1
	if start == 0 || l.separator == ' ' {
		return false
	}
	inside := record[start : bytes.LastIndexByte(record, '\n')+1]
	for line := range bytes.Lines(inside) {
		if bytes.Count(line, []byte{l.separator}) != len(l.names)-1 {
			return false
		}
	}
	return bytes.Count(inside, []byte{l.separator}) >= leastSeparators
}

func (r *rowReader) hasCategory(firstCell []byte) bool {
	return slices.ContainsFunc(r.columns, func(s source) bool { _, ok := s.codes[string(firstCell)]; return ok && s.cell == 0 })
}

func (r *rowReader) addHeld() error {
	for _, row := range r.held {
		cells, width := row.cells, len(r.names)
		if len(cells) > width && filled(cells[width:]) > 0 || len(cells) < width && filled(r.names[len(cells):]) > 0 {
			hint := ""
			if len(cells) > width {
				hint = fmt.Sprintf("; a cell that holds %q needs quotes", r.separator)
			}
			return fmt.Errorf("line %d has %d cells, but the table has %d columns%s", row.line, len(cells), width, hint)
		}
		if isMissing(string(blanked(cells[r.columns[0].cell], r.Missing))) {
			r.untargeted++
			continue
		}
		others := make([]otherCell, len(r.columns))
		for i, c := range r.columns {
			others[i] = otherCell{i, blanked(cells[c.cell], r.Missing)}
		}
		if err := r.addCells(nil, others, row.line); err != nil {
			return err
		}
	}
	r.held = r.held[:0]
	return nil
}

// addCells adds a row from the features that are numbers already, and the cells that are still to be read.
func (r *rowReader) addCells(numbers []float32, others []otherCell, line int) error {
	if (len(r.table.Targets)+1)*len(r.columns) > MaxCells {
		return fmt.Errorf("line %d: the data passes the limit of %d GiB in memory; choose fewer features or rows", line, MaxCells>>28)
	}
	row := r.table.Append(0)
	copy(row, numbers)
	r.lines = append(r.lines, int32(line))
	for _, other := range others {
		c := r.columns[other.column]
		switch x, err := c.read(other.text, line); {
		case err != nil:
			return err
		case other.column == 0:
			r.table.Targets[len(r.table.Targets)-1] = x
		default:
			row[other.column-1] = float32(x - c.Offset)
		}
	}
	return nil
}

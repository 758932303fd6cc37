package table

import (
	"fmt"
	"io"
	"runtime"
	"slices"
)

// A rowReader adds the rows of one file to the table, in order.
type rowReader struct {
	*reader
	layout
	columns  []fileColumn // the target, then the features
	missing  *missingList
	firstRow int     // of this file, in the table
	lines    []int32 // of this file's rows

	// heldRows have a label such as "Total". At the end of the file they are a spreadsheet's summary,
	// and if other rows follow they are data.
	heldRows []splitRow
}

// These are indexes of rowReader.columns.
const (
	targetColumn       = 0
	firstFeatureColumn = 1
)

// A splitRow is a row cut into its cells.
type splitRow struct {
	cells [][]byte
	line  int
}

const (
	maxPendingBatches = 16
	maxHeldRows       = 12
)

// readAll cuts the text into batches, which other goroutines parse while this one adds the earlier ones.
func (r *rowReader) readAll(text io.Reader) error {
	records := newRecordScanner(text, r.separator)
	plan := r.newParsePlan()
	maxPending := min(2*runtime.GOMAXPROCS(0), maxPendingBatches)
	var pending []*batch // oldest first
	more := true
	for more {
		next := new(batch)
		if len(pending) == maxPending {
			next = pending[0] // once its rows are added, its memory is used again
			pending = pending[1:]
			if err := r.addBatch(next); err != nil {
				return err
			}
		}
		more = next.fill(records, plan)
		go next.parse(plan)
		pending = append(pending, next)
	}
	for _, b := range pending {
		if err := r.addBatch(b); err != nil {
			return err
		}
	}

	for _, row := range r.heldRows {
		r.table.Notes = append(r.table.Notes, fmt.Sprintf("line %d (%s)", row.line, row.cells[0]))
	}
	return records.errWithLine()
}

func (r *rowReader) addBatch(b *batch) error {
	<-b.done
	for _, row := range b.rows {
		if !row.regular {
			if err := r.addIrregularRecord(b.text[row.start:row.end], row.line); err != nil {
				return err
			}
			continue
		}
		if err := r.addHeldRows(); err != nil {
			return err
		}
		if err := r.appendRow(row.numbers, b.unparsed[row.unparsedStart:row.unparsedEnd], row.line); err != nil {
			return err
		}
	}
	return nil
}

// addIrregularRecord takes a record of any shape.
func (r *rowReader) addIrregularRecord(record []byte, line int) error {
	record = slices.Clone(record) // a held row outlives its batch
	row := splitRow{cells: appendCells(nil, record, r.separator), line: line}
	if countFilled(row.cells) == 0 {
		return nil
	}
	if err := r.checkQuotes(record, line); err != nil {
		return err
	}
	if isNoteOrHeader(row.cells, r.names) {
		r.rowsWithoutTarget++
		return nil
	}
	if r.couldBeSummary(row) {
		r.heldRows = append(r.heldRows, row)
		return nil
	}
	if err := r.addHeldRows(); err != nil {
		return err
	}
	return r.addSplitRow(row)
}

// couldBeSummary reports whether a row has a label such as "Total" that no row of data has had.
func (r *rowReader) couldBeSummary(row splitRow) bool {
	label := row.cells[0]
	if len(r.heldRows) == maxHeldRows || !isSummaryLabel(label, len(r.heldRows) > 0) {
		return false
	}
	for _, c := range r.columns {
		_, isCategory := c.codes[string(label)]
		if isCategory && c.position == 0 {
			return false
		}
	}
	return true
}

func (r *rowReader) addHeldRows() error {
	for _, row := range r.heldRows {
		if err := r.addSplitRow(row); err != nil {
			return err
		}
	}
	r.heldRows = r.heldRows[:0]
	return nil
}

func (r *rowReader) addSplitRow(row splitRow) error {
	if err := r.checkWidth(row); err != nil {
		return err
	}
	target := blankIfListed(row.cells[r.columns[targetColumn].position], r.missing)
	if r.target.isMissing(string(target)) {
		r.rowsWithoutTarget++
		return nil
	}
	cells := make([]unparsedCell, len(r.columns))
	for i, c := range r.columns {
		cells[i] = unparsedCell{column: int32(i), text: blankIfListed(row.cells[c.position], r.missing)}
	}
	for position, text := range row.cells {
		if slices.ContainsFunc(r.keys, func(k *key) bool { return k.position == position }) {
			text = blankIfListed(text, r.missing)
			cells = append(cells, unparsedCell{column: keyColumn, position: int32(position), text: text})
		}
	}
	return r.appendRow(nil, cells, row.line)
}

// appendRow adds a row from the features that are parsed already, and the cells that are not.
func (r *rowReader) appendRow(numbers []float32, unparsed []unparsedCell, line int) error {
	row := len(r.table.Targets)
	if (row+1)*len(r.columns) > MaxCells {
		const cellsPerGiB = 1 << 28
		return fmt.Errorf("line %d: the data passes the limit of %d GiB in memory; choose fewer features or rows",
			line, MaxCells/cellsPerGiB)
	}
	features := r.table.Append(0)
	copy(features, numbers)
	r.lines = append(r.lines, int32(line))
	for _, cell := range unparsed {
		if cell.column == keyColumn {
			if err := r.readKeys(cell, line); err != nil {
				return err
			}
			continue
		}
		c := r.columns[cell.column]
		x, err := c.read(cell.text, line)
		if err != nil {
			return err
		}
		if cell.column == targetColumn {
			r.table.Targets[row] = x
			if r.table.Numerals != nil && !r.table.Numerals.add(cell.text) {
				r.table.Numerals = nil
			}
		} else {
			features[cell.column-firstFeatureColumn] = float32(x - c.Offset)
		}
	}
	return nil
}

func (r *rowReader) readKeys(cell unparsedCell, line int) error {
	for _, k := range r.keys {
		if k.position != int(cell.position) {
			continue
		}
		if err := k.read(cell.text, line); err != nil {
			return err
		}
	}
	return nil
}

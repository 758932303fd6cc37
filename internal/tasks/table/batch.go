package table

import "slices"

// A batch is some records whose plain numbers are read on a goroutine of their own. It changes no column:
// whatever could, such as a new category, is left for the rowReader.
type batch struct {
	text    []byte
	rows    []batchRow
	numbers []float32
	others  []otherCell
	parsed  chan struct{}
}

type batchRow struct {
	start, end, line int // in the text, and in the file
	// regular is set if the row is data beyond doubt. Only then do the rest hold.
	regular               bool
	numbers               []float32
	firstOther, lastOther int
}

// An otherCell is still to be read, by the source with that index.
type otherCell struct {
	column int
	text   []byte
}

// A plan says what becomes of each cell of a row, from what was known at the start of the file.
type plan struct {
	layout
	features int
	cells    []cellPlan
	missing  []string
}

type cellPlan struct {
	column  int  // among the sources; -1 for none
	numeric bool // and a feature
	direct  bool // its numbers can be read before the cell's end is known
	mark    byte
	offset  float64
}

func (r *rowReader) plan() *plan {
	p := &plan{r.layout, len(r.columns) - 1, slices.Repeat([]cellPlan{{column: -1}}, len(r.names)), r.Missing}
	markedByNumber := slices.ContainsFunc(r.Missing, isNumber)
	for i, c := range r.columns {
		if c.kind != leftOut {
			isNumeric := i > 0 && c.kind == numeric
			p.cells[c.cell] = cellPlan{i, isNumeric, isNumeric && c.mark != r.separator && !markedByNumber, c.mark, c.Offset}
		}
	}
	return p
}

// A batch is as large as makes the cost of its goroutine small.
const (
	batchBytes = 128 << 10
	batchRows  = 4096
)

// fill takes the next records after a line, and reports whether there may be more.
func (b *batch) fill(rows *records, after int) bool {
	b.text, b.rows, b.parsed = slices.Grow(b.text[:0], batchBytes), b.rows[:0], make(chan struct{})
	for len(b.text) < batchBytes*7/8 && len(b.rows) < batchRows {
		if !rows.Scan() {
			return false
		}
		if start := len(b.text); rows.line > after && len(rows.Bytes()) > 0 {
			b.text = append(b.text, rows.Bytes()...)
			b.rows = append(b.rows, batchRow{start: start, end: len(b.text), line: rows.line})
		}
	}
	return true
}

func (b *batch) parse(p *plan) {
	defer close(b.parsed)
	// A regular row has a byte for each feature, at least.
	b.numbers, b.others = slices.Grow(b.numbers[:0], min(len(b.rows)*p.features, len(b.text))), b.others[:0]
	for i := range b.rows {
		row := &b.rows[i]
		if record := b.text[row.start:row.end]; len(record) >= p.features && p.startsAsData(record) && !p.swallowsRows(record) {
			b.numbers = b.numbers[:len(b.numbers)+p.features]
			row.numbers, row.firstOther = b.numbers[len(b.numbers)-p.features:], len(b.others)
			row.regular = b.parseRow(p, record, row.numbers)
			row.lastOther = len(b.others)
		}
	}
}

// startsAsData tells from two cells that a row is neither an aside nor a total.
func (p *plan) startsAsData(record []byte) bool {
	end := cellEnd(record, 0, p.separator)
	if end == len(record) || isSummaryLabel(clean(record[:end]), true) {
		return false
	}
	second := clean(record[end+1 : cellEnd(record, end+1, p.separator)])
	return len(second) > 0 && string(second) != p.names[1]
}

// parseRow reports whether the row has a target and just the table's width.
func (b *batch) parseRow(p *plan, record []byte, numbers []float32) bool {
	start, separator := 0, p.separator
	for i := range p.cells {
		if start > len(record) {
			return false
		}
		c := &p.cells[i]
		if c.direct {
			if x, n, ok := shortDecimal(record[start:], c.mark); ok && (start+n == len(record) || record[start+n] == separator) {
				numbers[c.column-1], start = float32(x-c.offset), start+n+1
				continue
			}
		}
		end := cellEnd(record, start, separator)
		cell := blanked(clean(record[start:end]), p.missing)
		if start = end + 1; c.column == 0 && isMissing(string(cell)) {
			return false
		}
		if c.numeric {
			if x, ok := quickNumber(cell, c.mark); ok {
				numbers[c.column-1] = float32(x - c.offset)
				continue
			}
		}
		if c.column >= 0 {
			b.others = append(b.others, otherCell{c.column, cell})
		}
	}
	return start >= len(record)
}

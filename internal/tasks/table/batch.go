package table

import "slices"

// A batch is some records whose plain numbers are parsed on a goroutine of their own. It changes no column:
// whatever could, such as a new category, is left for the rowReader.
type batch struct {
	text     []byte // the records, one after another
	rows     []batchRow
	numbers  []float32      // the features of the rows
	unparsed []unparsedCell // of the rows
	labels   verdicts       // on the first cells
	done     chan struct{}  // closed when parse has returned
}

type batchRow struct {
	start, end int // of its record in the batch's text
	line       int

	// regular is set if the row is data beyond doubt. Only then do the other fields hold.
	regular                    bool
	numbers                    []float32
	unparsedStart, unparsedEnd int // its range of the batch's unparsed cells
}

// An unparsedCell is left for its column to read.
type unparsedCell struct {
	column   int32 // an index of rowReader.columns, or keyColumn
	position int32 // in the row, for a key
	text     []byte
}

// A parsePlan says what becomes of each cell of a row. It is a copy of what was known at the start of the file,
// so batches can use it while the columns change.
type parsePlan struct {
	layout
	features int
	unparsed int        // the cells of a row that are known to be left for the rowReader
	cells    []cellPlan // by position in the row
	missing  *missingList
}

type cellPlan struct {
	column      int  // an index of rowReader.columns, or noColumn
	isKey       bool // it is an id or a time
	numeric     bool // it belongs to a numeric feature
	parseFirst  bool // its number can be parsed before the cell's end is known
	decimalMark byte
	offset      float64
}

const (
	noColumn  = -1
	keyColumn = -2 // the cell is for the keys at its position
)

func (r *rowReader) newParsePlan() *parsePlan {
	plan := &parsePlan{
		layout:   r.layout,
		features: len(r.features),
		cells:    slices.Repeat([]cellPlan{{column: noColumn}}, len(r.names)),
		missing:  r.missing,
	}
	numberMeansMissing := plan.missing.numbers != nil
	for i, c := range r.columns {
		if c.kind == leftOutColumn {
			continue
		}
		numeric := i != targetColumn && c.kind == numericColumn
		plan.unparsed += oneIf(!numeric)
		plan.cells[c.position] = cellPlan{
			column:      i,
			numeric:     numeric,
			parseFirst:  numeric && c.decimalMark != r.separator && !numberMeansMissing,
			decimalMark: c.decimalMark,
			offset:      c.Offset,
		}
	}
	for _, k := range r.keys {
		plan.cells[k.position].isKey = true
		plan.cells[k.position].parseFirst = false
		plan.unparsed++
	}
	return plan
}

// A batch is just as large as makes the cost of its goroutine small, since new memory is slow.
const (
	batchCapacity = 64 << 10
	batchBytes    = batchCapacity * 7 / 8 // leaves room for the last record
	batchUnparsed = 4096
	batchRows     = 1024
)

// fill replaces the batch's records with the next ones below the header, and reports whether there may be more.
func (b *batch) fill(records *recordScanner, plan *parsePlan) bool {
	mostRows := min(batchRows, 1+batchUnparsed/plan.unparsed)
	b.text = slices.Grow(b.text[:0], batchCapacity)
	b.rows = slices.Grow(b.rows[:0], mostRows)
	b.done = make(chan struct{})
	for len(b.text) < batchBytes && len(b.rows) < mostRows {
		if !records.Scan() {
			return false
		}
		record := records.Bytes()
		if records.line <= plan.headerLine || len(record) == 0 {
			continue
		}
		start := len(b.text)
		b.text = append(b.text, record...)
		b.rows = append(b.rows, batchRow{start: start, end: len(b.text), line: records.line})
	}
	return true
}

func (b *batch) parse(plan *parsePlan) {
	defer close(b.done)
	// A regular row has at least a byte for each feature, so many short records cannot claim much memory.
	mostNumbers := min(len(b.rows)*plan.features, len(b.text))
	b.numbers = slices.Grow(b.numbers[:0], mostNumbers)
	b.unparsed = slices.Grow(b.unparsed[:0], len(b.rows)*plan.unparsed)
	for i := range b.rows {
		row := &b.rows[i]
		record := b.text[row.start:row.end]
		if len(record) < plan.features || !b.startsAsData(plan, record) || plan.hasStrayQuotes(record) {
			continue
		}
		used := len(b.numbers)
		b.numbers = b.numbers[:used+plan.features]
		row.numbers = b.numbers[used:]
		row.unparsedStart = len(b.unparsed)
		row.regular = b.parseRecord(plan, record, row.numbers)
		row.unparsedEnd = len(b.unparsed)
	}
}

// startsAsData tells from two cells that a row is not a note, a repeated header or a total.
func (b *batch) startsAsData(p *parsePlan, record []byte) bool {
	firstEnd := cellEnd(record, 0, p.separator)
	if firstEnd == len(record) {
		return false
	}
	first := trimCell(record[:firstEnd])
	isAnyLabel := func(cell []byte) bool { return isSummaryLabel(cell, true) }
	if couldBeLabel(first) && judge(&b.labels, first, isAnyLabel) {
		return false
	}
	secondEnd := cellEnd(record, firstEnd+1, p.separator)
	second := trimCell(record[firstEnd+1 : secondEnd])
	return len(second) > 0 && string(second) != p.names[1]
}

// parseRecord puts a record's plain numbers in features, and its other cells in b.unparsed.
// It reports whether the row has a target and just the table's width.
func (b *batch) parseRecord(plan *parsePlan, record []byte, features []float32) bool {
	separator := plan.separator
	start := 0
	for position := range plan.cells {
		if start > len(record) {
			return false
		}
		c := &plan.cells[position]
		if c.parseFirst {
			x, length, ok := parseShortDecimal(record[start:], c.decimalMark)
			end := start + length
			if ok && (end == len(record) || record[end] == separator) {
				features[c.column-firstFeatureColumn] = float32(x - c.offset)
				start = end + 1
				continue
			}
		}

		end := cellEnd(record, start, separator)
		cell := blankIfListed(trimCell(record[start:end]), plan.missing)
		start = end + 1
		if c.column == targetColumn && isMissing(string(cell)) {
			return false
		}
		if c.isKey {
			b.unparsed = append(b.unparsed, unparsedCell{column: keyColumn, position: int32(position), text: cell})
		}
		if c.numeric {
			if x, ok := parsePlainOrMissing(cell, c.decimalMark); ok {
				features[c.column-firstFeatureColumn] = float32(x - c.offset)
				continue
			}
		}
		if c.column != noColumn {
			b.unparsed = append(b.unparsed, unparsedCell{column: int32(c.column), text: cell})
		}
	}
	return start >= len(record)
}

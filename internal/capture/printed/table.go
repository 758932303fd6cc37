package printed

import (
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

const (
	// maxHeaders is how many header rows are remembered. The rows of several tables may alternate.
	maxHeaders = 4
	maxRow     = 4096
	borders    = "|│┃║"
)

// wholeRows label the row that is about all classes. Its values get the names of their columns alone.
var wholeRows = []string{"all", "overall"}

// tables reads rows by the header rows that came before them.
type tables struct {
	headers []header // the latest first
	// prefix is a heading such as "eval/" in a table of names and values.
	prefix string
}

// A header is a row of names. ends holds the offset in its line at which each ends.
type header struct {
	columns []*word
	ends    []int
}

var (
	cellBorder = words.Pattern(`\s*[` + borders + `]\s*`)
	cellGap    = words.Pattern(`\s*[\t,]\s*|\s{2,}`)
)

// cellsOf returns the ways to cut a line into cells: by its borders or wide gaps, and by any space.
func cellsOf(text string) (wide, narrow []string) {
	text = strings.TrimRight(strings.TrimSpace(text), ":")
	if strings.ContainsAny(text, borders) {
		return cellBorder().Split(strings.TrimSpace(strings.Trim(text, borders)), -1), nil
	}
	return cellGap().Split(text, -1), strings.Fields(text)
}

// read adds a row's values to the scanner's line, or remembers a header. It reports whether the text was a row.
func (t *tables) read(s *scanner, text string) bool {
	if len(text) > maxRow || s.line.numbered() {
		return false
	}
	if len(t.headers) == 0 && !s.line.mayBeHeader && !strings.ContainsAny(text, borders) {
		return false
	}
	wide, narrow := cellsOf(text)
	for _, h := range t.headers {
		if readRow(s, h.columns, wide) || readRow(s, h.columns, narrow) {
			return true
		}
	}
	for _, h := range t.headers {
		if len(narrow) < len(h.columns) && readRow(s, h.columns, h.align(text, narrow)) {
			return true
		}
	}
	if narrow == nil && t.readNameAndValue(s, wide) {
		return true
	}
	if len(narrow) != len(wide) {
		t.remember(headerOf(s, narrow, len(wide) > 1), endsOf(text, narrow))
	}
	t.remember(headerOf(s, wide, true), endsOf(text, wide))
	return false
}

func endsOf(text string, cells []string) []int {
	ends := make([]int, len(cells))
	end := 0
	for i, cell := range cells {
		end += strings.Index(text[end:], cell) + len(cell)
		ends[i] = end
	}
	return ends
}

// align returns the cells of a row that leaves some blank, by the column that each ends or begins with, or nil.
func (h header) align(text string, cells []string) []string {
	row := make([]string, len(h.columns))
	column := 0
	for i, end := range endsOf(text, cells) {
		for column < len(row) && h.ends[column] != end && h.start(column) != end-len(cells[i]) {
			column++
		}
		if column == len(row) {
			return nil
		}
		row[column] = cells[i]
		column++
	}
	return row
}

func (h header) start(column int) int { return h.ends[column] - len(h.columns[column].text) }

// readNameAndValue reads a row such as "│ test_acc │ 0.85 │".
func (t *tables) readNameAndValue(s *scanner, cells []string) bool {
	if len(cells) == 2 && cells[1] == "" && strings.HasSuffix(cells[0], "/") {
		t.prefix = strings.Clone(cells[0])
	}
	if len(cells) != 2 || cells[0] == "" || !isLetter(cells[0][0]) {
		return false
	}
	value, ok := parseNumber(cells[1])
	if ok {
		s.addNamed(cellName(s, t.prefix+cells[0]), value)
	}
	return ok
}

func (t *tables) remember(columns []*word, ends []int) {
	if columns == nil {
		return
	}
	t.headers = slices.DeleteFunc(t.headers, func(old header) bool { return len(old.columns) == len(columns) })
	t.headers = slices.Insert(t.headers[:min(len(t.headers), maxHeaders-1)], 0, header{columns: columns, ends: ends})
}

// headerOf returns the columns that the cells name, or nil if they are no header row.
// Cells that are not aligned could be a sentence, so most of them must be known words.
func headerOf(s *scanner, cells []string, aligned bool) []*word {
	var columns []*word
	known := 0
	for _, cell := range cells {
		if _, isNumber := parseNumber(cell); isNumber || len(cell) > maxName || strings.ContainsAny(cell, "=:") {
			return nil
		}
		column := cellName(s, cell)
		if column.headsColumn() {
			known++
		}
		columns = append(columns, column)
	}
	if len(columns) < 2 || known == 0 || !aligned && 2*known <= len(columns) {
		return nil
	}
	return columns
}

func cellName(s *scanner, cell string) *word {
	if !strings.Contains(cell, "(") { // the end of a group of columns
		cell = strings.TrimSuffix(cell, ")")
	}
	if strings.Contains(cell, " ") {
		cell = strings.ToLower(strings.Join(strings.Fields(cell), "_"))
	}
	return s.vocabulary.lookUp(cell)
}

// readRow adds the values of a row, if it fits the header. Words at its start, such as a class, join each name.
func readRow(s *scanner, columns []*word, cells []string) bool {
	labels := len(cells) - len(columns)
	numbered := slices.ContainsFunc(columns, (*word).countsSteps)
	if labels < 0 || labels > 1 || labels == 1 && numbered || !fitsHeader(columns, cells[labels:]) {
		return false
	}
	label := strings.Join(cells[:labels], "")
	s.line = line{text: s.line.text, redraw: s.line.redraw, pairs: s.line.pairs[:0]}
	s.shape = 0
	for i, cell := range cells[labels:] {
		column := columns[i]
		counted, length := progressAt(cell)
		value, isNumber := parseNumber(strings.TrimSuffix(cell, "%"))
		switch {
		case column.role >= epochWord && column.role <= foldWord && length > 0:
			s.count(column, counted)
		case isNumber && label != "" && !slices.Contains(wholeRows, strings.ToLower(label)):
			s.addNamed(cellName(s, label+" "+column.text), value)
		case isNumber && column.text != "":
			s.addNamed(column, value)
		case cell != "" && isLetter(cell[0]) && !column.measure && len(s.line.pairs) == 0:
			label = cell
		}
	}
	return true
}

// fitsHeader reports whether the cells under counters are counts, and those under metrics are numbers or missing.
func fitsHeader(columns []*word, cells []string) bool {
	numbers := 0
	for i, cell := range cells {
		_, isNumber := parseNumber(strings.TrimSuffix(cell, "%"))
		if isNumber || digitsAt(cell) > 0 {
			numbers++
			continue
		}
		missing := slices.Contains([]string{"", "-", "None", "No log", "N/A"}, cell)
		if columns[i].countsSteps() || columns[i].measure && !missing {
			return false
		}
	}
	return 2*numbers >= len(cells)
}

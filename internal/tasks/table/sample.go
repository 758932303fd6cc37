package table

import (
	"bytes"
	"strings"
	"time"

	"github.com/sweep/sweep/internal/support/cores"
)

// A sample holds the cells of a file's first rows of data. They lie in one text, since a string for each cell would
// take several times the memory of the file itself.
type sample struct {
	text        string
	bounds      []int32 // row after row: where each cell starts in the text, and then where the last one ends
	rows, width int
}

func newSample(head []byte, l layout, missing *missingList) *sample {
	s := &sample{width: len(l.names)}
	mostRows := min(sampleRows, minHeadRows+enoughHeadBytes/s.width)
	mostCells := min(mostRows*s.width, mostRows+bytes.Count(head, []byte{l.separator}))
	s.bounds = make([]int32, 1, 1+mostCells)
	var text strings.Builder
	text.Grow(min(len(head), enoughHeadBytes))
	// Reading the rows meets any error again, and reports it then.
	_ = eachHeadRow(head, l.separator, headerSearchRows+sampleRows, func(row splitRow) {
		isData := row.line > l.headerLine && len(row.cells) >= s.width && !isNoteOrHeader(row.cells, l.names)
		if !isData || s.rows == sampleRows {
			return
		}
		text.Grow(totalLength(row.cells)) // unlike Write, this doubles the room
		for _, cell := range row.cells[:s.width] {
			text.Write(blankIfListed(cell, missing))
			s.bounds = append(s.bounds, int32(text.Len()))
		}
		s.rows++
	})
	s.text = text.String()
	return s
}

// column returns the cells at a position of the rows.
func (s *sample) column(position int) []string {
	cells := make([]string, s.rows)
	s.readColumn(cells, position)
	return cells
}

func (s *sample) readColumn(cells []string, position int) {
	for row := range cells {
		index := row*s.width + position
		cells[row] = s.text[s.bounds[index]:s.bounds[index+1]]
	}
}

// eachColumn shares some columns among the cores, and visits each with its cells. A visit must not keep the slice.
func (s *sample) eachColumn(columns []fileColumn, timePerCell time.Duration, visit func(*column, []string)) {
	cores.Share(len(columns), time.Duration(s.rows)*timePerCell, func(from, to int) {
		cells := make([]string, s.rows)
		for _, c := range columns[from:to] {
			s.readColumn(cells, c.position)
			visit(c.column, cells)
		}
	})
}

package table

import (
	"bytes"
	"slices"
)

// A Visitor takes a row's identifiers and inputs. It must not keep the slices.
type Visitor func(identifiers []string, inputs []Cell) error

// Each visits the rows in order.
func (s *Scanner) Each(visit Visitor) error {
	var cells [][]byte
	for s.records.Scan() {
		record := s.records.Bytes()
		if s.records.line <= s.headerLine || len(record) == 0 {
			continue
		}
		if err := s.checkQuotes(record, s.records.line); err != nil {
			return err
		}
		cells = appendCells(cells[:0], record, s.separator)
		if err := s.take(splitRow{cells: cells, line: s.records.line}, visit); err != nil {
			return err
		}
	}
	s.PassedOver += len(s.heldRows)
	return s.records.errWithLine()
}

// take visits a row, unless it is no data or may prove to be a summary.
func (s *Scanner) take(row splitRow, visit Visitor) error {
	if s.isNoData(row.cells) {
		s.PassedOver++
		return nil
	}
	label := row.cells[0]
	if len(s.heldRows) < maxHeldRows && isSummaryLabel(label, len(s.heldRows) > 0) && !s.isCategory(label) {
		held := splitRow{line: row.line}
		for _, cell := range row.cells {
			held.cells = append(held.cells, slices.Clone(cell))
		}
		s.heldRows = append(s.heldRows, held)
		return nil
	}
	for _, held := range s.heldRows {
		if err := s.visitRow(held, visit); err != nil {
			return err
		}
	}
	s.heldRows = s.heldRows[:0]
	return s.visitRow(row, visit)
}

func (s *Scanner) isNoData(cells [][]byte) bool {
	if len(s.names) == 1 {
		return false
	}
	if countFilled(cells) == 0 || isRepeatedHeader(cells, s.names) {
		return true
	}
	if !isNote(cells, len(s.names)) {
		return false
	}
	// Without a target, a row of data may have nothing but its first cell.
	first := cells[0]
	isIdentifier := slices.Contains(s.identifiers, 0) && !bytes.Contains(first, []byte(" "))
	couldBeData := isIdentifier || s.isCategory(first) || isMissing(string(first))
	return len(cells) < len(s.names) || !couldBeData
}

// isCategory reports whether a row's first cell is a category that the model knows.
func (s *Scanner) isCategory(first []byte) bool {
	return slices.ContainsFunc(s.inputs, func(c fileColumn) bool {
		return c.position == 0 && slices.Contains(c.Categories, c.categoryOf(string(first)))
	})
}

func (s *Scanner) visitRow(row splitRow, visit Visitor) error {
	if err := s.checkWidth(row); err != nil {
		return err
	}
	for i, c := range s.inputs {
		text := blankIfListed(row.cells[c.position], &s.missing)
		if c.kind == textColumn {
			s.cells[i].Category = s.category(i, text)
			continue
		}
		number, err := c.read(text, row.line)
		if err != nil {
			return err
		}
		s.cells[i].Number = number
	}
	for i, position := range s.identifiers {
		s.texts[i] = ""
		if position < len(row.cells) {
			s.texts[i] = string(row.cells[position])
		}
	}
	return visit(s.texts, s.cells)
}

// category remembers the categories of a bounded number of spellings, since working one out takes long.
func (s *Scanner) category(input int, cell []byte) string {
	const maxSpellings = 4 * MaxCategories
	known := s.known[input]
	category, ok := known[string(cell)]
	if !ok {
		category = s.inputs[input].categoryOf(string(cell))
		if len(known) < maxSpellings {
			known[string(cell)] = category
		}
	}
	return category
}

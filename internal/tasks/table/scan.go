package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/sweep/sweep/internal/support/words"
)

// A Request says what to read from a table of rows to predict.
type Request struct {
	// Options are those with which the training file was read. The file need not have the target.
	Options
	// Inputs holds the columns that the file must have. One with categories is read as text.
	Inputs []Column
	// Identifiers names columns to pass on if the file has them. So is any column that is named like an id.
	Identifiers []string
	// FileColumns is the width of the training file, if that had no header. With MayBeWider it is the least width.
	FileColumns int
	MayBeWider  bool
	// UsualDecimal is the mark for a file that proves none.
	UsualDecimal string
}

// A Cell is an input's number, or its category. A missing number is NaN.
type Cell struct {
	Number   float64
	Category string
}

// A Scanner reads the rows of a table one by one, in memory that does not grow with their number.
type Scanner struct {
	// Identifiers names the columns that are passed on.
	Identifiers []string
	// PassedOver counts the empty rows, notes, repeated headers and totals that were no rows of data.
	PassedOver int

	layout
	records     *recordScanner
	missing     missingList
	inputs      []fileColumn
	identifiers []int               // positions
	known       []map[string]string // by input: the category of each spelling

	cells    []Cell
	texts    []string
	heldRows []splitRow // as in rowReader
}

// NewScanner reads a file's header. Its name says whether it is compressed.
func NewScanner(file io.Reader, name string, request Request) (*Scanner, error) {
	text, head, err := openText(file, name, request.Encoding)
	if err != nil {
		return nil, err
	}
	found, err := findInputLayout(head, request)
	if err != nil {
		return nil, err
	}
	s := &Scanner{
		layout:  found,
		records: newRecordScanner(text, found.separator),
		missing: newMissingList(request.Options, found.separator),
		cells:   make([]Cell, len(request.Inputs)),
	}
	sample := newSample(head, found, &s.missing)
	if err := s.locateInputs(request, sample); err != nil {
		return nil, err
	}
	s.chooseMarks(request, sample)
	s.locateIdentifiers(request, sample)
	return s, nil
}

// noSeparator is the separator of a file with one column.
const noSeparator = '\x1f'

func findInputLayout(head []byte, request Request) (layout, error) {
	var wanted []string
	for _, c := range request.Inputs {
		wanted = append(wanted, c.Name)
	}
	if single, ok := findSingleColumn(head, request); ok {
		return single, nil
	}
	found, err := findLayout(head, request.NoHeader, append(wanted, request.Target))
	if _, ok := errors.AsType[noHeaderError](err); ok {
		return layout{}, fmt.Errorf("no row names the model's columns: %s", words.List(wanted))
	}
	if err != nil || !request.NoHeader {
		return found, err
	}
	return numberAsInTraining(found, request)
}

// findSingleColumn recognizes a file that holds nothing but a model's only input.
func findSingleColumn(head []byte, request Request) (layout, bool) {
	rows, _ := firstRows(head, noSeparator) // findLayout meets any error again
	if len(request.Inputs) != 1 || len(rows) == 0 {
		return layout{}, false
	}
	name := request.Inputs[0].Name
	single := layout{separator: noSeparator, names: []string{name}}
	if request.NoHeader {
		return single, !bytes.ContainsAny(head, separators)
	}
	single.headerLine = rows[0].line
	return single, fold(rows[0].cells[0]) == fold(name)
}

// numberAsInTraining gives the columns of a file without a header the numbers that they had beside the target.
func numberAsInTraining(found layout, request Request) (layout, error) {
	width := len(found.names)
	target, _ := strconv.Atoi(request.Target)
	switch {
	case width == request.FileColumns, width > request.FileColumns && request.MayBeWider:
		return found, nil
	case width == request.FileColumns-1 && target > 0:
		found.names = slices.Delete(numberedNames(request.FileColumns), target-1, target)
		return found, nil
	default:
		return layout{}, fmt.Errorf("the file has %s, but the model's has %d with the target, and no header",
			words.Count(width, "column"), request.FileColumns)
	}
}

func (s *Scanner) locateInputs(request Request, sample *sample) error {
	h, err := newHeader(s.names)
	if err != nil {
		return err
	}
	var absent []string
	for _, input := range request.Inputs {
		c := &column{Column: input, foldedName: fold(input.Name), kind: numericColumn, feedsModel: true}
		if h.positions[c.foldedName] == nil {
			absent = append(absent, strconv.Quote(c.Name))
			continue
		}
		position, err := h.find(c)
		if err != nil {
			return err
		}
		if input.Categories != nil {
			c.kind = textColumn
		} else if c.Unit == "" {
			c.Unit = commonUnit(sample.column(position))
		}
		s.inputs = append(s.inputs, fileColumn{column: c, position: position})
		s.known = append(s.known, map[string]string{})
	}
	if absent != nil {
		return fmt.Errorf("the model needs %s that the file lacks: %s",
			words.Count(len(absent), "column"), words.List(absent))
	}
	return nil
}

func (s *Scanner) chooseMarks(request Request, sample *sample) {
	chooseDecimalMarks(s.inputs, sample, s.separator, request.Decimal)
	provesMark := slices.ContainsFunc(s.inputs, func(c fileColumn) bool { return c.decimalMark != unknownMark })
	if !provesMark {
		chooseDecimalMarks(s.inputs, sample, s.separator, request.UsualDecimal)
	}
}

func (s *Scanner) locateIdentifiers(request Request, sample *sample) {
	for position, name := range s.names {
		isSame := func(other string) bool { return fold(other) == fold(name) }
		isNamed := slices.ContainsFunc(request.Identifiers, isSame)
		isIndex := isBlankName(name) && countFilled(sample.column(position)) > 0
		if isNamed || isIndex || isIDName(name) {
			s.identifiers = append(s.identifiers, position)
			s.Identifiers = append(s.Identifiers, name)
		}
	}
	s.texts = make([]string, len(s.identifiers))
}

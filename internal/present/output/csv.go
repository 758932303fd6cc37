package output

import (
	"bufio"
	"encoding/csv"
	"errors"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

type csvWriter struct {
	out      *csv.Writer
	raw      *bufio.Writer // what out writes to
	terminal bool
	fields   []string // reused for each row
}

func (w *csvWriter) Columns(names []string) error {
	return w.Row(cellsOf(names))
}

func (w *csvWriter) Row(cells []any) error {
	w.fields = w.fields[:0]
	for _, cell := range cells {
		field := Text(cell)
		if !IsNumber(cell) && looksLikeFormula(field) {
			field = "'" + field
		}
		if w.terminal {
			field = words.Lines(field)
		}
		w.fields = append(w.fields, field)
	}
	if len(w.fields) == 1 && w.fields[0] == "" {
		return w.writeEmptyField()
	}
	return w.out.Write(w.fields)
}

// writeEmptyField quotes a row's only field. Left bare it would be a blank line, which readers skip.
func (w *csvWriter) writeEmptyField() error {
	w.out.Flush()
	_, err := w.raw.WriteString("\"\"\n")
	return err
}

func (w *csvWriter) Close() error {
	w.out.Flush()
	return errors.Join(w.out.Error(), w.raw.Flush())
}

// looksLikeFormula reports whether a spreadsheet would run the text.
func looksLikeFormula(text string) bool {
	text = strings.TrimLeft(text, " ")
	return text != "" && strings.ContainsAny(text[:1], "=+-@\t\r\n")
}

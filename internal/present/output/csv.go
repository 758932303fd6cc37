package output

import (
	"encoding/csv"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

type csvWriter struct {
	out      *csv.Writer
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
	return w.out.Write(w.fields)
}

func (w *csvWriter) Close() error {
	w.out.Flush()
	return w.out.Error()
}

// looksLikeFormula reports whether a spreadsheet would run the text.
func looksLikeFormula(text string) bool {
	text = strings.TrimLeft(text, " ")
	return text != "" && strings.ContainsAny(text[:1], "=+-@\t\r\n")
}

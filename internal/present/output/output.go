// Package output writes rows as a table, JSON, CSV or Markdown. Users' text stays text in each.
package output

import (
	"bufio"
	"encoding/csv"
	"encoding/hex"
	"encoding/json"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/sweep/sweep/internal/pick"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
)

// Formats lists the formats.
var Formats = []string{"table", "json", "csv", "markdown"}

// JSON is a cell that holds JSON text, which the JSON format nests.
type JSON string

// A Writer takes column names and then rows. A cell is nil, a bool, an integer, a float64, a string, bytes or JSON.
type Writer interface {
	Columns(names []string) error
	Row(cells []any) error
	Close() error
}

// New returns a writer for one of the Formats. On a terminal, CSV too spells out control characters.
func New(out io.Writer, format string, terminal bool) Writer {
	buffered := bufio.NewWriterSize(out, 32<<10)
	switch format {
	case "json":
		return &jsonWriter{out: buffered}
	case "csv":
		return &csvWriter{out: csv.NewWriter(buffered), terminal: terminal}
	}
	return &tableWriter{out: buffered, markdown: format == "markdown"}
}

// Write writes a whole table and closes the writer.
func Write(w Writer, columns []string, rows [][]any) error {
	err := w.Columns(columns)
	for i := 0; i < len(rows) && err == nil; i++ {
		err = w.Row(rows[i])
	}
	if err != nil {
		return err
	}
	return w.Close()
}

// Text writes a cell in full.
func Text(cell any) string {
	switch cell := cell.(type) {
	case nil:
		return ""
	case JSON:
		return string(cell)
	case []byte:
		return "x'" + hex.EncodeToString(cell) + "'"
	case int64:
		return strconv.FormatInt(cell, 10)
	case float64:
		if math.IsNaN(cell) {
			return ""
		}
		return strings.TrimPrefix(scalar.Text(cell), "+")
	}
	return scalar.Text(cell)
}

// Brief writes a cell for people: a fraction gets six digits.
func Brief(cell any) string {
	if x, ok := cell.(float64); ok && !math.IsNaN(x) && (x != math.Trunc(x) || math.Abs(x) > 1e15) {
		return strings.TrimPrefix(strconv.FormatFloat(x, 'g', 6, 64), "+")
	}
	return Text(cell)
}

// IsNumber reports whether a cell is aligned to the right.
func IsNumber(cell any) bool {
	switch cell.(type) {
	case int, int64, float64:
		return true
	}
	return false
}

type jsonWriter struct {
	out  *bufio.Writer
	keys []string
	rows int
}

// Columns numbers repeated names, since a JSON reader would keep only the last.
func (w *jsonWriter) Columns(names []string) error {
	seen := map[string]int{}
	for _, name := range names {
		if seen[name]++; seen[name] > 1 {
			name += ":" + strconv.Itoa(seen[name])
		}
		w.keys = append(w.keys, quote(name)+":")
	}
	return nil
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string cannot fail
	return string(quoted)
}

func (w *jsonWriter) Row(cells []any) error {
	line := []byte(",\n{")
	if w.rows++; w.rows == 1 {
		line[0] = '['
	}
	for i, cell := range cells {
		line = append(append(line, ","[:min(i, 1)]...), w.keys[i]...)
		switch value := cell.(type) {
		case string, []byte:
			line = append(line, quote(Text(cell))...)
		case nil:
			line = append(line, "null"...)
		case float64:
			if math.IsNaN(value) || math.IsInf(value, 0) {
				cell = "null"
			}
			line = append(line, Text(cell)...)
		default:
			line = append(line, Text(cell)...)
		}
	}
	_, err := w.out.Write(append(line, '}'))
	return err
}

func (w *jsonWriter) Close() error {
	_, _ = w.out.WriteString(pick.If(w.rows == 0, "[]\n", "\n]\n")) // Flush reports the error
	return w.out.Flush()
}

type csvWriter struct {
	out      *csv.Writer
	terminal bool
	record   []string
}

func (w *csvWriter) Columns(names []string) error { return w.Row(cellsOf(names)) }

func cellsOf(names []string) []any {
	cells := make([]any, len(names))
	for i, name := range names {
		cells[i] = name
	}
	return cells
}

func (w *csvWriter) Row(cells []any) error {
	w.record = w.record[:0]
	for _, cell := range cells {
		text := Text(cell)
		// A spreadsheet would run these as a formula.
		if start := strings.TrimLeft(text, " "); !IsNumber(cell) && start != "" && strings.IndexByte("=+-@\t\r\n", start[0]) >= 0 {
			text = "'" + text
		}
		if w.terminal {
			text = words.Lines(text)
		}
		w.record = append(w.record, text)
	}
	return w.out.Write(w.record)
}

func (w *csvWriter) Close() error {
	w.out.Flush()
	return w.out.Error()
}

// Package output writes rows as a table, JSON, CSV or Markdown. Users' text stays text in each, and each streams:
// its memory does not grow with the number of rows.
package output

import (
	"bufio"
	"encoding/csv"
	"io"
)

// Formats lists the formats.
var Formats = []string{"table", "json", "csv", "markdown"}

// A Writer takes column names and then rows. A cell is nil, a bool, an integer, a float64, a string, bytes or JSON.
type Writer interface {
	Columns(names []string) error
	Row(cells []any) error
	Close() error
}

const bufferBytes = 32 << 10

// New returns a writer for one of the Formats. On a terminal, CSV too spells out control characters.
func New(out io.Writer, format string, terminal bool) Writer {
	buffered := bufio.NewWriterSize(out, bufferBytes)
	switch format {
	case "json":
		return &jsonWriter{out: buffered}
	case "csv":
		return &csvWriter{out: csv.NewWriter(buffered), raw: buffered, terminal: terminal}
	default:
		return &tableWriter{out: buffered, markdown: format == "markdown"}
	}
}

// Write writes a whole table and closes the writer.
func Write(w Writer, columns []string, rows [][]any) error {
	if err := w.Columns(columns); err != nil {
		return err
	}
	for _, row := range rows {
		if err := w.Row(row); err != nil {
			return err
		}
	}
	return w.Close()
}

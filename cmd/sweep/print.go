package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/present/output"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
)

func newWriter(c *cli.Context) output.Writer {
	return output.New(os.Stdout, c.String("format"), isTerminal(os.Stdout))
}

func printRows(c *cli.Context, columns []string, rows [][]any) error {
	return output.Write(newWriter(c), columns, rows)
}

// orEmpty makes an empty cell of a zero value.
func orEmpty[T comparable](value T) any {
	var zero T
	if value == zero {
		return nil
	}
	return value
}

// forPeople reports whether the format allows titles and several tables.
func forPeople(c *cli.Context) bool {
	return c.String("format") != "json" && c.String("format") != "csv"
}

// A page prints titled tables with a blank line between them.
type page struct {
	*cli.Context
	started bool
}

func (p *page) title(title string) error {
	text := words.Line(title)
	if p.String("format") == "markdown" {
		text = "### " + output.Markdown(text) + "\n"
	}
	if p.started {
		text = "\n" + text
	}
	p.started = true
	_, err := fmt.Println(text)
	return err
}

func (p *page) table(title string, columns []string, rows [][]any) error {
	if err := p.title(title); err != nil {
		return err
	}
	return printRows(p.Context, columns, rows)
}

// jsonColumns are the columns of the view runs that hold JSON.
var jsonColumns = []string{"params", "final", "command", "tags"}

// A runWriter writes rows of the view runs. It marks the jsonColumns, so that the JSON format nests them.
type runWriter struct {
	output.Writer
	names []string
}

func (w *runWriter) Columns(names []string) error {
	w.names = names
	return w.Writer.Columns(names)
}

func (w *runWriter) Row(cells []any) error {
	for i, cell := range cells {
		if text, ok := cell.(string); ok && slices.Contains(jsonColumns, w.names[i]) {
			cells[i] = output.JSON(text)
		}
	}
	return w.Writer.Row(cells)
}

// pairs writes the JSON of a config as name=value name=value.
func pairs(object string) string {
	var texts []string
	for name, literal := range scalar.Fields(object) {
		texts = append(texts, name+"="+output.Brief(scalar.FromLiteral(literal)))
	}
	return strings.Join(texts, " ")
}

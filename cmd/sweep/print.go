package main

import (
	"fmt"
	"os"
	"slices"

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

// forPeople reports whether the format allows titles and several tables.
func forPeople(c *cli.Context) bool {
	return c.String("format") != "json" && c.String("format") != "csv"
}

// A page prints titled tables with a blank line between them.
type page struct {
	*cli.Context
	started bool
}

func (p *page) table(title string, columns []string, rows [][]any) error {
	if title = words.Line(title); p.String("format") == "markdown" {
		title = "### " + output.Markdown(title) + "\n"
	}
	if p.started {
		title = "\n" + title
	}
	p.started = true
	if _, err := fmt.Println(title); err != nil {
		return err
	}
	return printRows(p.Context, columns, rows)
}

// jsonColumns are the columns of the view runs that hold JSON.
var jsonColumns = []string{"params", "final", "command", "tags"}

// nesting is a Writer that marks those columns as JSON.
type nesting struct {
	output.Writer
	names []string
}

func (n *nesting) Columns(names []string) error {
	n.names = names
	return n.Writer.Columns(names)
}

func (n *nesting) Row(cells []any) error {
	for i, cell := range cells {
		if text, ok := cell.(string); ok && slices.Contains(jsonColumns, n.names[i]) {
			cells[i] = output.JSON(text)
		}
	}
	return n.Writer.Row(cells)
}

// pairs writes a JSON object of ours as name=value name=value.
func pairs(object string) (text string) {
	for name, literal := range scalar.Fields(object) {
		text += " " + name + "=" + output.Brief(scalar.FromLiteral(literal))
	}
	return text[min(1, len(text)):]
}

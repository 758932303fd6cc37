package output

import (
	"bufio"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/sweep/sweep/internal/support/words"
)

// The first rows set the columns' widths, so that a long result can stream. A wider cell pushes its row along.
const (
	measuredRows  = 1000
	measuredBytes = 4 << 20
	widestColumn  = 80
)

// A tableWriter lines up columns, as plain text or as Markdown.
type tableWriter struct {
	out      *bufio.Writer
	markdown bool
	columns  []column

	measured  bool       // the columns are final
	held      [][]string // the header and the first rows, until then
	heldBytes int
}

type column struct {
	width   int
	numeric bool // and so aligned to the right
}

func (c column) pad(text string) string {
	if c.numeric {
		return runewidth.FillLeft(text, c.width)
	}
	return runewidth.FillRight(text, c.width)
}

// rule returns what Markdown has beneath the column's name.
func (c column) rule() string {
	dashes := strings.Repeat("-", max(c.width-1, 2))
	if c.numeric {
		return dashes + ":"
	}
	return dashes + "-"
}

func (w *tableWriter) Columns(names []string) error {
	w.columns = make([]column, len(names))
	return w.Row(cellsOf(names))
}

func (w *tableWriter) Row(cells []any) error {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		texts[i] = words.Line(Brief(cell))
		if w.markdown {
			texts[i] = Markdown(texts[i])
		}
	}
	if w.measured {
		return w.writeLine(texts)
	}
	w.hold(cells, texts)
	if len(w.held) > measuredRows || w.heldBytes > measuredBytes {
		return w.writeHeld()
	}
	return nil
}

// hold keeps a row for later, and makes the columns fit it.
func (w *tableWriter) hold(cells []any, texts []string) {
	w.held = append(w.held, texts)
	for i, text := range texts {
		w.heldBytes += len(text)
		c := &w.columns[i]
		c.width = max(c.width, min(runewidth.StringWidth(text), widestColumn))
		c.numeric = c.numeric || IsNumber(cells[i])
	}
}

func (w *tableWriter) writeHeld() error {
	lines := w.held
	w.held = nil
	w.measured = true
	if w.markdown && len(lines) > 0 {
		rules := make([]string, len(w.columns))
		for i, c := range w.columns {
			rules[i] = c.rule()
		}
		lines = slices.Insert(lines, 1, rules)
	}
	for _, texts := range lines {
		if err := w.writeLine(texts); err != nil {
			return err
		}
	}
	return nil
}

func (w *tableWriter) writeLine(texts []string) error {
	padded := make([]string, len(texts))
	for i, text := range texts {
		padded[i] = w.columns[i].pad(text)
	}
	var line string
	if w.markdown {
		line = "| " + strings.Join(padded, " | ") + " |"
	} else {
		line = strings.TrimRight(strings.Join(padded, "  "), " ")
	}
	_, err := w.out.WriteString(line + "\n")
	return err
}

func (w *tableWriter) Close() error {
	if err := w.writeHeld(); err != nil {
		return err
	}
	return w.out.Flush()
}

package output

import (
	"bufio"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/sweep/sweep/internal/pick"
	"github.com/sweep/sweep/internal/support/words"
)

// The first rows set the columns' widths, so that a long result can stream. A wider cell pushes its row along.
const (
	measuredRows = 1000
	widestColumn = 80
)

type tableWriter struct {
	out      *bufio.Writer
	markdown bool
	held     [][]string // the header and the first rows, until the widths are known
	widths   []int
	right    []bool
	started  bool
}

// Markdown escapes the characters that would make text a link, a tag or another cell.
var Markdown = strings.NewReplacer(`\`, `\\`, "|", `\|`, "<", `\<`, "[", `\[`, "*", `\*`, "`", "\\`", "&", `\&`).Replace

func (w *tableWriter) Columns(names []string) error {
	w.widths, w.right = make([]int, len(names)), make([]bool, len(names))
	return w.Row(cellsOf(names))
}

func (w *tableWriter) Row(cells []any) error {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		if texts[i] = words.Line(Brief(cell)); w.markdown {
			texts[i] = Markdown(texts[i])
		}
		if !w.started {
			w.widths[i], w.right[i] = max(w.widths[i], min(runewidth.StringWidth(texts[i]), widestColumn)), w.right[i] || IsNumber(cell)
		}
	}
	if w.started {
		return w.line(texts)
	}
	if w.held = append(w.held, texts); len(w.held) > measuredRows {
		return w.start()
	}
	return nil
}

func (w *tableWriter) start() (err error) {
	w.started = true
	for n, texts := range w.held {
		if err = w.line(texts); n == 0 && w.markdown {
			rule := make([]string, len(texts))
			for i := range rule {
				rule[i] = strings.Repeat("-", max(w.widths[i]-1, 2)) + pick.If(w.right[i], ":", "-")
			}
			err = w.line(rule)
		}
	}
	w.held = nil
	return err
}

func (w *tableWriter) line(texts []string) error {
	padded := make([]string, len(texts))
	for i, text := range texts {
		if padded[i] = runewidth.FillRight(text, w.widths[i]); w.right[i] {
			padded[i] = runewidth.FillLeft(text, w.widths[i])
		}
	}
	line := strings.TrimRight(strings.Join(padded, "  "), " ")
	if w.markdown {
		line = "| " + strings.Join(padded, " | ") + " |"
	}
	_, err := w.out.WriteString(line + "\n")
	return err
}

func (w *tableWriter) Close() error {
	if err := w.start(); err != nil {
		return err
	}
	return w.out.Flush()
}

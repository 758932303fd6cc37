package figure

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

// TextKinds lists the figures that Text can draw.
var TextKinds = []string{"curves", "sensitivity", "budget", "progress", "pareto", "slice", UpdatesKind}

// Each line has its own symbol, so that the picture reads without colour.
var symbols = []rune("*o+#@%=~?&$:")

// Sizes in characters.
const (
	textRows       = 18
	minTextColumns = 20
	maxTextColumns = 100
	labelWidth     = 9              // of the y axis's labels
	leftMargin     = labelWidth + 2 // with a space and the axis
	rightMargin    = 2
)

// Text draws the figure's lines in characters.
func (f *Figure) Text(screenWidth int, coloured bool) string {
	columns := min(max(screenWidth-leftMargin-rightMargin, minTextColumns), maxTextColumns)
	canvas := newTextCanvas(f, columns, coloured)
	for i, l := range slices.Backward(f.lines) {
		canvas.drawLine(l, canvas.symbol(i))
	}

	var out strings.Builder
	fmt.Fprintln(&out, printable(f.Title))
	fmt.Fprintln(&out, printable(f.y.label))
	canvas.writeRows(&out)
	canvas.writeXAxis(&out)
	canvas.writeLegend(&out)
	return out.String()
}

// A textCanvas is the area inside the axes. Each cell is one character, perhaps with its colour's escape sequences.
type textCanvas struct {
	figure    *Figure
	coloured  bool
	columns   int
	strip     []string   // the row above the axes, for diverged points
	rows      [][]string // from the top
	anyBeyond bool       // some value lies beyond the axes
}

func newTextCanvas(f *Figure, columns int, coloured bool) *textCanvas {
	blank := slices.Repeat([]string{" "}, columns)
	c := &textCanvas{figure: f, coloured: coloured, columns: columns, strip: blank}
	for range textRows {
		c.rows = append(c.rows, slices.Clone(blank))
	}
	return c
}

// columnAt and rowAt take a share of their axis.
func (c *textCanvas) columnAt(across float64) int {
	return int(math.Round(across * float64(c.columns-1)))
}

func (c *textCanvas) rowAt(up float64) int {
	return textRows - 1 - int(math.Round(up*(textRows-1)))
}

// put sets a cell, unless it is outside the axes.
func (c *textCanvas) put(across, up float64, mark string) {
	if across >= 0 && across <= 1 && up >= 0 && up <= 1 {
		c.rows[c.rowAt(up)][c.columnAt(across)] = mark
	}
}

func (c *textCanvas) paint(l line, mark string) string {
	if !c.coloured {
		return mark
	}
	colour := l.colour()
	return fmt.Sprintf("\x1b[38;2;%d;%d;%dm%s\x1b[0m", colour.R, colour.G, colour.B, mark)
}

// symbol returns that of the figure's i-th line.
func (c *textCanvas) symbol(i int) string {
	return c.paint(c.figure.lines[i], string(symbols[i%len(symbols)]))
}

func (c *textCanvas) drawLine(l line, symbol string) {
	between := symbol
	if l.marked {
		between = c.paint(l, "·")
	}
	for i := 1; i < len(l.points) && !l.loose; i++ {
		c.drawSegment(l.points[i-1], l.points[i], between)
	}
	for _, p := range l.points {
		c.drawPoint(l, p, symbol)
	}
	for _, p := range l.diverged {
		c.putInStrip(c.strip, p, c.paint(l, "x"))
	}
}

// drawPoint draws one that lies beyond the axes as an arrow at their edge.
func (c *textCanvas) drawPoint(l line, p point, symbol string) {
	across := c.figure.x.share(p.x)
	up := c.figure.y.share(p.y)
	arrow := ""
	switch {
	case up > 1:
		arrow = "↑"
	case up < 0:
		arrow = "↓"
	case across > 1:
		arrow = "→"
	case across < 0:
		arrow = "←"
	}
	if arrow != "" {
		symbol = c.paint(l, arrow)
		c.anyBeyond = true
	}
	c.put(min(max(across, 0), 1), min(max(up, 0), 1), symbol)
}

// putInStrip puts a point without an x at the left end.
func (c *textCanvas) putInStrip(strip []string, p point, mark string) {
	across := 0.0
	if !math.IsNaN(p.x) {
		across = min(max(c.figure.x.share(p.x), 0), 1)
	}
	strip[c.columnAt(across)] = mark
}

// drawSegment goes from left to right, about half a column at a time.
func (c *textCanvas) drawSegment(from, to point, mark string) {
	across := c.figure.x.share(from.x)
	up := c.figure.y.share(from.y)
	run := c.figure.x.share(to.x) - across
	rise := c.figure.y.share(to.y) - up
	step := 1 / (1 + run*float64(2*c.columns))
	for t := 0.0; t < 1; t += step {
		c.put(across+t*run, up+t*rise, mark)
	}
}

// writeRows writes the cells, behind the y axis.
func (c *textCanvas) writeRows(out *strings.Builder) {
	y := c.figure.y
	labels := make([]string, textRows)
	for _, tick := range y.ownTicks() {
		if !tick.IsMinor() {
			labels[c.rowAt(y.share(tick.Value))] = tick.Label
		}
	}
	for _, stop := range slices.Backward(c.figure.stopRows()) {
		row := slices.Repeat([]string{" "}, c.columns)
		for _, p := range c.figure.stopped[stop.fate] {
			c.putInStrip(row, p, stop.letter)
		}
		fmt.Fprintf(out, "%*s  %s\n", labelWidth, stop.fate, joinCells(row))
	}
	if c.figure.divergedRows() > 0 {
		fmt.Fprintf(out, "%*s  %s\n", labelWidth, c.figure.divergedLabel(), joinCells(c.strip))
	}
	for i, row := range c.rows {
		edge := "│"
		if labels[i] != "" {
			edge = "┤"
		}
		fmt.Fprintf(out, "%*s %s%s\n", labelWidth, labels[i], edge, joinCells(row))
	}
}

func joinCells(cells []string) string {
	return strings.TrimRight(strings.Join(cells, ""), " ")
}

// writeXAxis leaves out a tick whose label would touch the one before.
func (c *textCanvas) writeXAxis(out *strings.Builder) {
	x := c.figure.x
	rule := slices.Repeat([]rune{'─'}, c.columns)
	labels := ""
	for _, tick := range x.ownTicks() {
		column := c.columnAt(x.share(tick.Value))
		gap := leftMargin + column - len(tick.Label)/2 - len(labels)
		if !tick.IsMinor() && gap > 0 {
			rule[column] = '┬'
			labels += strings.Repeat(" ", gap) + tick.Label
		}
	}
	fmt.Fprintf(out, "%*s └%s\n", labelWidth, "", string(rule))
	fmt.Fprintln(out, labels)
	fmt.Fprintf(out, "%*s\n", leftMargin+(c.columns+len(x.label))/2, printable(x.label))
}

// writeLegend puts as many lines' names in a row as fit beneath the axes.
func (c *textCanvas) writeLegend(out *strings.Builder) {
	const gap = "   "
	var rows []string
	used := 0 // of the last row
	for i, l := range c.figure.lines {
		if l.name == "" {
			continue
		}
		entry := gap + c.symbol(i) + " " + shortName(l.name)
		length := len(words.Styles().ReplaceAllString(entry, ""))
		if len(rows) == 0 || used+length > c.columns {
			rows = append(rows, strings.Repeat(" ", leftMargin-len(gap)))
			used = 0
		}
		rows[len(rows)-1] += entry
		used += length
	}
	for _, row := range rows {
		fmt.Fprintln(out, row)
	}
	if c.anyBeyond {
		fmt.Fprintf(out, "%*sAn arrow is a value %s.\n", leftMargin, "", beyondKey.Name)
	}
}

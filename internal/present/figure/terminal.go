package figure

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/pick"
	"github.com/sweep/sweep/internal/support/words"
)

// Each line has its own symbol, so that the picture reads without colour.
var symbols = []rune("*o+#@%=~^&$:")

const (
	textRows   = 18
	labelWidth = 9
)

// TextKinds lists the figures that Text can draw.
var TextKinds = []string{"curves", "sensitivity", "budget"}

// Text draws the figure's lines in characters.
func (f *Figure) Text(screenWidth int, coloured bool) string {
	columns := min(max(screenWidth-labelWidth-4, 20), 100)
	// The row above the frame is for diverged points.
	grid := make([][]string, 1+textRows)
	for row := range grid {
		grid[row] = slices.Repeat([]string{" "}, columns)
	}
	put := func(across, up float64, mark string) {
		if row := textRows - int(math.Round(up*(textRows-1))); across >= 0 && across <= 1 && up >= 0 && up <= 1 {
			grid[row][int(math.Round(across*float64(columns-1)))] = mark
		}
	}
	var legend []string
	for i, l := range slices.Backward(f.lines) {
		paint := func(mark string) string {
			if !coloured {
				return mark
			}
			return fmt.Sprintf("\x1b[38;2;%d;%d;%dm%s\x1b[0m", l.colour.R, l.colour.G, l.colour.B, mark)
		}
		symbol := paint(string(symbols[i%len(symbols)]))
		for k, p := range l.points {
			from := l.points[max(k-1, 0)]
			x0, y0, x1, y1 := f.x.share(from.x), f.y.share(from.y), f.x.share(p.x), f.y.share(p.y)
			for t := 0.0; t < 1; t += 1 / (1 + (x1-x0)*float64(2*columns)) {
				put(x0+t*(x1-x0), y0+t*(y1-y0), pick.If(l.marked, paint("·"), symbol))
			}
		}
		for _, p := range l.points {
			put(f.x.share(p.x), f.y.share(p.y), symbol)
		}
		for _, p := range l.diverged {
			grid[0][int(math.Round(f.x.share(p.x)*float64(columns-1)))] = paint("x")
		}
		if l.name != "" {
			legend = slices.Insert(legend, 0, symbol+" "+l.label())
		}
	}
	return words.Line(f.Title) + "\n" + f.frameText(grid, columns) + wrap(legend, columns)
}

func (f *Figure) frameText(grid [][]string, columns int) string {
	labels := make([]string, len(grid))
	for _, tick := range f.y.Ticks(f.y.low, f.y.high) {
		if row := textRows - int(math.Round(f.y.share(tick.Value)*(textRows-1))); tick.Label != "" {
			labels[row] = tick.Label
		}
	}
	var out strings.Builder
	out.WriteString(words.Line(f.y.label) + "\n")
	if f.stripHeight() > 0 {
		fmt.Fprintf(&out, "%*s  %s\n", labelWidth, "diverged", strings.TrimRight(strings.Join(grid[0], ""), " "))
	}
	for row := 1; row < len(grid); row++ {
		edge := pick.If(labels[row] == "", "│", "┤")
		fmt.Fprintf(&out, "%*s %s%s\n", labelWidth, labels[row], edge, strings.TrimRight(strings.Join(grid[row], ""), " "))
	}
	rule, below := []rune(strings.Repeat("─", columns)), ""
	for _, tick := range f.x.Ticks(f.x.low, f.x.high) {
		column := int(math.Round(f.x.share(tick.Value) * float64(columns-1)))
		if gap := labelWidth + 2 + column - len(tick.Label)/2 - len(below); tick.Label != "" && gap > 0 {
			rule[column], below = '┬', below+strings.Repeat(" ", gap)+words.Line(tick.Label)
		}
	}
	fmt.Fprintf(&out, "%*s └%s\n%s\n%*s\n", labelWidth, "", string(rule), below, labelWidth+2+(columns+len(f.x.label))/2, words.Line(f.x.label))
	return out.String()
}

func wrap(items []string, columns int) (text string) {
	used := columns
	for _, item := range items {
		length := len(words.Styles().ReplaceAllString(item, "")) + 3
		if used += length; used > columns {
			text, used = text+"\n"+strings.Repeat(" ", labelWidth-1), length
		}
		text += "   " + item
	}
	return strings.TrimPrefix(text+"\n", "\n")
}

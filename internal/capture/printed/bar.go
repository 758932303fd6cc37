package printed

import (
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

// maxBar is the most bytes that one state of a tqdm bar is taken to have.
const maxBar = 4096

// A tqdmBar locates the parts of "label: 50%|██  | 4/8 [00:01<00:01, 3.2it/s, loss=0.5]".
type tqdmBar struct {
	label, postfix string
	progress       progress
	end            int
}

// barMiddle matches between the label and the times. A bar without a total has only a count.
var barMiddle = words.Pattern(`(?:(?:\d+%)?\|[^|]*\| *([\d.]+)\w?/([\d.]+|\?)\w?|\d+% +(\d+)/(\d+)|(\d+)[a-zA-Z]+) $`)

// findBar finds a complete tqdm bar at the start of a line. What follows the bar has no bearing on that.
func findBar(text string) (tqdmBar, bool) {
	text = text[:min(len(text), maxBar)]
	open := timesIndex(text)
	if open < 0 {
		return tqdmBar{}, false
	}
	length := bracketLength(text[open:])
	match := barMiddle().FindStringSubmatchIndex(text[:open])
	if length == 0 || match == nil {
		return tqdmBar{}, false
	}
	bar := tqdmBar{label: text[:match[0]], end: open + length}
	// The times and the rate come before the program's own figures.
	const ownFields = 2
	fields := strings.SplitN(text[open:bar.end-1], ", ", ownFields+1)
	if last := fields[len(fields)-1]; len(fields) > ownFields || strings.Contains(last, "=") {
		bar.postfix = last
	}
	var counts [2]float64 // done and total, in whichever form matched
	for group := 1; 2*group < len(match); group++ {
		if match[2*group] >= 0 {
			counts[(group-1)%2], _ = numberAt(text[match[2*group]:match[2*group+1]])
		}
	}
	bar.progress = progress{done: counts[0], total: counts[1], has: true}
	return bar, true
}

// timesIndex returns where the first "[00:01<" or "[00:01," is, or -1.
func timesIndex(text string) int {
	for at := 0; ; {
		found := strings.IndexByte(text[at:], '[')
		if found < 0 {
			return -1
		}
		at += found + 1
		after := strings.TrimLeft(text[at:], "0123456789:")
		elapsed := text[at : len(text)-len(after)]
		if next := byteAt(after, 0); strings.Contains(elapsed, ":") && (next == '<' || next == ',') {
			return at - 1
		}
	}
}

// bracketLength returns the length up to the bracket that closes the one at the start, or 0 if there is none.
func bracketLength(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '[', '(':
			depth++
		case ']', ')':
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
	return 0
}

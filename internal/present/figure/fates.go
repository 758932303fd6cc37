package figure

import (
	"image/color"
	"slices"

	"github.com/sweep/sweep/internal/analysis"
)

// A stopMark is how the configs of one fate are shown, since they have no score.
type stopMark struct {
	fate   analysis.Fate
	symbol Symbol
	colour color.NRGBA
	letter string // in the terminal
}

// stopMarks have the colours of those statuses on a page, and a row each above the axes.
// Diverged points belong to lines, and so have rows and colours of their own.
var stopMarks = []stopMark{
	{fate: analysis.IsFailed, symbol: failedSymbol, colour: red, letter: "#"},
	{fate: analysis.IsPruned, symbol: prunedSymbol, colour: grey, letter: "o"},
}

func (m stopMark) key() Key {
	return Key{Name: string(m.fate), Symbol: m.symbol, line: line{tint: &m.colour}}
}

// stopRows returns the stopMarks that the figure has.
func (f *Figure) stopRows() []stopMark {
	return slices.DeleteFunc(slices.Clone(stopMarks), func(m stopMark) bool { return len(f.stopped[m.fate]) == 0 })
}

func (f *Figure) addStopped(fate analysis.Fate, points ...point) {
	if f.stopped == nil {
		f.stopped = map[analysis.Fate][]point{}
	}
	f.stopped[fate] = append(f.stopped[fate], points...)
}

// keyOfFate takes one of the analysis.StoppedFates.
func keyOfFate(fate analysis.Fate) Key {
	for _, m := range stopMarks {
		if m.fate == fate {
			return m.key()
		}
	}
	return Key{Name: string(fate), Symbol: crossSymbol, line: line{tint: &amber}}
}

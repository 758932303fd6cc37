// Package figure draws the answers of package analysis: to files, to the dashboard and to the terminal.
package figure

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
)

// A Figure is a picture before it is drawn.
type Figure struct {
	Title string
	x, y  axis
	lines []line // the best first

	backdrop func(*scene) // if set, is drawn beneath the lines
	key      func(*scene) // if set, replaces the legend
	noGrid   bool
	animates bool
}

type line struct {
	name   string // in the legend
	detail string // shown on hovering
	run    int64  // opened by a click
	style  lineStyle

	points    []point
	low, high []float64 // the edges of a band around the points, or nil
	diverged  []point   // only their x counts

	marked bool // every point has a mark
	loose  bool // no stroke joins the points
	endDot bool // the last point has a dot
}

// A point with a run is one that can be clicked.
type point struct {
	x, y   float64
	run    int64
	detail string
}

// The most characters of users' text that a figure shows.
const (
	maxTitle     = 130
	maxAxisLabel = 50
	maxLineName  = 42
	maxTickName  = 18
)

func (l line) label() string {
	return printable(words.Shorten(l.name, maxLineName))
}

// nonCharacters spells out the two characters that XML forbids besides control characters.
var nonCharacters = strings.NewReplacer("\ufffe", `\ufffe`, "\uffff", `\uffff`)

// printable spells out what a terminal would obey, or an SVG file may not hold. All users' text goes through it.
func printable(text string) string {
	return nonCharacters.Replace(words.Line(text))
}

// ErrNothing marks a figure that the runs do not allow.
var ErrNothing = errors.New("nothing to draw")

func nothing(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrNothing, fmt.Sprintf(format, args...))
}

// Package figure draws the answers of package analysis: to files, to the dashboard and to the terminal.
package figure

import (
	"errors"
	"fmt"
	"image/color"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/support/words"
)

// A Figure is a picture before it is drawn.
type Figure struct {
	Title string
	x, y  axis
	lines []line // the best first

	stopped      map[analysis.Fate][]point // the configs of the stopMarks; only their x counts
	winner       *point                    // has a ring
	winnerName   string
	divergedName string       // of the lines' diverged points, if they are not configs
	coordinates  []coordinate // if set, replace the axes

	backdrop func(*scene) // if set, is drawn beneath the lines
	overlay  func(*scene) // if set, is drawn over them
	key      func(*scene) // if set, replaces the legend
	noGrid   bool
	animates bool

	zooms  bool // a page can ask for a part of the x axis
	window analysis.Window
	bare   bool // it is drawn without its title and legend
}

type line struct {
	name   string // in the legend
	detail string // shown on hovering
	run    int64  // opened by a click
	style  lineStyle
	tint   *color.NRGBA // if set, replaces the style's colour
	width  vg.Length    // if set, replaces the usual one
	dashed bool

	points    []point
	low, high []float64 // the edges of a band around the points, or nil
	diverged  []point   // only their x counts

	marked bool // every point has a mark
	loose  bool // no stroke joins the points
	endDot bool // the last point has a dot
	mute   bool // the pointer passes through its strokes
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

func shortName(name string) string {
	return printable(words.Shorten(name, maxLineName))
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

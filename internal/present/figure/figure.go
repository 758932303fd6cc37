// Package figure draws the answers of package analysis: to files, to the dashboard and to the terminal.
package figure

import (
	"context"
	"errors"
	"fmt"
	"image/color"
	"slices"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/tasks"
	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

// A Figure is a picture before it is drawn.
type Figure struct {
	Title string
	x, y  axis
	lines []line

	backdrop func(*scene) // drawn beneath the lines
	key      func(*scene) // replaces the legend
	noGrid   bool
	animates bool
}

type line struct {
	look
	name, detail string
	run          int64
	points       []point
	low, high    []float64 // a band, by point
	marked       bool
	ended        bool    // has a dot at its last point
	diverged     []point // only x counts
}

// A point with a run is one that can be clicked.
type point struct {
	x, y   float64
	run    int64
	detail string
}

// Options choose what a figure shows. An empty one is chosen by the data.
type Options struct{ X, Y, By string }

type request struct {
	context.Context
	reader *store.Reader
	*analysis.Block
	Options
	by *analysis.Param
}

var builders = map[string]func(*request) (*Figure, error){
	"curves": curves, "sensitivity": sensitivity, "heatmap": heatmap, "budget": budget, "importance": importance, "path": path,
}

// Kinds lists the figures.
var Kinds = []string{"curves", "sensitivity", "heatmap", "budget", "importance", "path"}

// KindsFor lists the figures that suit a block.
func KindsFor(b *analysis.Block) []string {
	varying, task := len(b.Varying()), tasks.Find(b.Task)
	by, _ := b.Grouping("")
	tuned := by == nil || b.Total > len(by.Levels)
	suits := map[string]bool{
		"curves": true, "sensitivity": varying > 0 && tuned, "heatmap": varying > 1 && tuned, "budget": b.Total > 1 && tuned,
		"importance": varying > 1 && tuned, "path": task != nil && task.Surface != nil,
	}
	return slices.DeleteFunc(slices.Clone(Kinds), func(kind string) bool { return !suits[kind] })
}

// ErrNothing marks a figure that the runs do not allow.
var ErrNothing = errors.New("nothing to draw")

func nothing(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrNothing, fmt.Sprintf(format, args...))
}

// New makes one of the Kinds.
func New(ctx context.Context, r *store.Reader, b *analysis.Block, kind string, o Options) (*Figure, error) {
	if b.Ranked == 0 {
		return nil, b.WhyUnranked()
	}
	by, err := b.Grouping(o.By)
	if err != nil {
		return nil, err
	}
	return builders[kind](&request{ctx, r, b, o, by})
}

// param returns the named parameter, or else the first that varies and is not taken. Numbers come before words.
func (q *request) param(name string, taken *analysis.Param) (*analysis.Param, error) {
	if name != "" {
		return q.Param(name)
	}
	free := slices.DeleteFunc(q.Varying(), func(p *analysis.Param) bool { return p == taken })
	if i := slices.IndexFunc(free, func(p *analysis.Param) bool { return p.Numeric }); i >= 0 {
		return free[i], nil
	}
	if len(free) == 0 {
		return nil, nothing("too few parameters vary")
	}
	return free[len(free)-1], nil
}

// A look is how a line is told from the others, also without colour.
type look struct {
	colour color.NRGBA
	index  int
}

// The first six colours are Okabe and Ito's. The rest are near Paul Tol's muted ones, and their lines are dashed.
var (
	colours = []uint32{0x0072b2, 0xd55e00, 0x009e73, 0xe69f00, 0xcc79a7, 0x56b4e9, 0x808080, 0x7b68c8, 0x44aa99, 0x999933, 0xaa4499, 0xb0446f}
	owners  = []string{"adam", "rmsprop", "nag", "momentum", "adadelta", "adagrad", "sgd", "adamw", "amsgrad", "nadam", "radam", "lion"}
)

const solidLooks = 7

func rgb(value uint32) color.NRGBA {
	return color.NRGBA{R: uint8(value >> 16), G: uint8(value >> 8), B: uint8(value), A: 255}
}

// dress gives each optimizer its own look, the same in every figure, and other lines the free ones by name.
func (f *Figure) dress() *Figure {
	var others []string
	free := make([]int, len(colours))
	for i := range free {
		free[i] = i
	}
	for _, l := range f.lines {
		if own := slices.Index(owners, l.name); own >= 0 {
			free = slices.DeleteFunc(free, func(i int) bool { return i == own })
		} else {
			others = append(others, l.name)
		}
	}
	slices.Sort(others)
	for i, l := range f.lines {
		index := slices.Index(owners, l.name)
		if index < 0 && len(free) > 0 {
			index = free[slices.Index(others, l.name)%len(free)]
		}
		f.lines[i].look = look{rgb(colours[max(index, 0)]), max(index, 0)}
	}
	return f
}

func (q *request) metricLabel() string {
	if q.AtBest {
		return "best " + q.Metric
	}
	return "final " + q.Metric
}

func linearAxis(label string) axis { return axis{label: label, scale: sweep.Linear} }

package figure

import (
	"context"
	"slices"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/present/answer"
)

// Kinds lists the figures.
var Kinds = []string{
	"curves", "sensitivity", "heatmap", "budget", "importance", "path", "progress", "pareto", "parallel", "slice",
}

var builders = map[string]func(context.Context, *request) (*Figure, error){
	"curves":      curves,
	"sensitivity": sensitivity,
	"heatmap":     heatmap,
	"budget":      budget,
	"importance":  importance,
	"path":        path,
	"progress":    progress,
	"pareto":      paretoFront,
	"parallel":    parallel,
	"slice":       slice,
}

// KindsFor lists the figures that suit a block.
func KindsFor(b *analysis.Block) []string {
	varying := len(b.VaryingNames())
	by, _ := b.Grouping("") // only a name can be wrong
	// Nothing is tuned if there is just one config for each optimizer.
	tuned := by == nil || b.Total > len(by.Levels)
	suits := map[string]bool{
		"curves":      true,
		"sensitivity": tuned && varying > 0,
		"heatmap":     tuned && varying > 1,
		"budget":      tuned && b.Total > 1,
		"importance":  tuned && varying > 1,
		"path":        surfaceOf(b.Task) != nil,
		"progress":    tuned && b.Total > 1,
		"pareto":      true,
		"parallel":    varying > 0,
		"slice":       varying > 0,
	}
	unsuitable := func(kind string) bool { return !suits[kind] || Check(b, kind) != nil }
	return slices.DeleteFunc(slices.Clone(Kinds), unsuitable)
}

// Check refuses a kind of figure that does not go with the number of the block's metrics.
func Check(b *analysis.Block, kind string) error {
	switch {
	case kind == "parallel", kind == "slice":
		return nil
	case kind != "pareto":
		return b.CheckOneMetric("the plot " + kind)
	case !hasTwoMetrics(b):
		return nothing("a Pareto front needs several metrics or require in the sweep file, and %s has only %s",
			b.Subject(), b.Metric)
	}
	return nil
}

// Options choose what a figure shows. An empty one is chosen by the data.
type Options struct {
	X, Y, By string
	Brushes  []analysis.Brush // for parallel coordinates and slices
	Look     Look             // for curves
}

// OptionsOf lists the options that each kind heeds, by the names of their flags.
var OptionsOf = map[string][]string{
	"curves":      {"y", "by"},
	"sensitivity": {"x", "by"},
	"heatmap":     {"x", "y"},
	"budget":      {"by"},
	"path":        {"by"},
	"progress":    {"x"},
	"slice":       {"x", "y"},
	"pareto":      {"x", "y"},
	UpdatesKind:   {"x", "y", "by"},
}

// New makes one of the Kinds.
func New(ctx context.Context, r *database.Reader, b *analysis.Block, kind string, o Options) (*Figure, error) {
	if b.Ranked == 0 {
		return nil, b.WhyUnranked()
	}
	if err := Check(b, kind); err != nil {
		return nil, err
	}
	by, err := b.Grouping(o.By)
	if err != nil {
		return nil, err
	}
	build := builders[kind]
	return build(ctx, &request{reader: r, block: b, options: o, by: by})
}

// A request is what a figure is made from.
type request struct {
	reader  *database.Reader
	block   *analysis.Block
	options Options
	by      *analysis.Param // has a line for each of its values; may be nil
}

func (q *request) title(what string) string {
	return q.block.Subject() + ": " + what + answer.WithLimits(q.block)
}

// param returns the named parameter. Without a name it chooses among those that vary and are not taken:
// the first that is a number, or else the last.
func (q *request) param(name string, taken *analysis.Param) (*analysis.Param, error) {
	if name != "" {
		return q.block.Param(name)
	}
	var last *analysis.Param
	for _, p := range q.block.Varying() {
		if p == taken {
			continue
		}
		if p.Numeric {
			return p, nil
		}
		last = p
	}
	if last == nil {
		return nil, nothing("too few parameters vary")
	}
	return last, nil
}

func (q *request) scoreName() string {
	if q.block.AtBest {
		return "best " + q.block.Metric
	}
	return "final " + q.block.Metric
}

// metricLabel leaves out "final" where it needs the room for the seeds.
func (q *request) metricLabel() string {
	if q.block.Seeds > 1 && !q.block.AtBest {
		return q.block.Metric + q.ofSeeds()
	}
	return q.scoreName() + q.ofSeeds()
}

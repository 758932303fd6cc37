package web

import (
	"cmp"
	"html/template"
	"slices"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/present/answer"
	"github.com/sweep/sweep/internal/present/figure"
	"github.com/sweep/sweep/internal/support/words"
)

// A sweepsPage lists the sweeps, newest first.
type sweepsPage struct {
	frame
	Sweeps []database.Sweep
}

func (p *sweepsPage) fill(v *visit) error {
	p.Title = "Sweeps"
	sweeps, err := v.reader.Sweeps(v.ctx, "")
	slices.Reverse(sweeps)
	p.Sweeps = sweeps
	return err
}

// A sweepPage shows one block of a sweep. Its comparison and figures take longer, so they come as parts.
type sweepPage struct {
	frame
	Sweep  *database.Sweep
	Tabs   []tab
	Block  *analysis.Block
	Advice []string

	// The rest is set only if the block has a winner.
	Winner       string
	Value        string
	LeadersTitle string
	Leaders      *answer.Table
	Metrics      []string
	HasSeveral   bool // metrics in the sweep file
	ParamMenus   []paramMenu
	Compare      string   // the address of a part
	Figures      []string // the addresses of parts
}

type tab struct {
	Name    string
	Link    string
	Current bool
}

// A paramMenu chooses a parameter for the parts.
type paramMenu struct {
	Name  string // in the address
	Label string
}

var paramMenus = []paramMenu{
	{Name: "by", Label: "Compare by"},
	{Name: "x", Label: "x axis"},
	{Name: "y", Label: "Heatmap's y axis"},
}

const (
	leadersShown = 10
	frontShown   = 50
)

func (p *sweepPage) fill(v *visit) error {
	p.Title = v.get("name")
	sweeps, err := v.reader.Sweeps(v.ctx, v.get("name"))
	if err != nil {
		return err
	}
	if len(sweeps) > 0 {
		p.Sweep = &sweeps[0]
	}
	blocks, err := v.blocks()
	if err != nil {
		return err
	}
	p.Block, err = v.choose(blocks)
	if err != nil {
		return err
	}
	for _, b := range blocks {
		target := v.with("block", blockName(b), "x", "", "y", "", "by", "")
		p.Tabs = append(p.Tabs, tab{Name: blockName(b), Link: target, Current: b == p.Block})
	}
	if p.Block.Ranked == 0 {
		advice, err := p.Block.Advice(v.ctx, v.reader)
		p.Advice = answer.Advice(advice)
		return cmp.Or(err, p.Block.WhyUnranked())
	}
	if err := p.fillLeaders(v); err != nil {
		return err
	}
	p.fillParts(v)
	return nil
}

func (p *sweepPage) fillLeaders(v *visit) error {
	shown := leadersShown
	if p.Block.HasFront() {
		shown = frontShown
	}
	standings, err := p.Block.Standings(v.ctx, v.reader, shown)
	if err != nil {
		return err
	}
	p.Block = standings.Block
	winner := standings.Leaders[0]
	p.Winner = answer.Describe(p.Block, winner.Index)
	p.Value = answer.Short(winner.Value)
	if estimate := standings.Estimate(); estimate != nil {
		p.Value = answer.Short(estimate.Mean)
	}
	p.LeadersTitle = answer.StandingsTitle(standings)
	p.Leaders = new(answer.Standings(standings))
	p.Metrics = distinct(append(winner.Finals().Names(), p.Block.Metric))
	p.HasSeveral = len(winner.Problem.Objectives.Optimized()) > 1
	p.Advice, err = answer.Notes(v.ctx, v.reader, standings)
	return err
}

func (p *sweepPage) fillParts(v *visit) {
	part := func(path string, pairs ...any) string {
		for _, name := range []string{"name", "metric", "goal", "at", "by"} {
			pairs = append(pairs, name, v.get(name))
		}
		return link(path, append(pairs, "block", blockName(p.Block))...)
	}
	p.ParamMenus = paramMenus
	for _, kind := range figure.KindsFor(p.Block) {
		x := v.get("x")
		if kind == "progress" || kind == "pareto" { // their axes are no parameters
			x = ""
		}
		y := ""
		if kind == "heatmap" { // to the curves, y would name a metric
			y = v.get("y")
		}
		p.Figures = append(p.Figures, part("/part/figure", "kind", kind, "x", x, "y", y))
	}
	by, _ := p.Block.Grouping(v.get("by")) // the figures report an unknown name
	if by != nil && len(by.Levels) > 1 && !p.Block.HasFront() {
		p.Compare = part("/part/compare")
	}
}

// A figurePart is one figure of a sweepPage.
type figurePart struct {
	frame
	Figure template.HTML
}

func (p *figurePart) fill(v *visit) error {
	kind := v.get("kind")
	if !slices.Contains(figure.Kinds, kind) {
		return badRequest("%w", words.Unknown("plot", kind, figure.Kinds))
	}
	b, err := v.chosenBlock()
	if err != nil {
		return err
	}
	f, err := figure.New(v.ctx, v.reader, b, kind, figure.Options{X: v.get("x"), Y: v.get("y"), By: v.get("by")})
	if err != nil {
		return err
	}
	p.Figure = drawn(f)
	return nil
}

// A comparePart is the comparison of a sweepPage.
type comparePart struct {
	frame
	Comparisons []answer.Comparison
}

func (p *comparePart) fill(v *visit) error {
	b, err := v.chosenBlock()
	if err != nil {
		return err
	}
	comparisons, err := b.Compare(v.ctx, v.reader, v.get("by"))
	for _, comparison := range comparisons {
		p.Comparisons = append(p.Comparisons, answer.Compared(comparison))
	}
	return err
}

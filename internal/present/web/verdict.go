package web

import (
	"context"
	"fmt"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/present/answer"
	"github.com/sweep/sweep/internal/support/words"
)

// A verdict is what a sweep's page and its report say first of a block: who won, and how far to trust that.
type verdict struct {
	Heading string
	Run     int64  // the winner's first
	Params  []fact // in which it differs from others
	Metric  string
	Value   string // empty for a front
	Basis   string // what the value rests on
	Notes   []string

	LeadersTitle string
	Leaders      answer.Table
}

// A fact is a name with its value.
type fact struct {
	Name, Value string
	Source      string // where the value is from; set only in the last of several that share it
}

const (
	leadersShown = 10
	frontShown   = 50
)

// verdictOf takes a block with a ranked config. While its sweep runs there is no winner yet, and so no advice.
func verdictOf(ctx context.Context, r *database.Reader, b *analysis.Block, isRunning bool) (*verdict, error) {
	shown := leadersShown
	if b.HasFront() {
		shown = frontShown
	}
	standings, err := b.Standings(ctx, r, shown)
	if err != nil {
		return nil, err
	}
	v := &verdict{
		Run:          standings.Leaders[0].Runs()[0],
		LeadersTitle: answer.StandingsTitle(standings),
		Leaders:      answer.Standings(standings),
	}
	if b.HasFront() {
		v.Heading = "Pareto front"
		v.Basis = "It holds the configs that no other beats: " + words.Number(standings.FrontSize) + " of " +
			words.Number(b.Total) + "."
	} else {
		v.describeWinner(standings)
	}
	if isRunning {
		v.Heading = "Best so far"
		return v, nil
	}
	v.Notes, err = answer.Notes(ctx, r, standings)
	return v, err
}

func (v *verdict) describeWinner(standings analysis.Standings) {
	b := standings.Block
	winner := standings.Leaders[0]
	values := b.Values(winner.Index)
	names := b.VaryingNames()
	if b.Total == 1 { // as when the first config of a running sweep has ended
		names = b.Names()
	}
	for _, name := range names {
		if values[name] != nil {
			v.Params = append(v.Params, fact{Name: name, Value: answer.Short(values[name])})
		}
	}
	v.Metric = b.Metric
	if b.AtBest {
		v.Metric = "best " + b.Metric
	}
	if e := standings.Estimate(); e != nil {
		v.Heading = "Confirmed winner"
		v.Value = answer.Short(e.Mean)
		v.Basis = fmt.Sprintf("Mean of %d fresh seeds, 95%% interval %s to %s",
			e.Seeds, answer.Short(e.Low), answer.Short(e.High))
		return
	}
	v.Heading = "Winner"
	v.Value = answer.Short(winner.Value)
	v.Basis = "One run, not confirmed"
	if b.Seeds > 1 {
		v.Basis = fmt.Sprintf("Mean of %d seeds, not confirmed", b.Seeds)
	}
	if b.IsExact() {
		v.Basis = "The same with any seed"
	}
}

// isComparable reports whether a block has contenders to set beside each other.
func isComparable(b *analysis.Block, by string) bool {
	p, _ := b.Grouping(by) // the figures report an unknown name
	return p != nil && len(p.Levels) > 1 && !b.HasFront()
}

func comparisonsOf(ctx context.Context, r *database.Reader, b *analysis.Block, by string) ([]comparison, error) {
	all, err := b.Compare(ctx, r, by)
	var shown []comparison
	for _, c := range all {
		shown = append(shown, comparison{Comparison: answer.Compared(c), Caveats: answer.Caveats(c)})
	}
	return shown, err
}

type comparison struct {
	answer.Comparison
	Caveats []string
}

// A comparePart is the comparison of a sweepPage.
type comparePart struct {
	frame
	Comparisons []comparison
}

func (p *comparePart) fill(v *visit) error {
	b, err := v.chosenBlock()
	if err != nil {
		return err
	}
	p.Comparisons, err = comparisonsOf(v.ctx, v.reader, b, v.get("by"))
	if v.get("running") == "true" { // what looks unfair or untried may only not have ended yet
		for i := range p.Comparisons {
			p.Comparisons[i].Caveats = nil
		}
	}
	return err
}

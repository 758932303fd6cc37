package wandb

import (
	"fmt"
	"slices"

	shared "github.com/sweep/sweep/internal/capture/curves"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/scalar"
)

// This file decides what it means that several wandb runs of a program log one metric.

func (r *clientRun) fold() string { return shared.Fold.Of(r.title, r.params) }
func (r *clientRun) rank() string { return shared.Rank.Of(r.title, r.params) }

// judge says whether the curve runs through folds, and whether it can be trusted.
func (c *curve) judge(doubt string) record.Provenance {
	provenance := record.Provenance{Source: record.Wandb, Doubt: doubt}
	if slices.ContainsFunc(c.phases, func(p *phase) bool { return p.run.cutShort }) {
		provenance.Doubt = fmt.Sprintf("the last values of %s may be missing, since its process ended before "+
			"wandb had finished; call wandb.finish()", c.name)
	}
	if slices.ContainsFunc(c.phases, func(p *phase) bool { return p.shared }) {
		provenance.Doubt = fmt.Sprintf("several processes logged %s to one wandb run; log it from one", c.name)
	}
	c.judgeLoggedFolds(&provenance)
	if len(c.phases) < 2 {
		return provenance
	}

	folds, unnamed := c.folds()
	switch {
	case c.interleaved || c.overlaps() && len(folds) < len(c.phases):
		provenance.Doubt = fmt.Sprintf("several wandb runs logged %s at the same time; "+
			"log it from one, or put fold or rank in their configs", c.name)
	case len(folds) > 1 && unnamed == 0:
		provenance.Folds = folds
	case len(folds) > 1 && c.phases[len(c.phases)-1].run.fold() != "":
		// A last run that is no fold holds the result. A last fold does not.
		provenance.Doubt = fmt.Sprintf("of the wandb runs that logged %s, only some are folds", c.name)
	}
	return provenance
}

// folds returns the first step of each fold, and the number of phases that are none.
func (c *curve) folds() (firstSteps []int64, unnamed int) {
	previous := ""
	for _, p := range c.phases {
		fold := p.run.fold()
		if fold == "" {
			unnamed++
		} else if fold != previous {
			firstSteps = append(firstSteps, p.firstStep)
		}
		previous = fold
	}
	return firstSteps, unnamed
}

// overlaps reports whether two phases in a row came from runs that were under way at the same time.
func (c *curve) overlaps() bool {
	for i := 1; i < len(c.phases); i++ {
		if c.phases[i-1].session.overlaps(c.phases[i].session) {
			return true
		}
	}
	return false
}

// A session is the time from one wandb.init to the last that was heard of it. It is counted in the program's
// requests, which no clock can put out of order. An offline run has none, and so overlaps nothing.
type session struct {
	first, last int
}

func (s *session) overlaps(other *session) bool {
	return s != other && s.first < other.last && other.first < s.last
}

// orderPhases sorts out runs that logged at the same time. Parallel copies of a program count by rank 0,
// and parallel folds are put one after another.
func (c *curve) orderPhases() {
	if !c.interleaved && !c.overlaps() {
		return
	}
	c.stale = true
	c.interleaved = false
	folds, _ := c.folds()
	leaders := slices.DeleteFunc(slices.Clone(c.phases), func(p *phase) bool { return p.run.rank() != "0" })
	allRanked := !slices.ContainsFunc(c.phases, func(p *phase) bool { return p.run.rank() == "" })
	if allRanked && len(leaders) > 0 {
		c.phases = leaders
	}
	if len(folds) > 1 {
		slices.SortStableFunc(c.phases, func(a, b *phase) int {
			x := scalar.FromText(a.run.fold())
			y := scalar.FromText(b.run.fold())
			return scalar.Compare(x, y)
		})
	}
}

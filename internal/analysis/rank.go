package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/sweep/sweep/internal/database"
)

// compareConfigs puts the better config first. Parameters break ties, so the order in which runs ended never matters.
func (b *Block) compareConfigs(i, j int) int {
	if order := cmp.Compare(b.losses[i], b.losses[j]); order != 0 {
		return order
	}
	c := &b.Configs[i]
	d := &b.Configs[j]
	if !b.isRanked(i) {
		return cmp.Or(cmp.Compare(c.Problem.ID, d.Problem.ID), cmp.Compare(c.ID, d.ID))
	}
	return cmp.Or(
		cmp.Compare(c.Params, d.Params),
		cmp.Compare(c.Problem.Sweep, d.Problem.Sweep),
		cmp.Compare(d.Problem.Version, c.Problem.Version),
		cmp.Compare(c.ID, d.ID),
	)
}

// top returns the indexes of the n best ranked configs, best first.
func (b *Block) top(n int) []int {
	all := func(yield func(int) bool) {
		for i := range b.Configs {
			if !yield(i) {
				return
			}
		}
	}
	return b.bestAmong(all, min(n, b.Ranked))
}

// spareCandidates is how many more configs than needed bestAmong gathers between two sorts, at least.
const spareCandidates = 32

// bestAmong returns the n best of some configs, best first, without sorting the rest.
func (b *Block) bestAmong(configs iter.Seq[int], n int) []int {
	if n == 0 {
		return nil
	}
	var candidates []int
	toBeat := -1 // the n-th best at the last sort
	limit := math.Inf(1)
	for i := range configs {
		loss := b.losses[i]
		if loss > limit || loss == limit && toBeat >= 0 && b.compareConfigs(i, toBeat) > 0 {
			continue
		}
		candidates = append(candidates, i)
		if len(candidates) == 2*n+spareCandidates {
			slices.SortFunc(candidates, b.compareConfigs)
			candidates = candidates[:n]
			toBeat = candidates[n-1]
			limit = b.losses[toBeat]
		}
	}
	slices.SortFunc(candidates, b.compareConfigs)
	return atMost(n, candidates)
}

// sortAll returns the indexes of all configs, best first. Those that cannot be ranked come last.
func (b *Block) sortAll() []int {
	// Comparing losses that lie side by side is much faster than looking each config up.
	type key struct {
		loss  float64
		index int
	}
	keys := make([]key, len(b.Configs))
	for i := range keys {
		keys[i] = key{loss: b.losses[i], index: i}
	}
	slices.SortFunc(keys, func(k, l key) int {
		switch {
		case k.loss < l.loss:
			return -1
		case k.loss > l.loss:
			return 1
		}
		return b.compareConfigs(k.index, l.index)
	})
	order := make([]int, len(keys))
	for place, k := range keys {
		order[place] = k.index
	}
	return order
}

// ErrNoAnswer means that no config can be ranked.
var ErrNoAnswer = errors.New("nothing to rank")

// WhyUnranked returns the error for a block without a ranked config.
func (b *Block) WhyUnranked() error {
	return fmt.Errorf("%w for %s: %s", ErrNoAnswer, b.Subject(), b.ReasonUnranked())
}

// ReasonUnranked is the end of WhyUnranked's message.
func (b *Block) ReasonUnranked() string {
	noneDiverged := func(c database.Config) bool { return c.Diverged == 0 }
	reason := "no config has a " + b.neededMetrics() + " from completed runs of all its seeds"
	switch {
	case len(b.scores) > 0:
		reason = b.whyNoneMeetsLimits()
	case b.hasRunsLeft: // those that diverge or are pruned end first, and say nothing of the rest
		reason += " yet, and runs are left to do"
	case b.Diverged == b.Runs:
		reason = "every run diverged; try lower learning rates"
	case !slices.ContainsFunc(b.Configs, noneDiverged):
		reason = "every config diverged for at least one seed; try lower learning rates"
	case b.Pruned > 0:
		reason = "no config that survived pruning completed; raise first under [prune], and the pruned ones run again"
	}
	return reason
}

// Answerable returns the blocks with a ranked config, or else why there are none.
func Answerable(blocks []*Block) ([]*Block, error) {
	if len(blocks) == 0 {
		return nil, fmt.Errorf("%w: no finished runs match", ErrNoAnswer)
	}
	var ranked []*Block
	var reasons []error
	for _, b := range blocks {
		if b.Ranked > 0 {
			ranked = append(ranked, b)
		} else {
			reasons = append(reasons, b.WhyUnranked())
		}
	}
	if len(ranked) == 0 {
		return nil, errors.Join(reasons...)
	}
	return ranked, nil
}

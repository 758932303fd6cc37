// Package analysis turns results into answers, for the terminal, the plots and the dashboard alike.
package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/sweep/sweep/internal/pick"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

// A Query selects runs and says how to score them.
type Query struct {
	store.Filter
	Metric, Goal string // by default each sweep's own
	AtBest       bool
	// Top, if not 0, lets a large block hold just that many of its best configs, and a sample of the rest.
	Top int
}

// A Block holds configs that can be ranked together: one task, data set, metric and set of seeds.
// It does not change, so goroutines can share it.
type Block struct {
	Task, Data, Metric string
	Maximize, AtBest   bool
	Seeds              int
	Problems           []*store.Problem

	// Configs starts with the Ranked ones, best first.
	Configs []store.Config
	Ranked  int
	Total   int // configs, whether or not they are in Configs
	store.Counts

	where  string
	params func() []*Param
}

// Blocks returns the blocks that the query selects: by task and data, most seeds first.
func Blocks(ctx context.Context, r *store.Reader, q Query) ([]*Block, error) {
	problems, err := r.Problems(ctx, q.Filter)
	if err != nil {
		return nil, err
	}
	type key struct {
		task, fingerprint, metric, seeds string
		maximize                         bool
	}
	var blocks []*Block
	byKey := map[key]*Block{}
	for _, problem := range problems {
		ranking, err := q.ranking(problem)
		if err != nil {
			return nil, sweep.InputError{Err: err}
		}
		groups, err := r.Groups(ctx, ranking, q.Top)
		if err != nil {
			return nil, err
		}
		for _, g := range groups {
			k := key{problem.Task, problem.Fingerprint, ranking.Metric, g.Seeds, ranking.Maximize}
			if byKey[k] == nil {
				byKey[k] = &Block{
					Task: problem.Task, Data: problem.Data, Metric: ranking.Metric, Maximize: ranking.Maximize,
					AtBest: q.AtBest, Seeds: g.Runs / g.Total, where: q.Where,
				}
				blocks = append(blocks, byKey[k])
			}
			b := byKey[k]
			b.Problems, b.Configs, b.Total = append(b.Problems, problem), append(b.Configs, g.Configs...), b.Total+g.Total
			b.Add(g.Counts)
		}
	}
	for _, b := range blocks {
		b.rank()
	}
	slices.SortStableFunc(blocks, func(a, b *Block) int {
		return cmp.Or(cmp.Compare(a.Task, b.Task), cmp.Compare(a.Data, b.Data), cmp.Compare(b.Seeds, a.Seeds))
	})
	return blocks, nil
}

func (q Query) ranking(problem *store.Problem) (k store.Ranking, err error) {
	k = store.Ranking{
		Problem: problem, Optimizer: q.Optimizer, Where: strings.TrimSpace(q.Where),
		Metric: cmp.Or(q.Metric, problem.Metric), Maximize: problem.Maximize, AtBest: q.AtBest,
	}
	if q.Goal != "" || k.Metric != problem.Metric {
		k.Maximize, err = sweep.Maximizes(k.Metric, q.Goal)
	}
	return k, err
}

func (b *Block) ranking(problem *store.Problem) store.Ranking {
	return store.Ranking{Problem: problem, Where: b.where, Metric: b.Metric, Maximize: b.Maximize, AtBest: b.AtBest}
}

// loss turns a value into one where lower is better, and no value is worst.
func (b *Block) loss(value float64) float64 {
	switch {
	case math.IsNaN(value):
		return math.Inf(1)
	case b.Maximize:
		return -value
	}
	return value
}

// rank sorts the configs. Ties break by parameters, so the order in which runs finished never matters.
func (b *Block) rank() {
	type entry struct {
		loss  float64
		index int
	}
	order := make([]entry, len(b.Configs))
	for i, c := range b.Configs {
		if order[i] = (entry{b.loss(c.Value), i}); !math.IsNaN(c.Value) {
			b.Ranked++
		}
	}
	slices.SortFunc(order, func(x, y entry) int {
		if x.loss != y.loss {
			return cmp.Compare(x.loss, y.loss)
		}
		c, d := &b.Configs[x.index], &b.Configs[y.index]
		if math.IsInf(x.loss, 1) {
			return x.index - y.index
		}
		return cmp.Or(cmp.Compare(c.Params, d.Params), cmp.Compare(c.Problem.Sweep, d.Problem.Sweep), d.Problem.Version-c.Problem.Version)
	})
	unsorted, sorted, ranks := b.Configs, make([]store.Config, len(order)), make([]int32, len(order))
	for i, e := range order {
		sorted[i], ranks[e.index] = unsorted[e.index], int32(i)
	}
	b.Configs, b.params = sorted, sync.OnceValue(func() []*Param { return b.readParams(unsorted, ranks) })
}

// Subject names the task and its data.
func (b *Block) Subject() string {
	if b.Data == "" {
		return b.Task
	}
	return b.Task + " on " + b.Data
}

// Title says what is ranked, and by what.
func (b *Block) Title() string {
	how := pick.If(b.Maximize, "highest", "lowest") + " " + pick.If(b.AtBest, "ever", "final") + " " + b.Metric
	if b.Seeds > 1 {
		how += fmt.Sprintf(", mean of %d seeds", b.Seeds)
	}
	return fmt.Sprintf("%s: %s (%s)", b.Subject(), how, words.Count(b.Total, "config"))
}

// ErrNoAnswer means that no config can be ranked.
var ErrNoAnswer = errors.New("nothing to rank")

// WhyUnranked explains a block without a ranked config.
func (b *Block) WhyUnranked() error {
	reason := "no config has a " + b.Metric + " from completed runs of all its seeds"
	switch {
	case b.Diverged == b.Runs:
		reason = "every run diverged; try lower learning rates"
	case !slices.ContainsFunc(b.Configs, func(c store.Config) bool { return c.Diverged == 0 }):
		reason = "every config diverged for at least one seed; try lower learning rates"
	case b.Pruned > 0:
		reason = "no config that survived pruning completed; raise first under [prune], and the pruned ones run again"
	}
	return fmt.Errorf("%w for %s: %s", ErrNoAnswer, b.Subject(), reason)
}

// Answerable returns the blocks with a ranked config, or else why there are none.
func Answerable(blocks []*Block) ([]*Block, error) {
	ranked := slices.DeleteFunc(slices.Clone(blocks), func(b *Block) bool { return b.Ranked == 0 })
	if len(ranked) > 0 {
		return ranked, nil
	}
	if len(blocks) == 0 {
		return nil, fmt.Errorf("%w: no finished runs match", ErrNoAnswer)
	}
	var reasons []error
	for _, b := range blocks {
		reasons = append(reasons, b.WhyUnranked())
	}
	return nil, errors.Join(reasons...)
}

// specOf returns nil for tracked runs, which have no sweep file.
func specOf(problem *store.Problem) *sweep.Spec {
	if problem.Spec == "" {
		return nil
	}
	spec, _ := sweep.Parse(problem.Path, problem.Spec)
	return spec
}

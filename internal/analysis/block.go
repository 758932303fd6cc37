// Package analysis turns results into data that answers questions: rankings, advice, comparisons and curves.
// Words, tables and pictures are made from it elsewhere.
package analysis

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/objective"
)

// A Block holds configs that can be ranked together: one task, data set, objective and set of seeds.
// It does not change, so goroutines can share it.
type Block struct {
	Task string
	Data string
	objective.Objective
	// Objectives holds that one, any others, and the limits. A config that breaks a limit has no value.
	Objectives objective.List
	Seeds      int
	Problems   []*database.Problem

	// Configs starts with the winner, if any config is ranked. The rest are in no order, since most answers need none.
	Configs []database.Config
	Total   int // configs
	Ranked  int // configs that have a value
	database.Counts

	// losses has the Loss of each config. Going through it is many times as fast as going through Configs.
	losses []float64

	filter      database.Filter
	builtIn     bool
	hasRunsLeft bool                // known only if no config is ranked
	scores      map[int64][]float64 // by ID; see ScoresOf

	// These are worked out when first needed.
	order   func() []int // indexes of Configs, best first
	columns func() []*column
	ignored *atomic.Pointer[[]string] // see WithoutEffect
	thinned *sync.Map                 // see Thin
}

// A blockKey holds what configs must share to be ranked together.
type blockKey struct {
	task, fingerprint, seeds string
	objectives               string
}

// Blocks returns the blocks that the query selects: by task and data, with the current data and the most seeds first.
func Blocks(ctx context.Context, r *database.Reader, q Query) ([]*Block, error) {
	problems, err := r.Problems(ctx, q.Filter)
	if err != nil {
		return nil, err
	}
	var blocks []*Block
	byKey := map[blockKey]*Block{}
	for _, problem := range problems {
		objectives, err := q.objectivesFor(problem)
		if err != nil {
			return nil, err
		}
		groups, err := r.Groups(ctx, ranking(problem, q.Filter, objectives[0]))
		if err != nil {
			return nil, err
		}
		key := blockKey{task: problem.Task, fingerprint: problem.Fingerprint}
		key.objectives = fmt.Sprintf("%#v", objectives)
		for _, group := range groups {
			key.seeds = group.Seeds
			if byKey[key] == nil {
				byKey[key] = &Block{
					Task: problem.Task, Data: problem.Data, filter: q.Filter,
					Objective: objectives[0], Objectives: objectives,
				}
				blocks = append(blocks, byKey[key])
			}
			byKey[key].include(problem, group)
		}
	}
	for _, b := range blocks {
		if err := r.DoubtUnits(b.Problems, b.Objectives); err != nil {
			return nil, err
		}
		if b.WeighsSeveral() {
			if err := b.weigh(ctx, r); err != nil {
				return nil, err
			}
		}
		b.finish()
		if b.Ranked == 0 {
			b.hasRunsLeft, err = r.HasRunsLeft(b.Problems)
		}
		if err != nil {
			return nil, err
		}
	}
	slices.SortStableFunc(blocks, compareBlocks)
	return blocks, nil
}

func compareBlocks(a, b *Block) int {
	switch {
	case a.Task != b.Task:
		return cmp.Compare(a.Task, b.Task)
	case a.HasEarlierData() == b.HasEarlierData():
		return cmp.Or(cmp.Compare(a.Data, b.Data), cmp.Compare(b.Seeds, a.Seeds))
	case a.HasEarlierData():
		return 1
	}
	return -1
}

// HasEarlierData reports whether all the block's sweeps have since been started with other data.
func (b *Block) HasEarlierData() bool {
	return !slices.ContainsFunc(b.Problems, func(p *database.Problem) bool { return !p.HasEarlierData })
}

// PreferCurrent leaves out the blocks of earlier data, unless there are no others.
func PreferCurrent(blocks []*Block) []*Block {
	current := slices.DeleteFunc(slices.Clone(blocks), (*Block).HasEarlierData)
	if len(current) == 0 {
		return blocks
	}
	return current
}

func (b *Block) include(problem *database.Problem, group *database.Group) {
	b.Problems = append(b.Problems, problem)
	b.Add(group.Counts)
	if b.Configs == nil {
		b.Configs = group.Configs // most blocks have one group, which spares a copy
	} else {
		b.Configs = append(b.Configs, group.Configs...)
	}
}

// finish readies a block that has all its configs.
func (b *Block) finish() {
	b.Total = len(b.Configs)
	b.Seeds = b.Runs / b.Total
	b.builtIn = b.isBuiltIn()
	b.losses = make([]float64, b.Total)
	for i := range b.Configs {
		b.losses[i] = b.Loss(b.Configs[i].Value)
		if b.isRanked(i) {
			b.Ranked++
		}
	}
	if b.Ranked > 0 {
		b.putFirst(b.top(1)[0])
	}
	b.thinned = new(sync.Map)
	b.ignored = new(atomic.Pointer[[]string])
	b.order = sync.OnceValue(b.sortAll)
	b.columns = sync.OnceValue(b.readColumns)
}

// Prepare starts to work out, on another core, what most figures of the block need.
func (b *Block) Prepare() { go b.Varying() }

// Winner is the index of the best config in Block.Configs.
const Winner = 0

// putFirst makes the i-th config the Winner.
func (b *Block) putFirst(i int) {
	winner := b.Configs[i]
	b.Configs[i] = b.Configs[Winner]
	b.Configs[Winner] = winner
	b.losses[i] = b.losses[Winner]
	b.losses[Winner] = b.Loss(winner.Value)
}

func (b *Block) isRanked(i int) bool { return !math.IsInf(b.losses[i], 1) }

// Subject names the task and its data.
func (b *Block) Subject() string {
	if b.Data == "" {
		return b.Task
	}
	return b.Task + " on " + b.Data
}

// HasCondition reports whether the user's own SQL chose the block's runs.
func (b *Block) HasCondition() bool { return strings.TrimSpace(b.filter.Where) != "" }

package analysis

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/database"
)

// This file chooses among a subject's sets of seeds, for answers that have room for only one.

// OnePerSubject keeps one of the ranked blocks of each task and data set.
func OnePerSubject(ctx context.Context, r *database.Reader, q Query, blocks []*Block) ([]*Block, error) {
	var chosen []*Block
	for len(blocks) > 0 {
		count := 1
		for count < len(blocks) && blocks[count].Subject() == blocks[0].Subject() {
			count++
		}
		b, err := chooseBlock(ctx, r, q, blocks[:count])
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, b)
		blocks = blocks[count:]
	}
	return chosen, nil
}

// chooseBlock takes the first block, which has the most seeds, unless its sweeps have since gone on with others.
func chooseBlock(ctx context.Context, r *database.Reader, q Query, blocks []*Block) (*Block, error) {
	first := blocks[0]
	if len(blocks) == 1 {
		return first, nil
	}
	seeds, err := first.laterSeeds(ctx, r)
	if seeds == nil {
		return first, err
	}
	later, err := withSeeds(ctx, r, blocks, first, seeds)
	if later == nil {
		return first, err
	}
	if later.HasCondition() {
		return later, nil
	}
	// Earlier configs have often run with those seeds too, and one of them may be the winner.
	merged, err := rankOnSeeds(ctx, r, q, blocks, seeds)
	if err != nil {
		return nil, err
	}
	if merged == nil || merged.Configs[Winner].ID == later.Configs[Winner].ID {
		return later, nil // only this can have a confirmation
	}
	return merged, nil
}

// laterSeeds returns the seeds with which the block's sweeps were last started, or nil if one still has the block's.
func (b *Block) laterSeeds(ctx context.Context, r *database.Reader) ([]int64, error) {
	id, err := b.identify(ctx, r)
	if err != nil {
		return nil, err
	}
	var seeds []int64
	for _, problem := range b.Problems {
		latest := *problem
		latest.Spec, err = r.SweepFile(problem.Sweep)
		if err != nil {
			return nil, err
		}
		spec := SpecOf(&latest)
		if id.hasSeedsOf(spec) {
			return nil, nil
		}
		seeds = slices.Sorted(slices.Values(spec.Seeds))
	}
	return seeds, nil
}

// withSeeds returns the block that has the seeds, and the objectives of another. It returns nil if there is none.
func withSeeds(ctx context.Context, r *database.Reader, blocks []*Block, like *Block, seeds []int64) (*Block, error) {
	for _, b := range blocks {
		if b.Ranked == 0 || b.Objective != like.Objective || b.Seeds != len(seeds) {
			continue
		}
		id, err := b.identify(ctx, r)
		if err != nil {
			return nil, err
		}
		if slices.Equal(id.Seeds, seeds) {
			return b, nil
		}
	}
	return nil, nil
}

// rankOnSeeds ranks those of the blocks' configs that have all the seeds, by just those.
func rankOnSeeds(ctx context.Context, r *database.Reader, q Query, blocks []*Block, seeds []int64) (*Block, error) {
	var texts []string
	for _, seed := range seeds {
		texts = append(texts, fmt.Sprint(seed))
	}
	q.Where = "seed IN (" + strings.Join(texts, ", ") + ")"
	q.Problems = nil
	for _, b := range blocks {
		for _, problem := range b.Problems {
			q.Problems = append(q.Problems, problem.ID)
		}
	}
	merged, err := Blocks(ctx, r, q)
	if err != nil {
		return nil, err
	}
	return withSeeds(ctx, r, merged, blocks[0], seeds)
}

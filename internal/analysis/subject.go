package analysis

import (
	"context"
	"slices"

	"github.com/sweep/sweep/internal/database"
)

// This file chooses among a subject's sets of seeds, for answers that have room for only one.

// OnePerSubject keeps one of the ranked blocks of each task and data set.
func OnePerSubject(ctx context.Context, r *database.Reader, blocks []*Block) ([]*Block, error) {
	var chosen []*Block
	for len(blocks) > 0 {
		count := 1
		for count < len(blocks) && blocks[count].Subject() == blocks[0].Subject() {
			count++
		}
		b, err := chooseBlock(ctx, r, blocks[:count])
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, b)
		blocks = blocks[count:]
	}
	return chosen, nil
}

// chooseBlock takes the first block, which has the most seeds, unless its sweeps have since gone on with others.
func chooseBlock(ctx context.Context, r *database.Reader, blocks []*Block) (*Block, error) {
	first := blocks[0]
	if len(blocks) == 1 {
		return first, nil
	}
	seeds, err := first.laterSeeds(ctx, r)
	if seeds == nil {
		return first, err
	}
	for _, b := range blocks {
		if b.Objective != first.Objective || b.Seeds != len(seeds) {
			continue
		}
		id, err := b.identify(ctx, r)
		if err != nil || slices.Equal(id.Seeds, seeds) {
			return b, err
		}
	}
	return first, nil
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

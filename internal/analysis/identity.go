package analysis

import (
	"cmp"
	"context"
	"slices"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/sweepfile"
)

// An Identity tells a block from the others of its sweep.
type Identity struct {
	Block *Block
	// FirstConfig is the lowest ID among its configs. No other block has it, whichever metric ranks them.
	FirstConfig int64
	Seeds       []int64
	// IsCurrent is set if it has the data and the seeds that the sweep was last started with.
	IsCurrent bool

	latest *database.Problem
}

// Identify returns the identities of one sweep's blocks, the current ones first.
func Identify(ctx context.Context, r *database.Reader, blocks []*Block) ([]Identity, error) {
	if len(blocks) == 0 {
		return nil, nil
	}
	sweep := blocks[0].Problems[0].Sweep
	problems, err := r.Problems(ctx, database.Filter{Sweep: sweep})
	if err != nil {
		return nil, err
	}
	text, err := r.SweepFile(sweep)
	if err != nil {
		return nil, err
	}
	current := map[string]int64{} // the problem of each task
	for _, problem := range problems {
		if problem.Spec == text {
			current[problem.Task] = problem.ID
		}
	}
	identities := make([]Identity, len(blocks))
	for i, b := range blocks {
		identities[i], err = b.identify(ctx, r)
		if err != nil {
			return nil, err
		}
		id := &identities[i]
		isCurrent := func(p *database.Problem) bool { return p.ID == current[b.Task] }
		id.IsCurrent = slices.ContainsFunc(b.Problems, isCurrent) && id.hasSeedsOf(SpecOf(id.latest))
	}
	slices.SortStableFunc(identities, compareIdentities)
	return identities, nil
}

func (b *Block) identify(ctx context.Context, r *database.Reader) (Identity, error) {
	first := slices.MinFunc(b.Configs, func(c, d database.Config) int { return cmp.Compare(c.ID, d.ID) })
	id := Identity{Block: b, FirstConfig: first.ID, latest: b.Problems[len(b.Problems)-1]}
	scores, err := r.Scores(ctx, ranking(first.Problem, b.filter, b.Objective), first.ID)
	for _, score := range scores {
		id.Seeds = append(id.Seeds, score.Seed)
	}
	return id, err
}

// hasSeedsOf is true without a spec.
func (id Identity) hasSeedsOf(spec *sweepfile.Spec) bool {
	return spec == nil || len(spec.Seeds) == 0 || slices.Equal(slices.Sorted(slices.Values(spec.Seeds)), id.Seeds)
}

// compareIdentities keeps the current ones in their order, and puts the latest of the others first.
func compareIdentities(a, b Identity) int {
	switch {
	case a.IsCurrent && b.IsCurrent:
		return 0
	case a.IsCurrent:
		return -1
	case b.IsCurrent:
		return 1
	}
	return cmp.Or(cmp.Compare(b.latest.PlannedAt, a.latest.PlannedAt), cmp.Compare(b.latest.ID, a.latest.ID))
}

// HasConfig reports whether one of the block's configs has the ID.
func (b *Block) HasConfig(id int64) bool {
	return slices.ContainsFunc(b.Configs, func(c database.Config) bool { return c.ID == id })
}

package search

import (
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/space"
)

func newRandom(s *space.Space, seed int64) Search {
	return newSampler(s, seed, randomSequence)
}

// A sequence gives a coordinate in [0, 1) of its n-th point.
type sequence func(n, dimension int) float64

func randomSequence(seed uint64) sequence {
	rng := rand.New(rand.NewPCG(seed, seed))
	return func(_, _ int) float64 { return rng.Float64() }
}

// A sampler takes configs from each optimizer in turn, at the points of a sequence.
type sampler struct {
	turns []*stratum // the next first
	seen  configSet
}

// A stratum is one optimizer's part of the space. It has its own sequence, so that listing another optimizer
// keeps the draws of the rest.
type stratum struct {
	branches []*space.Branch
	sequence sequence
	drawn    int
	finite   grid // of the finite branches
}

func newSampler(s *space.Space, seed int64, newSequence func(seed uint64) sequence) *sampler {
	var turns []*stratum
	for _, branches := range s.ByOptimizer() {
		hash := fnv.New64a()
		hash.Write([]byte(scalar.Text(seed) + " " + optimizerOf(branches[0])))
		turns = append(turns, &stratum{
			branches: branches,
			sequence: newSequence(hash.Sum64()),
			finite:   grid{branches: slices.DeleteFunc(slices.Clone(branches), isInfinite)},
		})
	}
	return &sampler{turns: turns, seen: configSet{}}
}

// optimizerOf is part of a sequence's seed, so its spelling must not change, or resumed sweeps would draw anew.
func optimizerOf(branch *space.Branch) string {
	optimizer, ok := branch.Fixed["optimizer"]
	if !ok {
		return "<nil>"
	}
	return scalar.Text(optimizer)
}

func isInfinite(branch *space.Branch) bool { return math.IsInf(branch.Size(), 1) }

func (s *sampler) Ask() param.Values {
	for len(s.turns) > 0 {
		turn := s.turns[0]
		s.turns = s.turns[1:]
		if config := turn.next(s.seen); config != nil {
			s.turns = append(s.turns, turn)
			return config
		}
	}
	return nil
}

// next returns a new config. In a space that is nearly used up, it takes those that are left in order.
func (s *stratum) next(seen configSet) param.Values {
	if config := s.drawNew(s.branches, seen); config != nil {
		return config
	}
	for config := s.finite.Ask(); config != nil; config = s.finite.Ask() {
		if seen.add(config) {
			return config
		}
	}
	for _, branch := range s.branches {
		if !isInfinite(branch) {
			continue
		}
		if config := s.drawNew([]*space.Branch{branch}, seen); config != nil {
			return config
		}
	}
	return nil
}

// drawNew returns nil if a number of draws gave nothing new.
func (s *stratum) drawNew(branches []*space.Branch, seen configSet) param.Values {
	const tries = 32
	for range tries {
		if config := s.draw(branches); seen.add(config) {
			return config
		}
	}
	return nil
}

// draw spends the point's first dimension on the branch, if there is a choice.
func (s *stratum) draw(branches []*space.Branch) param.Values {
	n := s.drawn
	s.drawn++
	branch := branches[0]
	firstAxis := 0
	if len(branches) > 1 {
		branch = branchAt(branches, s.sequence(n, 0))
		firstAxis = 1
	}
	point := make([]float64, len(branch.Axes))
	for i := range point {
		point[i] = s.sequence(n, firstAxis+i)
	}
	return branch.FromUnit(point)
}

// branchAt maps [0, 1) onto the branches, in proportion to their chances.
func branchAt(branches []*space.Branch, u float64) *space.Branch {
	for _, branch := range branches {
		u -= branch.Chance
		if u < 0 {
			return branch
		}
	}
	return branches[len(branches)-1]
}

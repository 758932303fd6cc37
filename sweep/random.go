package sweep

import (
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/param"
)

var randomMethod = Method{"random", "independent draws", func(space *Space, seed int64) search {
	return newSampler(space, seed, func(seed uint64) points {
		rng := rand.New(rand.NewPCG(seed, seed))
		return func(_, _ int) float64 { return rng.Float64() }
	})
}}

// points gives a coordinate in [0, 1) of the n-th point of a sequence.
type points func(n, dimension int) float64

// A sampler takes configs from each optimizer in turn, at the points of a sequence.
// Each optimizer has its own sequence, so listing another keeps the draws of the rest.
type sampler struct {
	turns []*draws
	seen  seen
}

type draws struct {
	branches []*branch
	points   points
	n        int
	leftover grid
}

func newSampler(space *Space, seed int64, start func(seed uint64) points) *sampler {
	s := &sampler{seen: seen{}}
	for _, group := range space.groups {
		hash := fnv.New64a()
		hash.Write([]byte(scalar.Text(seed) + " " + scalar.Text(group[0].fixed["optimizer"])))
		finite := slices.DeleteFunc(slices.Clone(group), func(b *branch) bool { return math.IsInf(b.size(), 1) })
		s.turns = append(s.turns, &draws{branches: group, points: start(hash.Sum64()), leftover: grid{branches: finite, seen: s.seen}})
	}
	return s
}

func (s *sampler) Ask() *Config {
	for len(s.turns) > 0 {
		turn := s.turns[0]
		s.turns = s.turns[1:]
		if config := turn.fresh(s.seen); config != nil {
			s.turns = append(s.turns, turn)
			return config
		}
	}
	return nil
}

// fresh draws until a config is new. In a space that is nearly used up, it takes those that are left in order.
func (d *draws) fresh(seen seen) *Config {
	const tries = 32
	for range tries {
		if config := seen.fresh(d.next(d.branches).JSON()); config != nil {
			return config
		}
	}
	if config := d.leftover.Ask(); config != nil {
		return config
	}
	for i, b := range d.branches {
		for try := 0; try < tries && math.IsInf(b.size(), 1); try++ {
			if config := seen.fresh(d.next(d.branches[i : i+1]).JSON()); config != nil {
				return config
			}
		}
	}
	return nil
}

func (d *draws) next(branches []*branch) param.Values {
	d.n++
	chosen, first := branches[0], 0
	if len(branches) > 1 {
		left := d.points(d.n-1, 0)
		for _, chosen = range branches {
			if left -= chosen.chance; left < 0 {
				break
			}
		}
		first = 1
	}
	return chosen.fromUnit(func(axis int) float64 { return d.points(d.n-1, first+axis) })
}

package search

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/sweep/sweep/internal/maths/gp"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/space"
)

// bayes starts with Sobol draws, and then proposes where a Gaussian process expects the most improvement.
type bayes struct {
	seed      int64
	encoding  *encoding
	optimizer *gp.Optimizer
	front     *gp.FrontOptimizer // takes the optimizer's place once TellAll is called

	initial      Search
	initialDraws int

	seen    configSet
	told    int
	pending []param.Values
}

// minResults is the fewest results that the model is fitted to.
const minResults = 4

func newBayes(s *space.Space, seed int64) Search {
	e := newEncoding(s)
	return &bayes{
		seed:         seed,
		encoding:     e,
		optimizer:    gp.NewOptimizer(e.unordered(), e.regions()),
		initial:      newSobol(s, seed),
		initialDraws: min(max(2*len(s.ByOptimizer()), 10), 30),
		seen:         configSet{},
	}
}

func (b *bayes) Expect(config param.Values) {
	b.seen.add(config)
	b.pending = append(b.pending, config)
}

func (b *bayes) Tell(config param.Values, loss float64) {
	b.markTold(config)
	b.optimizer.Observe(b.encoding.locate(config), loss)
}

func (b *bayes) markTold(config param.Values) {
	b.seen.add(config)
	b.told++
	b.pending = slices.DeleteFunc(b.pending, func(other param.Values) bool { return maps.Equal(other, config) })
}

func (b *bayes) Ask() param.Values {
	config := b.propose()
	if config == nil {
		config = drawNew(b.initial, b.seen)
	}
	if config != nil {
		b.Expect(config)
	}
	return config
}

// drawNew returns the next draw that has not been seen, or nil.
func drawNew(draws Search, seen configSet) param.Values {
	for {
		config := draws.Ask()
		if config == nil || seen.add(config) {
			return config
		}
	}
}

// propose returns nil while there is too little to learn from, or if the model only likes configs that were tried.
func (b *bayes) propose() param.Values {
	asked := b.told + len(b.pending)
	if asked < b.initialDraws || b.told < minResults {
		return nil
	}
	rng := rand.New(rand.NewPCG(uint64(b.seed), uint64(asked)))
	for _, point := range b.candidates(b.encoding.locateAll(b.pending), rng) {
		config := b.encoding.decode(b.encoding.space.Branches[point.Region], point.X)
		if b.seen.add(config) {
			return config
		}
	}
	return nil
}

package search

import (
	"github.com/sweep/sweep/internal/maths/gp"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/space"
)

// bayes starts with Sobol draws, and then proposes where a Gaussian process expects the most improvement.
type bayes struct {
	proposals
	encoding  *encoding
	optimizer *gp.Optimizer
	front     *gp.FrontOptimizer // takes the optimizer's place once TellAll is called

	initial      Search
	initialDraws int
}

// minResults is the fewest results that the model is fitted to.
const minResults = 4

func newBayes(s *space.Space, seed int64) Search {
	e := newEncoding(s)
	return &bayes{
		proposals:    newProposals(seed),
		encoding:     e,
		optimizer:    gp.NewOptimizer(e.unordered(), e.regions()),
		initial:      newSobol(s, seed),
		initialDraws: min(max(2*len(s.ByOptimizer()), 10), 30),
	}
}

func (b *bayes) Tell(config param.Values, loss float64) {
	b.markTold(config)
	b.optimizer.Observe(b.encoding.locate(config), loss)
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

// propose returns nil while there is too little to learn from, or if the model only likes configs that were tried.
func (b *bayes) propose() param.Values {
	if b.asked() < b.initialDraws || b.told < minResults {
		return nil
	}
	points := b.candidates(b.encoding.locateAll(b.pending), b.nextRand())
	return b.firstNew(b.encoding, points)
}

package search

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/sweep/sweep/internal/maths/gp"
	"github.com/sweep/sweep/param"
)

// proposals is what a Resumer remembers of the configs that it has proposed, or has been told of.
type proposals struct {
	seed    int64
	seen    configSet
	told    int
	pending []param.Values
}

func newProposals(seed int64) proposals { return proposals{seed: seed, seen: configSet{}} }

func (p *proposals) Expect(config param.Values) {
	p.seen.add(config)
	p.pending = append(p.pending, config)
}

func (p *proposals) markTold(config param.Values) {
	p.seen.add(config)
	p.told++
	p.pending = slices.DeleteFunc(p.pending, equalTo(config))
}

func (p *proposals) asked() int { return p.told + len(p.pending) }

// nextRand is seeded anew for each proposal, so that a resumed search draws the same numbers.
func (p *proposals) nextRand() *rand.Rand {
	return rand.New(rand.NewPCG(uint64(p.seed), uint64(p.asked())))
}

// firstNew returns the config of the first point that has not been seen, or nil.
func (p *proposals) firstNew(e *encoding, points []gp.Point) param.Values {
	for _, point := range points {
		config := e.decode(e.space.Branches[point.Region], point.X)
		if p.seen.add(config) {
			return config
		}
	}
	return nil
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

func equalTo(config param.Values) func(param.Values) bool {
	return func(other param.Values) bool { return maps.Equal(other, config) }
}

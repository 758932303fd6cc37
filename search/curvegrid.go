package search

import (
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/space"
)

// curveGrid is grid for prune = true. It opens with a few configs at random, and then goes by expected improvement.
// So the whole curves, from which the pruner learns most, lie around the winner, and the rest meet a high bar.
type curveGrid struct {
	*pruner
	space *space.Space
	size  float64
	seed  int64

	left    []string // in a random order; nil until the first Ask
	seen    configSet
	pending []param.Values // of those that were chosen by expected improvement

	// Of the finished configs. The pruner's mutex guards them.
	finished, steps int
}

const (
	randomOpening = 3
	// These bound the cost in a large grid, whose other configs come in a random order.
	maxOrdered    = 100
	maxConsidered = 500

	// While the grid can keep within allowedShare of its steps, a config gets the benefit of the doubt: it stops only
	// at patientLead. Otherwise it stops at hopelessLead, which leaves it about thriftyShare of its steps.
	allowedShare = 0.39
	patientLead  = -3.5
	thriftyShare = 0.08
	// allowedRuns holds for a small grid, which would otherwise spend all of its share on learning the curves.
	allowedRuns = 10
)

// NewCurveGrid starts the search that the method grid stands for in a sweep with prune = true. It is a Pruner.
func NewCurveGrid(s *space.Space, seed int64) Search {
	return &curveGrid{pruner: newPruner(s), space: s, size: s.Size(), seed: seed, seen: configSet{}}
}

func (g *curveGrid) TellCurve(config param.Values, curve Curve) {
	g.seen.add(config)
	g.pending = slices.DeleteFunc(g.pending, equalTo(config))
	g.pruner.TellCurve(config, curve)
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.finished++
	g.steps += curve.Steps[len(curve.Steps)-1]
}

func (g *curveGrid) GoesOn(config param.Values, curve Curve) bool {
	if g.canAffordWholeRun() {
		return g.mayReach(patientLead, config, curve)
	}
	return g.pruner.GoesOn(config, curve)
}

func (g *curveGrid) canAffordWholeRun() bool {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	runsSoFar := float64(g.steps) / float64(max(g.forecaster.Length(), 1))
	runsToCome := 1 + thriftyShare*(g.size-float64(g.finished))
	return runsSoFar+runsToCome < max(allowedShare*g.size, allowedRuns)
}

func (g *curveGrid) Ask() param.Values {
	if g.left == nil {
		g.shuffle()
	}
	for len(g.left) > 0 && g.seen[g.left[0]] {
		g.left = g.left[1:]
	}
	if len(g.left) == 0 {
		return nil
	}
	config := param.FromJSON(g.left[0])
	if len(g.seen) >= randomOpening && len(g.seen) < maxOrdered {
		config = g.chooseByImprovement()
		g.pending = append(g.pending, config)
	}
	g.seen.add(config)
	return config
}

func (g *curveGrid) shuffle() {
	grid := newGrid(g.space, g.seed)
	for config := grid.Ask(); config != nil; config = grid.Ask() {
		g.left = append(g.left, config.JSON())
	}
	rand.New(rand.NewPCG(uint64(g.seed), 0)).Shuffle(len(g.left), reflect.Swapper(g.left))
}

func (g *curveGrid) chooseByImprovement() param.Values {
	var configs []param.Values
	for _, text := range g.left {
		if len(configs) == maxConsidered {
			break
		}
		if !g.seen[text] {
			configs = append(configs, param.FromJSON(text))
		}
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return configs[g.forecaster.Choose(g.encoding.locateAll(configs), g.encoding.locateAll(g.pending))]
}

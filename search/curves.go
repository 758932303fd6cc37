package search

import (
	"slices"

	"github.com/sweep/sweep/internal/maths/gp"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/space"
)

// curveBayes is bayes for prune = true. It opens by scouting: a round of probes and as many proposals train for a few
// steps each. The next run trains to its end, which shows how long a run is. From then on it proposes where the
// forecast result has the highest expected improvement, and stops a run once that has fallen. Where early losses prove
// to mislead, it searches as bayes does without pruning.
type curveBayes struct {
	*pruner
	proposals

	// probes holds two rounds: the centre of the space, and then Sobol draws. It never changes.
	probes []param.Values
	round  int // the probes in a round
	draws  Search
	// alongside is how many other runs were under way when the first one finished. The pruner's mutex guards it.
	alongside int

	byResults *gp.Optimizer // knows only the runs that ended
	ended     int
}

const (
	// A round has a probe for each dimension and two more, within these bounds.
	minProbes = 5
	maxProbes = 20
	// scoutSteps is how long a run of the opening trains.
	scoutSteps = 4
	// Runs that overlap cannot learn from each other, so the opening has scoutsAlongside more for each.
	scoutsAlongside = 2
	// Once the length is known, no run stops before earlyShare of it. A probe stops then, unless it has probeLead.
	earlyShare = 0.125
	probeLead  = 1
	// A proposal that is not expected to win stops once its expected improvement for each step that is left is below
	// minGain times what it was at the start.
	minGain = 0.6
	// One that was a long shot from the start keeps its gain, so it stops at lostLead.
	lostLead = -4
	// In a space with no more configs than smallSpace, one that is stopped has no near neighbour to take its place.
	smallSpace = 1000
)

// NewCurveBayes starts the search that the method bayes stands for in a sweep with prune = true.
// It is a Resumer and a Pruner, and learns only from curves.
func NewCurveBayes(s *space.Space, seed int64) Search {
	b := &curveBayes{pruner: newPruner(s), proposals: newProposals(seed), draws: newSobol(s, seed)}
	if s.Size() > smallSpace {
		b.forecaster.Refine()
	}
	b.byResults = gp.NewOptimizer(b.encoding.unordered(), b.encoding.regions())
	first := b.encoding.space.Branches[0]
	b.probes = []param.Values{first.FromUnit(slices.Repeat([]float64{0.5}, len(first.Axes)))}
	b.round = min(max(len(b.encoding.dimensions)+2, 2*len(s.ByOptimizer()), minProbes), maxProbes)
	for range 2*b.round - 1 {
		if probe := b.draws.Ask(); probe != nil {
			b.probes = append(b.probes, probe)
		}
	}
	return b
}

func (b *curveBayes) Tell(config param.Values, _ float64) { b.markTold(config) }

// TellCurve also learns from a config that diverged, so that proposals keep away from it.
func (b *curveBayes) TellCurve(config param.Values, curve Curve) {
	b.noteOverlap()
	b.observe(config, curve)
	if curve.Ended {
		b.ended++
		b.byResults.Observe(b.encoding.locate(config), curve.Losses[len(curve.Losses)-1])
	}
}

func (b *curveBayes) noteOverlap() {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.forecaster.Observed() == 0 {
		b.alongside = max(len(b.pending)-1, 0)
	}
}

func (b *curveBayes) Ask() param.Values {
	config := b.choose()
	if config != nil {
		b.Expect(config)
	}
	return config
}

func (b *curveBayes) choose() param.Values {
	for _, config := range b.dueProbes() {
		if b.seen.add(config) {
			return config
		}
	}
	if config := b.firstNew(b.encoding, b.candidates()); config != nil {
		return config
	}
	return drawNew(b.draws, b.seen)
}

func (b *curveBayes) candidates() []gp.Point {
	pending := b.encoding.locateAll(b.pending)
	if b.isMisled() {
		if b.ended+len(pending) < b.round {
			return nil
		}
		return b.byResults.Propose(pending, b.nextRand())
	}
	scout := b.isScouting()
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.forecaster.Propose(pending, scout, b.nextRand())
}

func (b *curveBayes) GoesOn(config param.Values, curve Curve) bool {
	if b.isMisled() {
		return true
	}
	if b.encoding.space.Size() <= smallSpace {
		return b.pruner.GoesOn(config, curve)
	}
	if b.isScouting() {
		return curve.Steps[len(curve.Steps)-1] != scoutSteps
	}
	outlook, ok := b.forecast(config, curve)
	switch {
	case !ok || outlook.Share < earlyShare:
		return true
	case slices.ContainsFunc(b.probes, equalTo(config)):
		return outlook.Lead > probeLead
	}
	return outlook.Lead > 0 || outlook.Lead > lostLead && outlook.Gain/(1-outlook.Share) >= minGain
}

func (b *curveBayes) isMisled() bool {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.forecaster.Misleads()
}

// isScouting reports whether the search is in its opening, in which no run trains to its end.
func (b *curveBayes) isScouting() bool {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.forecaster.Length() == 0 && b.forecaster.Observed() < 2*b.round+scoutsAlongside*b.alongside
}

// dueProbes leaves out the second round, unless runs have turned out so long that scouting told nothing.
func (b *curveBayes) dueProbes() []param.Values {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.forecaster.TooEarly(scoutSteps) {
		return b.probes
	}
	return b.probes[:min(b.round, len(b.probes))]
}

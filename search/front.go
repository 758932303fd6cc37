package search

import (
	"math/rand/v2"

	"github.com/sweep/sweep/internal/maths/gp"
	"github.com/sweep/sweep/param"
)

// A MultiLearner is a Learner that also serves sweeps with several metrics, or with limits.
// They call TellAll in place of Tell, and refuse a Learner that lacks it.
type MultiLearner interface {
	Learner
	// TellAll gives a loss for each metric, as Tell does for one. For each limit it gives how far the config is beyond
	// it, which is 0 or less if the config meets it. All are +Inf for a config that diverged or failed.
	TellAll(config param.Values, losses, excesses []float64)
}

func (b *bayes) TellAll(config param.Values, losses, excesses []float64) {
	if b.front == nil {
		b.front = gp.NewFrontOptimizer(b.encoding.unordered(), b.encoding.regions())
	}
	b.markTold(config)
	b.front.Observe(b.encoding.locate(config), losses, excesses)
}

// candidates asks the model that has been told the results.
func (b *bayes) candidates(pending []gp.Point, rng *rand.Rand) []gp.Point {
	if b.front != nil {
		return b.front.Propose(pending, rng)
	}
	return b.optimizer.Propose(pending, rng)
}

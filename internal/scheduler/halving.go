package scheduler

import (
	"fmt"
	"math"

	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/sweepfile"
)

// halving is the rule of successive halving.
type halving sweepfile.Prune

func (h halving) rung(n int) int {
	return int(min(float64(h.First)*math.Pow(float64(h.Eta), float64(n)), 1<<53))
}

// survivors returns how many of some configs go on from a rung.
func (h halving) survivors(configs int) int { return (configs + h.Eta - 1) / h.Eta }

func (h halving) describe(o objective.Objective) string {
	return fmt.Sprintf("first = %d, eta = %d, by %s", h.First, h.Eta, o)
}

func (h halving) fewestRivals() int { return h.Eta }

func (h halving) newJudge() judge { return newLadder(h) }

func (h halving) divide(ranked []*record.Config, round int) (losers, survivors []*record.Config) {
	kept := h.survivors(len(ranked))
	for ; kept > 0; kept-- {
		if loss, _ := meanLoss(ranked[kept-1], round); !math.IsInf(loss, 1) {
			break
		}
	}
	return ranked[kept:], ranked[:kept]
}

package gp

import (
	"math"
	"slices"
)

// A trust checks the whole curves for signs that early losses point away from the best result. A forecast would learn
// that too slowly: the runs that could prove it wrong are those that it stops.
type trust struct {
	opening []float64 // the last losses of the first curves, which lie all over the space
	whole   []Curve   // the latest that have a result

	lowest       float64 // of all losses
	lowestMidway float64 // of all losses of whole curves
	bestResult   float64

	overfits bool // once set, it stays: later runs are chosen not to overfit, and would hide it
	reversed bool
}

const (
	// overfitGap is by how much a run must once have been better than every result, as a share of the spread.
	overfitGap = 0.3
	// The order is reversed if pairs of runs that changed places have reversedShare of all the gaps between results,
	// and one of their gaps is over reversedGap of the spread.
	reversedShare = 0.7
	reversedGap   = 0.4
)

func newTrust() trust {
	return trust{lowest: math.Inf(1), lowestMidway: math.Inf(1), bestResult: math.Inf(1)}
}

func (t *trust) add(c Curve) {
	const (
		openingCurves = 9
		maxWhole      = 40
	)
	if !c.isFinite() {
		return
	}
	if len(t.opening) < openingCurves {
		t.opening = append(t.opening, c.earlyLoss())
	}
	t.lowest = min(t.lowest, slices.Min(c.Losses))
	if !c.Ended {
		return
	}
	t.whole = append(t.whole[max(0, len(t.whole)-maxWhole+1):], c)
	t.lowestMidway = min(t.lowestMidway, slices.Min(c.Losses))
	t.bestResult = min(t.bestResult, c.lastLoss())
	if spread := t.spread(); spread > 0 {
		t.overfits = t.overfits || t.bestResult-t.lowestMidway > overfitGap*spread
		t.reversed = isReversed(t.whole, spread)
	}
}

// spread is how far an ordinary early loss is from the lowest of all. It is 0 until there are enough to tell.
func (t *trust) spread() float64 {
	const minOpening = 4
	if len(t.opening) < minOpening {
		return 0
	}
	return slices.Sorted(slices.Values(t.opening))[len(t.opening)/2] - t.lowest
}

// earlyLoss is the loss after about a tenth of a whole curve, or the last of one that was stopped.
func (c Curve) earlyLoss() float64 {
	const earlyOneIn = 10
	if !c.Ended {
		return c.lastLoss()
	}
	i, _ := slices.BinarySearch(c.Steps, c.lastStep()/earlyOneIn)
	return c.Losses[i]
}

// isReversed reports whether the runs that led early on mostly ended behind. Each pair counts by the gap between its
// results, so that runs which are nearly alike say nothing.
func isReversed(whole []Curve, spread float64) bool {
	const minCurves = 3
	var all, swapped, widest float64
	for i, a := range whole {
		for _, b := range whole[:i] {
			gap := min(math.Abs(a.lastLoss()-b.lastLoss())/spread, 1)
			all += gap
			if (a.earlyLoss()-b.earlyLoss())*(a.lastLoss()-b.lastLoss()) < 0 {
				swapped += gap
				widest = max(widest, gap)
			}
		}
	}
	return len(whole) >= minCurves && widest > reversedGap && swapped > reversedShare*all
}

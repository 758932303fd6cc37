package gp

import (
	"cmp"
	"slices"
)

// A history holds the curves that a model may choose from. A copy does not change when the original grows.
type history struct {
	curves  []Curve
	length  int  // the steps of the longest training with a result
	results int  // how many have had one
	refines bool // see Forecaster.Refine
}

// sharpness is that of the warp. A search that has found a good region must go on to tell its results apart, and they
// differ far less than early losses do.
func (h *history) sharpness() float64 {
	const (
		resultsBeforeRefining = 6
		refiningSharpness     = 5
	)
	if h.refines && h.results >= resultsBeforeRefining {
		return refiningSharpness
	}
	return 1
}

// smooth takes the peaks out of a curve. A search among ranges must see a lasting rise, to steer away from it. Among
// fixed configs a rise can only stop one, which may be the winner.
func (h *history) smooth(c Curve) Curve {
	if h.refines {
		return c.lowestOfLast(2)
	}
	return c.lowestOfLast(len(c.Losses))
}

func (h *history) add(c Curve) {
	const maxCurves = 1200 // so that choosing takes no longer in a long sweep
	if len(h.curves) == maxCurves {
		h.curves = chooseCurves(h.curves, maxCurves/2)
	}
	h.curves = append(h.curves, c)
	if c.hasResult() {
		h.results++
		h.length = max(h.length, c.lastStep())
	}
}

// chooseCurves keeps at most so many: the best with a result, the latest, and an even sample of the rest.
func chooseCurves(all []Curve, most int) []Curve {
	if len(all) <= most {
		return all
	}
	third := most / 3
	older := slices.Clone(all[:len(all)-third])
	slices.SortStableFunc(older, func(a, b Curve) int {
		if a.hasResult() != b.hasResult() {
			if a.hasResult() {
				return -1
			}
			return 1
		}
		return cmp.Compare(a.lastLoss(), b.lastLoss())
	})
	kept := slices.Concat(older[:third], all[len(older):])
	rest := older[third:]
	for i := range third {
		kept = append(kept, rest[i*len(rest)/third])
	}
	return kept
}

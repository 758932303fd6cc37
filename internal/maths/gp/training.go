package gp

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// trainingSet chooses the observations to model, and warps and standardizes their results.
// It returns nil if they are all alike.
func trainingSet(all []observation, dimensions int) (points []Point, ys []float64) {
	var finite []float64
	for _, o := range all {
		if !math.IsInf(o.result, 0) {
			finite = append(finite, o.result)
		}
	}
	if len(finite) == 0 {
		return nil, nil
	}
	const fewPerDimension = 10
	warp := outputWarp(finite, len(all) < fewPerDimension*dimensions)
	for _, o := range subsample(all) {
		points = append(points, o.Point)
		ys = append(ys, warp(o.result))
	}
	mean, stdDev := stat.PopMeanStdDev(ys, nil)
	if stdDev == 0 || math.IsNaN(stdDev) || math.IsInf(stdDev, 0) {
		return nil, nil
	}
	for i, y := range ys {
		ys[i] = (y - mean) / stdDev
	}
	return points, ys
}

// outputWarp returns a monotone map that is close to linear among good results and logarithmic among bad ones,
// with a ceiling, so that a huge loss says "bad" and nothing more.
func outputWarp(results []float64, few bool) func(float64) float64 {
	const (
		earlyResults = 12
		maxCeiling   = 100 // in units of the scale
	)
	lowest := slices.Min(results)
	span := slices.Max(results) - lowest

	// The first results were drawn at random, so they show how far an ordinary point is from the best.
	early := slices.Sorted(slices.Values(results[:min(len(results), earlyResults)]))
	ordinary := early[len(early)/3]
	scale := cmp.Or(ordinary-lowest, span, 1)
	if few {
		// For now the model has to tell good regions from fair ones. Refining, which wants a smooth bottom, is later.
		scale /= 4
	}
	ceiling := min(max(span, scale), maxCeiling*scale)
	return func(y float64) float64 { return math.Log1p(min(y-lowest, ceiling) / scale) }
}

// subsample keeps at most maxModelled observations: the best, the latest, and an even sample of the rest.
func subsample(all []observation) []observation {
	const (
		best    = maxModelled / 4
		latest  = maxModelled / 4
		sampled = maxModelled - best - latest
	)
	if len(all) <= maxModelled {
		return all
	}
	older := slices.Clone(all[:len(all)-latest])
	slices.SortStableFunc(older, func(a, b observation) int { return cmp.Compare(a.result, b.result) })
	kept := slices.Concat(older[:best], all[len(older):])
	rest := older[best:]
	for i := range sampled {
		kept = append(kept, rest[i*len(rest)/sampled])
	}
	return kept
}

package analysis

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"
)

// A Verdict says how a config compares with the best one.
type Verdict string

// The verdicts.
const (
	NoVerdict   Verdict = ""     // there is one seed
	IsBest      Verdict = "best" // it is the one that the others are compared with
	Same        Verdict = "same" // it has just the values of the best one, so neither is better
	Tied        Verdict = "tied" // any difference is small
	TooFewSeeds Verdict = "too few seeds"
	Worse       Verdict = "worse"
	// Untuned replaces Worse for a contender that may do better beyond the values that were tried.
	Untuned Verdict = "at edge"
)

const (
	significance = 0.05
	// tieMargin is the share of the best config's room within which a difference is small.
	tieMargin = 0.05
	// manyTimes is the ratio of shortfalls that is plainly worse, if it holds between any two seeds.
	// Far down a ranking luck does more, so there it grows to mostTimes.
	manyTimes = 3
	mostTimes = 10
	// tiny stands for 0 where that itself would not do.
	tiny = 1e-300
)

// An estimate is the mean of one difference for each seed.
type estimate struct {
	mean, stdErr float64
	seeds        int
}

// estimateOf corrects the standard error as Nadeau and Bengio (2003) do. Splits that share rows are not independent,
// so the plain one would find differences that are not there.
func estimateOf(differences []float64, overlap float64) estimate {
	mean, variance := stat.MeanVariance(differences, nil)
	n := len(differences)
	return estimate{mean: mean, stdErr: math.Sqrt((1/float64(n) + overlap) * max(variance, tiny)), seeds: n}
}

// chanceBelow returns the one-sided p-value of a t-test for a true mean above x. It is NaN if there is no such test.
func (e estimate) chanceBelow(x float64) float64 {
	t := (e.mean - x) / e.stdErr
	if math.IsNaN(t) || e.seeds < 2 {
		return math.NaN()
	}
	const certain = 1e100 // the distribution squares it
	return distuv.StudentsT{Sigma: 1, Nu: float64(e.seeds - 1)}.Survival(min(max(t, -certain), certain))
}

// verdict judges a config's values against those of the best one, seed by seed. The best one was picked from all that
// rank above the config, and so had that many chances to be lucky: the significance is divided by the config's rank.
func (b *Block) verdict(best, values []float64, rank int, overlap float64) Verdict {
	if slices.Equal(best, values) {
		return Same
	}
	if len(values) < 2 || len(values) != len(best) {
		return NoVerdict
	}
	behind := estimateOf(difference(values, best, b.Loss), overlap)
	level := significance / float64(rank)
	switch {
	case behind.chanceBelow(0) < level, b.isWorseByRatio(best, values, rank, overlap):
		return Worse
	case behind.chanceBelow(tieMargin*b.room(stat.Mean(best, nil))) > 1-significance:
		return Tied
	}
	return TooFewSeeds
}

// isWorseByRatio compares the logs of shortfalls. A large loss varies so much that its difference proves nothing.
func (b *Block) isWorseByRatio(best, values []float64, rank int, overlap float64) bool {
	level := significance / float64(rank)
	bestLogs := apply(b.logShortfall, best)
	logs := apply(b.logShortfall, values)
	if floats.HasNaN(bestLogs) || floats.HasNaN(logs) {
		return false
	}
	gap := slices.Min(logs) - slices.Max(bestLogs)
	ownSpread := slices.Max(bestLogs) - slices.Min(bestLogs)
	plainly := min(max(math.Sqrt(float64(rank)), manyTimes), mostTimes)
	if gap >= math.Log(plainly)+ownSpread {
		return true
	}
	// Of all ways to order the values, only one puts them wholly apart. That test assumes nothing of their spread.
	seeds := float64(len(values))
	apart := gap > 0 && -combin.LogGeneralizedBinomial(2*seeds, seeds) < math.Log(level)
	if apart && b.logShortfall(stat.Mean(values, nil))-b.logShortfall(stat.Mean(best, nil)) >= math.Log(manyTimes) {
		return true
	}
	return estimateOf(difference(values, best, b.logShortfall), overlap).chanceBelow(0) < level
}

// logShortfall grows by the same amount whenever a value gets twice as bad. It is NaN where that means nothing.
func (b *Block) logShortfall(value float64) float64 {
	switch {
	case value <= 0:
		return math.NaN()
	case !b.Maximizes():
		return math.Log(value)
	case value <= 1:
		return math.Log(b.room(value))
	}
	return math.NaN()
}

func apply(f func(float64) float64, values []float64) []float64 {
	results := make([]float64, len(values))
	for i, value := range values {
		results[i] = f(value)
	}
	return results
}

// difference returns f(a) − f(b) for each seed.
func difference(a, b []float64, f func(float64) float64) []float64 {
	differences := apply(f, a)
	floats.Sub(differences, apply(f, b))
	return differences
}

// tied reports whether the entry is as good as the best one. It is nil if the runs cannot tell.
func (e Entry) tied() *bool {
	if len(e.Scores) < 2 {
		return nil
	}
	switch e.Verdict {
	case IsBest, Same, Tied:
		return new(true)
	case Worse:
		return new(false)
	}
	return nil
}

// judge gives each entry its verdict against the first.
func (b *Block) judge(entries []Entry) {
	if len(entries) == 0 {
		return
	}
	overlap := b.overlap()
	rankOf := b.ranker(entries)
	best := &entries[0]
	if len(best.Scores) > 1 {
		best.Verdict = IsBest
	}
	for place := 1; place < len(entries); place++ {
		e := &entries[place]
		e.Verdict = b.verdict(best.values(), e.values(), rankOf(e.Value), overlap)
		e.Tied = e.tied()
		if e.Verdict == Same {
			best.Verdict = Same
		}
	}
	best.Tied = best.tied()
}

// ranker returns a function that counts the configs that did at least as well as one of the entries, itself included.
// It takes one pass over the configs, and does not sort them.
func (b *Block) ranker(entries []Entry) func(value float64) int {
	var losses []float64
	for _, e := range entries {
		losses = append(losses, b.Loss(e.Value))
	}
	slices.Sort(losses)
	placeOf := func(value float64) int {
		place, _ := slices.BinarySearch(losses, b.Loss(value))
		return place
	}
	counts := make([]int, len(losses)+1)
	for i := range b.Configs {
		counts[placeOf(b.Configs[i].Value)]++
	}
	for place := range losses {
		counts[place+1] += counts[place]
	}
	const runnerUp = 2 // also for the search's winner, if another config was confirmed
	return func(value float64) int { return max(counts[placeOf(value)], runnerUp) }
}

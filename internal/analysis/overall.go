package analysis

import (
	"cmp"
	"slices"
)

// An Overall sums up how one contender did in several comparisons.
type Overall struct {
	Values      []any // of the parameters that are compared
	Comparisons int   // that it took part in
	// MeanRank is 1 if it always came first. Contenders with equal values share their mean rank.
	MeanRank float64
	// These count comparisons: in which it had the best value, was shown to be worse, lay at an edge, or had no result.
	Wins, Worse, AtEdge, Unranked int
}

// SumUp sums comparisons up, the lowest mean rank first. Values of different tasks cannot be averaged; ranks can.
func SumUp(all []Comparison) []Overall {
	var overall []Overall
	places := map[string]int{} // in overall, by name
	for _, c := range all {
		ranks := centredRanks(c.Rows, func(a, b Contender) int {
			return cmp.Compare(c.Loss(a.Best.Value), c.Loss(b.Best.Value))
		})
		for row, contender := range c.Rows {
			if _, known := places[contender.Name]; !known {
				places[contender.Name] = len(overall)
				overall = append(overall, Overall{Values: contender.Values})
			}
			rank := ranks[row] + float64(len(ranks)+1)/2
			overall[places[contender.Name]].add(contender, rank, contender.Best.Value == c.Rows[0].Best.Value)
		}
	}
	for i := range overall {
		overall[i].MeanRank /= float64(overall[i].Comparisons)
	}
	slices.SortStableFunc(overall, func(a, b Overall) int { return cmp.Compare(a.MeanRank, b.MeanRank) })
	return overall
}

// add leaves the sum of the ranks in MeanRank.
func (o *Overall) add(c Contender, rank float64, won bool) {
	o.Comparisons++
	o.MeanRank += rank
	switch {
	case won:
		o.Wins++
	case c.Best.Verdict == Worse:
		o.Worse++
	case len(c.Best.Scores) == 0:
		o.Unranked++
	}
	if len(c.Edges) > 0 {
		o.AtEdge++
	}
}

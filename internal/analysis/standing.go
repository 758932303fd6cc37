package analysis

import (
	"cmp"
	"slices"
)

// A Standing sums up how one contender did in several comparisons.
type Standing struct {
	Values      []any // of the parameters that are compared
	Comparisons int   // that it took part in
	// MeanRank is 1 if it always came first. Contenders with equal values share their mean rank.
	MeanRank float64
	// These count comparisons: in which it had the best value, was shown to be worse, lay at an edge, or had no result.
	Wins, Worse, AtEdge, Unranked int
}

// Standings sums comparisons up, the lowest mean rank first. Values of different tasks cannot be averaged; ranks can.
// Of several sets of seeds for one task and data set, only the first counts.
func Standings(all []Comparison) []Standing {
	var standings []Standing
	places := map[string]int{} // in standings, by name
	counted := map[string]*Block{}
	for _, c := range all {
		counted[c.Subject()] = cmp.Or(counted[c.Subject()], c.Block)
		if counted[c.Subject()] != c.Block {
			continue
		}
		ranks := centredRanks(c.Rows, func(a, b Contender) int {
			return cmp.Compare(c.Loss(a.Best.Value), c.Loss(b.Best.Value))
		})
		for row, contender := range c.Rows {
			if _, known := places[contender.Name]; !known {
				places[contender.Name] = len(standings)
				standings = append(standings, Standing{Values: contender.Values})
			}
			rank := ranks[row] + float64(len(ranks)+1)/2
			standings[places[contender.Name]].add(contender, rank, contender.Best.Value == c.Rows[0].Best.Value)
		}
	}
	for i := range standings {
		standings[i].MeanRank /= float64(standings[i].Comparisons)
	}
	slices.SortStableFunc(standings, func(a, b Standing) int { return cmp.Compare(a.MeanRank, b.MeanRank) })
	return standings
}

// add leaves the sum of the ranks in MeanRank.
func (s *Standing) add(c Contender, rank float64, won bool) {
	s.Comparisons++
	s.MeanRank += rank
	switch {
	case won:
		s.Wins++
	case c.Best.Verdict == Worse:
		s.Worse++
	case len(c.Best.Scores) == 0:
		s.Unranked++
	}
	if len(c.Edges) > 0 {
		s.AtEdge++
	}
}

package answer

import (
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/analysis"
)

const rankDigits = 3

// Summary lays out the standings over at least one comparison.
func Summary(all []analysis.Comparison) Comparison {
	names := ComparedNames(all[0])
	standings := analysis.Standings(all)
	summary := Comparison{Title: "each " + strings.Join(names, " and ") + " at its best, over all tasks"}
	summary.Table.Columns = append(names, "mean_rank", "comparisons", "wins", "worse", "at_edge", "unranked")
	for _, s := range standings {
		results := []any{rounded(s.MeanRank, rankDigits), s.Comparisons, s.Wins, s.Worse, s.AtEdge, s.Unranked}
		summary.Table.addRow(0, slices.Concat(s.Values, results)...)
		if s.Comparisons != standings[0].Comparisons {
			summary.Caveat = "Not all took part in every comparison, so their mean ranks are over different tasks."
		}
	}
	return summary
}

package answer

import (
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/analysis"
)

const rankDigits = 3

// Summary lays out how each contender did in at least one comparison.
func Summary(all []analysis.Comparison) Comparison {
	names := ComparedNames(all[0])
	overall := analysis.SumUp(all)
	summary := Comparison{Title: "each " + strings.Join(names, " and ") + " at its best, over all tasks"}
	summary.Table.Columns = append(names, "mean_rank", "comparisons", "wins", "worse", "at_edge", "unranked")
	for _, s := range overall {
		results := []any{rounded(s.MeanRank, rankDigits), s.Comparisons, s.Wins, s.Worse, s.AtEdge, s.Unranked}
		summary.Table.addRow(0, slices.Concat(s.Values, results)...)
		if s.Comparisons != overall[0].Comparisons {
			summary.Caveat = "Not all took part in every comparison, so their mean ranks are over different tasks."
		}
	}
	return summary
}

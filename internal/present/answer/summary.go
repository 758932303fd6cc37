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
	}
	summary.Caveat = strings.Join(summaryCaveats(all, overall), " ")
	return summary
}

func summaryCaveats(all []analysis.Comparison, overall []analysis.Overall) []string {
	var caveats []string
	for _, c := range all {
		for _, finding := range Advice(c.Findings) {
			caveats = append(caveats, c.Subject()+": "+finding)
		}
	}
	if slices.ContainsFunc(overall, func(o analysis.Overall) bool { return o.Comparisons != overall[0].Comparisons }) {
		caveats = append(caveats,
			"Not all took part in every comparison, so their mean ranks are over different tasks.")
	}
	return slices.Compact(caveats)
}

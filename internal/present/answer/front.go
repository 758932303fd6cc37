package answer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/support/lists"
	"github.com/sweep/sweep/internal/support/words"
)

// aims says what a block looks for, as in "lowest final val_loss with latency_ms <= 2".
func aims(b *analysis.Block) string {
	var each []string
	for _, o := range b.Objectives.Optimized() {
		each = append(each, o.String())
	}
	text := strings.Join(each, " and ")
	if b.HasFront() {
		text = "the Pareto front of " + text
	}
	return text + WithLimits(b)
}

// WithLimits ends a title. It is empty for a block that has none.
func WithLimits(b *analysis.Block) string {
	conditions := b.Objectives.Conditions()
	if conditions == nil {
		return ""
	}
	return " with " + strings.Join(conditions, " and ")
}

// weighedMetrics names each metric of the block's objectives and limits once.
func weighedMetrics(b *analysis.Block) []string { return lists.Distinct(b.Objectives.Metrics()) }

// DescribeScores writes the i-th config's score in each metric of a block that weighs several.
func DescribeScores(b *analysis.Block, i int) string {
	scores := b.ScoresByName(i)
	var texts []string
	for _, metric := range weighedMetrics(b) {
		texts = append(texts, metric+" "+Short(scores[metric]))
	}
	return strings.Join(texts, ", ")
}

// addWeighed adds a column for each of the metrics.
func (t *Table) addWeighed(b *analysis.Block, entries []analysis.Entry, metrics []string) {
	for _, metric := range metrics {
		t.addColumn(metric, func(row int) any {
			return rounded(b.ScoresByName(entries[row].Index)[metric], valueDigits)
		})
	}
}

// dropRanks is for a front, on which no config is better than another.
func (t *Table) dropRanks() {
	t.Columns = slices.Delete(t.Columns, 0, 1)
	for row := range t.Rows {
		t.Rows[row] = slices.Delete(t.Rows[row], 0, 1)
	}
}

func frontNotes(s analysis.Standings) []string {
	if len(s.Leaders) == s.FrontSize {
		return nil
	}
	return []string{fmt.Sprintf("This is %s of the %s on the front, evenly spread along it; "+
		"`sweep best --top %d` lists all.",
		words.Number(len(s.Leaders)), words.Count(s.FrontSize, "config"), s.FrontSize)}
}

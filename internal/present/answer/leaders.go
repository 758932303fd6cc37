package answer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/race"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/param"
)

// Title says what a block ranks, and by what.
func Title(b *analysis.Block) string {
	configs := words.Count(b.Total, "config")
	if b.HasEarlierData() {
		configs += ", on the data of an earlier start"
	}
	return fmt.Sprintf("%s: %s%s (%s)", b.Subject(), aims(b), meanOfSeeds(b), configs)
}

// StandingsTitle is the Title of the standings' block. It says if a race has decided their order.
func StandingsTitle(s analysis.Standings) string {
	if s.Confirmation == nil {
		return Title(s.Block)
	}
	return Title(s.Block) + ", in the order of a race on fresh seeds"
}

// verdictWords are those of the column "vs best".
var verdictWords = map[race.Verdict]analysis.Verdict{
	race.Won:     analysis.IsBest,
	race.AsGood:  analysis.Tied,
	race.Unclear: analysis.TooFewSeeds,
	race.Worse:   analysis.Worse,
	race.Failed:  "failed",
}

// Standings lays out the Leaders. After a race they have its verdicts, and the winner its confirmed value.
func Standings(s analysis.Standings) Table {
	t := Leaders(s.Block, s.Leaders)
	if s.Confirmation == nil {
		return t
	}
	const verdictColumn = "vs best"
	if !slices.Contains(t.Columns, verdictColumn) { // one seed allows the search no verdict
		t.insertColumn(len(t.Columns)-1, verdictColumn)
	}
	column := slices.Index(t.Columns, verdictColumn)
	for row, e := range s.Leaders {
		if verdict, raced := s.Verdict(e.ID); raced {
			t.Rows[row][column] = string(verdictWords[verdict])
		}
	}
	if e := s.Estimate(); e != nil {
		t.insertColumn(column, "95% interval")
		t.insertColumn(column, "confirmed")
		t.Rows[0][column] = rounded(e.Mean, valueDigits)
		t.Rows[0][column+1] = interval(*e)
	}
	return t
}

// insertColumn inserts one with empty cells.
func (t *Table) insertColumn(column int, name string) {
	t.Columns = slices.Insert(t.Columns, column, name)
	for row := range t.Rows {
		t.Rows[row] = slices.Insert(t.Rows[row], column, nil)
	}
}

// Leaders lays out a block's best configs, with just the parameters that vary.
func Leaders(b *analysis.Block, leaders []analysis.Entry) Table {
	t := Table{Columns: []string{"rank"}}
	var configs, finals []param.Values
	for row, e := range leaders {
		t.addRow(firstRun(e), row+1)
		configs = append(configs, b.Values(e.Index))
		finals = append(finals, e.Finals())
	}
	if slices.ContainsFunc(b.Problems, func(p *database.Problem) bool { return p.Sweep != b.Problems[0].Sweep }) {
		t.addColumn("sweep", func(row int) any { return leaders[row].Problem.Sweep })
	}
	if slices.ContainsFunc(b.Problems, func(p *database.Problem) bool { return p.Version > 1 }) {
		t.addColumn("version", func(row int) any { return leaders[row].Problem.Version })
	}
	for _, name := range shownParams(b) {
		t.addColumn(name, func(row int) any { return paramCell(leaders[row], name, configs[row][name]) })
	}
	weighed := weighedMetrics(b)
	if b.HasFront() {
		t.dropRanks()
		t.addWeighed(b, leaders, weighed)
	} else {
		t.addScores(b.Metric, leaders)
		t.addWeighed(b, leaders, weighed[1:])
	}
	for _, name := range namesIn(finals) {
		// Beside a run's best value, its last ones would mislead.
		if !slices.Contains(weighed, name) && !b.AtBest && isHeadline(name) {
			t.addColumn(name, func(row int) any { return shortCell(finals[row][name]) })
		}
	}
	t.addColumn("runs", func(row int) any { return listRuns(leaders[row].Runs()) })
	return t
}

func shownParams(b *analysis.Block) []string {
	varying := b.VaryingNames()
	if len(varying) > 0 && !b.HasCondition() {
		return varying
	}
	// A condition may have left just one optimizer and rate, which are the first two names.
	names := b.Names()
	return withLeading(names[:min(2, len(names))], varying)
}

// withLeading returns the leading names, and then the others that are not among them.
func withLeading(leading, others []string) []string {
	names := slices.Clone(leading)
	for _, name := range others {
		if !slices.Contains(leading, name) {
			names = append(names, name)
		}
	}
	return names
}

// namesIn returns, in order, the names that any of the objects has.
func namesIn(objects []param.Values) []string {
	all := param.Values{}
	for _, object := range objects {
		maps.Copy(all, object)
	}
	return all.Names()
}

// isHeadline reports whether a metric is shown beside the one that ranks.
func isHeadline(metric string) bool {
	return strings.HasPrefix(metric, "test_") || metric == "val_accuracy" || metric == "val_rmse"
}

// listRuns writes ids as 17,19 or 235-237.
func listRuns(ids []int64) string {
	const mostListed = 4
	n := len(ids)
	if n > 2 && ids[n-1]-ids[0] == int64(n-1) && slices.IsSorted(ids) {
		return scalar.Text(ids[0]) + "-" + scalar.Text(ids[n-1])
	}
	var texts []string
	for _, id := range ids[:min(n, mostListed)] {
		texts = append(texts, scalar.Text(id))
	}
	if n > mostListed {
		texts = append(texts, "…")
	}
	return strings.Join(texts, ",")
}

// LeftUnranked says why a block has no ranking, where others have one.
func LeftUnranked(b *analysis.Block, ranked []*analysis.Block) string {
	if !slices.ContainsFunc(ranked, func(other *analysis.Block) bool { return other.Subject() == b.Subject() }) {
		return b.WhyUnranked().Error()
	}
	return fmt.Sprintf("%s also has %s with other seeds or another metric, among which %s.",
		b.Subject(), words.Count(b.Total, "config"), b.ReasonUnranked())
}

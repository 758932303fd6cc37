package answer

import (
	"fmt"
	"math"
	"strings"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/param"
)

// A Comparison is an analysis.Comparison laid out for people.
type Comparison struct {
	Title  string
	Table  Table
	Caveat string // empty if the comparison is fair
}

// Compared lays a comparison out.
func Compared(c analysis.Comparison) Comparison {
	title := fmt.Sprintf("%s: each %s at its best", c.Subject(), strings.Join(ComparedNames(c), " and "))
	if c.Epochs != nil {
		title += ", " + scalar.Text(c.Epochs) + " epochs"
	}
	if c.Updates != nil {
		title += ", " + scalar.Text(c.Updates) + " updates"
	}
	title += WithLimits(c.Block) + meanOfSeeds(c.Block)
	return Comparison{Title: title, Table: contenders(c), Caveat: strings.Join(Caveats(c), " ")}
}

// ComparedNames names the parameters that are compared.
func ComparedNames(c analysis.Comparison) []string {
	var names []string
	for _, p := range c.By {
		names = append(names, p.Name)
	}
	return names
}

// Caveats says what makes a comparison unfair or empty.
func Caveats(c analysis.Comparison) []string {
	caveats := Advice(c.Findings)
	var atEdge []string
	for _, row := range c.Rows {
		if len(row.Edges) > 0 {
			atEdge = append(atEdge, fmt.Sprintf("%s (%s)", row.Name, Edges(row)))
		}
	}
	if atEdge != nil {
		caveats = append(caveats, "The best config lies at the edge of what was tried for "+words.List(atEdge)+
			". A better one may lie beyond it, so the order is not settled.")
	}
	if most, fewest, unfair := c.Imbalance(); unfair {
		caveats = append(caveats, fmt.Sprintf("The budgets were unequal: %s had %d configs and %s had %d, and more "+
			"tries find better results by luck alone. `sweep plot budget` compares them at equal budgets.",
			most.Name, most.Configs, fewest.Name, fewest.Configs))
	}
	return caveats
}

func contenders(c analysis.Comparison) Table {
	t := Table{Columns: ComparedNames(c)}
	var entries []analysis.Entry
	var configs []param.Values
	for _, row := range c.Rows {
		t.addRow(firstRun(row.Best), shortCells(row.Values)...)
		entries = append(entries, row.Best)
		configs = append(configs, param.FromJSON(row.Best.Params))
	}
	t.addScores(c.Metric, entries)
	for _, name := range c.VaryingNames() {
		isInTitle := name == "epochs" || (name == "updates" && c.Updates != nil)
		if !c.IsBy(name) && !isInTitle {
			t.addColumn(name, func(row int) any { return paramCell(entries[row], name, configs[row][name]) })
		}
	}
	t.addColumn("edge", func(row int) any { return Edges(c.Rows[row]) })
	t.addColumn("configs", func(row int) any { return c.Rows[row].Configs })
	t.addColumn("diverged", func(row int) any { return percentOfRuns(c.Rows[row].Diverged) })
	if c.Pruned > 0 {
		t.addColumn("pruned", func(row int) any { return percentOfRuns(c.Rows[row].Pruned) })
	}
	if !math.IsNaN(c.Target) {
		unit := c.Problems[0].StepName()
		if c.IsInUpdates() {
			unit = "update"
		}
		heading := unit + "s to " + Short(c.Target)
		t.addColumn(heading, func(row int) any { return stepsToTarget(c, c.Rows[row]) })
	}
	t.addColumn("good rates", func(row int) any { return goodRates(c.Rows[row]) })
	return t
}

func percentOfRuns(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

func shortCells(values []any) []any {
	var cells []any
	for _, value := range values {
		cells = append(cells, shortCell(value))
	}
	return cells
}

// Edges is a cell that names the edges at which a contender's best config lies, as in "upper lr".
func Edges(c analysis.Contender) any {
	var edges []string
	for _, edge := range c.Edges {
		edges = append(edges, sideName(edge.Side)+" "+edge.Param)
	}
	if edges == nil {
		return nil
	}
	return strings.Join(edges, ", ")
}

func stepsToTarget(c analysis.Comparison, contender analysis.Contender) any {
	switch {
	case !math.IsNaN(contender.UpdatesToTarget):
		return contender.UpdatesToTarget
	case !math.IsNaN(contender.ToTarget):
		return contender.ToTarget
	case c.ReachesTarget(contender.Best.Value): // a mean over folds is at no step
		return nil
	case len(contender.Best.Scores) == 0: // it has no config that could be followed to its end
		return nil
	}
	return "never"
}

func goodRates(c analysis.Contender) any {
	switch {
	case math.IsNaN(c.LowestGoodRate):
		return nil
	case c.LowestGoodRate == c.HighestGoodRate:
		return "only " + Short(c.LowestGoodRate)
	}
	return fmt.Sprintf("%s to %s (%.1f decades)", Short(c.LowestGoodRate), Short(c.HighestGoodRate), c.Decades())
}

package answer

import (
	"fmt"
	"math"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/support/scalar"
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
	title := fmt.Sprintf("%s: each %s at its best", c.Subject(), c.By.Name)
	if c.Epochs != nil {
		title += ", " + scalar.Text(c.Epochs) + " epochs"
	}
	return Comparison{Title: title + meanOfSeeds(c.Block), Table: contenders(c), Caveat: caveat(c)}
}

func caveat(c analysis.Comparison) string {
	most, fewest, unfair := c.Imbalance()
	if !unfair {
		return ""
	}
	return fmt.Sprintf("The budgets were unequal: %s had %d configs and %s had %d, and more tries find better results "+
		"by luck alone. `sweep plot budget` compares them at equal budgets.",
		most.Name, most.Configs, fewest.Name, fewest.Configs)
}

func contenders(c analysis.Comparison) Table {
	t := Table{Columns: []string{c.By.Name}}
	var entries []analysis.Entry
	var configs []param.Values
	for _, row := range c.Rows {
		t.addRow(firstRun(row.Best), shortCell(scalar.FromText(row.Name)))
		entries = append(entries, row.Best)
		configs = append(configs, param.FromJSON(row.Best.Params))
	}
	t.addScores(c.Metric, entries)
	for _, name := range c.VaryingNames() {
		if name != c.By.Name && name != "epochs" {
			t.addColumn(name, func(row int) any { return shortCell(configs[row][name]) })
		}
	}
	t.addColumn("configs", func(row int) any { return c.Rows[row].Configs })
	t.addColumn("diverged", func(row int) any { return fmt.Sprintf("%.0f%%", 100*c.Rows[row].Diverged) })
	if !math.IsNaN(c.Target) {
		heading := c.Problems[0].StepName() + "s to " + Short(c.Target)
		t.addColumn(heading, func(row int) any { return stepsToTarget(c.Rows[row]) })
	}
	t.addColumn("good rates", func(row int) any { return goodRates(c.Rows[row]) })
	return t
}

func stepsToTarget(c analysis.Contender) any {
	if math.IsNaN(c.ToTarget) {
		return "never"
	}
	return c.ToTarget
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

package main

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/present/answer"
	"github.com/sweep/sweep/internal/present/output"
	"github.com/sweep/sweep/internal/support/input"
	"github.com/sweep/sweep/internal/support/scalar"
)

func byFlag() cli.Flag {
	return &cli.StringFlag{Name: "by", Usage: "group by this `PARAMETER`, and not the optimizer"}
}

func compareCommand() *cli.Command {
	return &cli.Command{
		Name:        "compare",
		Usage:       "set the optimizers side by side, each at its own best config",
		Description: examples("sweep compare --task logistic", "sweep compare --by batch_size --format markdown"),
		Flags:       scoring(byFlag(), formatFlag()),
		Before:      arguments(0, 0),
		Action:      reading(compare),
	}
}

func compare(c *cli.Context, r *database.Reader) error {
	all, err := comparisons(c, r)
	if err != nil {
		return err
	}
	if !forPeople(c) {
		return printComparisonRows(c, all)
	}
	p := page{Context: c}
	for _, comparison := range all {
		shown := answer.Compared(comparison)
		if err := p.table(shown.Title, shown.Table.Columns, shown.Table.Rows); err != nil {
			return err
		}
		advise(shown.Caveat)
	}
	return nil
}

// comparisons returns at least one comparison. A block that lacks the parameter is no reason to withhold the others.
func comparisons(c *cli.Context, r *database.Reader) ([]analysis.Comparison, error) {
	blocks, err := rankedBlocks(c, r)
	if err != nil {
		return nil, err
	}
	var all []analysis.Comparison
	var lacking error
	for _, b := range blocks {
		found, err := b.Compare(c.Context, r, c.String("by"))
		if _, isInput := errors.AsType[input.Error](err); isInput {
			lacking = err
		} else if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	if len(all) == 0 {
		return nil, lacking
	}
	return all, nil
}

func printComparisonRows(c *cli.Context, all []analysis.Comparison) error {
	columns := []string{
		"task", "data", all[0].By.Name, "epochs", "seeds", "metric",
		"value", "std", "tied", "params", "runs",
		"configs", "diverged", "target", "epochs_to_target",
		"good_lr_min", "good_lr_max", "good_lr_decades",
	}
	var rows [][]any
	for _, comparison := range all {
		for _, contender := range comparison.Rows {
			rows = append(rows, contenderRow(comparison, contender))
		}
		advise(answer.Compared(comparison).Caveat)
	}
	return printRows(c, columns, rows)
}

func contenderRow(c analysis.Comparison, contender analysis.Contender) []any {
	best := contender.Best
	return []any{
		c.Task, orEmpty(c.Data), scalar.FromText(contender.Name), c.Epochs, c.Seeds, c.Metric,
		best.Value, best.Std, tiedCell(best), orEmpty(output.JSON(best.Params)), runsCell(best),
		contender.Configs, contender.Diverged, c.Target, contender.ToTarget,
		contender.LowestGoodRate, contender.HighestGoodRate, contender.Decades(),
	}
}

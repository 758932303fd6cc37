package main

import (
	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/pick"
	"github.com/sweep/sweep/internal/present/output"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/store"
)

func byFlag() cli.Flag {
	return &cli.StringFlag{Name: "by", Usage: "group by this `PARAMETER`, and not the optimizer"}
}

func compareCommand() *cli.Command {
	return &cli.Command{
		Name: "compare", Usage: "set the optimizers side by side, each at its own best config", Before: arguments(0, 0),
		Description: examples("sweep compare --task logistic", "sweep compare --by batch_size --format markdown"),
		Flags:       scoring(byFlag(), formatFlag()),
		Action:      reading(compare),
	}
}

func compare(c *cli.Context, r *store.Reader) error {
	blocks, err := analysis.Blocks(c.Context, r, queryOf(c))
	if err == nil {
		blocks, err = analysis.Answerable(blocks)
	}
	if err != nil {
		return err
	}
	var all []analysis.Comparison
	for _, b := range blocks {
		comparisons, cannot := b.Compare(c.Context, r, c.String("by"))
		if all = append(all, comparisons...); cannot != nil {
			err = cannot
		}
	}
	if all == nil { // a block that lacks the parameter is no reason to withhold the others
		return err
	}
	var rows [][]any
	p := page{Context: c}
	for _, comparison := range all {
		if table := comparison.Table(); !forPeople(c) {
			rows = append(rows, compareRows(comparison)...)
		} else if err := p.table(comparison.Title(), table.Columns, table.Rows); err != nil {
			return err
		}
		advise(comparison.Caveat())
	}
	if forPeople(c) {
		return nil
	}
	return printRows(c, []string{
		"task", "data", all[0].By.Name, "epochs", "seeds", "metric", "value", "std", "tied", "params", "runs", "configs", "diverged",
		"target", "epochs_to_target", "good_lr_min", "good_lr_max", "good_lr_decades",
	}, rows)
}

func compareRows(c analysis.Comparison) (rows [][]any) {
	for _, row := range c.Rows {
		rows = append(rows, []any{
			c.Task, pick.OrNil(c.Data), scalar.FromText(row.Name), c.Epochs, c.Seeds, c.Metric, row.Best.Value, row.Best.Std, tiedCell(row.Best),
			pick.OrNil(output.JSON(row.Best.Params)), runsCell(row.Best), row.Configs, row.Diverged,
			c.Target, row.ToTarget, row.GoodRates[0], row.GoodRates[1], row.Decades(),
		})
	}
	return rows
}

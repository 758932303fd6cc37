package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/present/answer"
	"github.com/sweep/sweep/internal/present/output"
	"github.com/sweep/sweep/internal/support/input"
)

func byFlag() cli.Flag {
	return &cli.StringFlag{Name: "by", Usage: "group by this `PARAMETER`, and not the optimizer"}
}

func compareCommand() *cli.Command {
	return &cli.Command{
		Name:  "compare",
		Usage: "set the optimizers side by side, each at its own best config",
		Description: examples(
			"sweep compare --task logistic",
			"sweep compare --by optimizer,batch_size --format markdown",
			"sweep compare --summary",
		),
		Flags: scoring(
			&cli.StringSliceFlag{Name: "by", Usage: "group by these `PARAMETERS`, and not the optimizer"},
			&cli.BoolFlag{Name: "summary", Usage: "sum up over all tasks and data sets, by mean rank"},
			formatFlag(),
		),
		Before: arguments(0, 0),
		Action: reading(compare),
	}
}

func compare(c *cli.Context, r *database.Reader) error {
	all, err := comparisons(c, r)
	if err != nil {
		return err
	}
	if c.Bool("summary") {
		return printSummary(c, answer.Summary(all))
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
		advise(answer.Caveats(comparison)...)
	}
	return nil
}

func printSummary(c *cli.Context, summary answer.Comparison) error {
	defer advise(summary.Caveat)
	if !forPeople(c) {
		return printRows(c, summary.Table.Columns, summary.Table.Rows)
	}
	p := page{Context: c}
	return p.table(summary.Title, summary.Table.Columns, summary.Table.Rows)
}

// comparisons returns at least one comparison. A block that lacks the parameter is no reason to withhold the others.
func comparisons(c *cli.Context, r *database.Reader) ([]analysis.Comparison, error) {
	blocks, err := rankedBlocks(c, r)
	if err != nil {
		return nil, err
	}
	blocks, err = passing(blocks, func(b *analysis.Block) error { return b.CheckOneMetric("compare") })
	if err != nil {
		return nil, err
	}
	if c.Bool("summary") {
		blocks, err = onePerSubject(c, r, analysis.PreferCurrent(blocks))
		if err != nil {
			return nil, err
		}
	}
	var all []analysis.Comparison
	var lacking error
	for _, b := range blocks {
		found, err := b.Compare(c.Context, r, strings.Join(c.StringSlice("by"), ","))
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
	columns := slices.Concat([]string{"task", "data"}, answer.ComparedNames(all[0]), []string{
		"epochs", "seeds", "metric",
		"value", "std", "tied", "params", "runs",
		"configs", "diverged", "target", "epochs_to_target",
		"good_lr_min", "good_lr_max", "good_lr_decades", "verdict", "edge", "updates_to_target", "pruned",
	})
	var rows [][]any
	for _, comparison := range all {
		for _, contender := range comparison.Rows {
			rows = append(rows, contenderRow(comparison, contender))
		}
		advise(answer.Caveats(comparison)...)
	}
	return printRows(c, columns, rows)
}

func contenderRow(c analysis.Comparison, contender analysis.Contender) []any {
	best := contender.Best
	return slices.Concat([]any{c.Task, orEmpty(c.Data)}, contender.Values, []any{
		c.Epochs, c.Seeds, c.Metric,
		best.Value, best.Std, tiedCell(best), orEmpty(output.JSON(best.Params)), runsCell(best),
		contender.Configs, contender.Diverged, c.Target, contender.ToTarget,
		contender.LowestGoodRate, contender.HighestGoodRate, contender.Decades(),
		orEmpty(string(best.Verdict)), answer.Edges(contender), contender.UpdatesToTarget, contender.Pruned,
	})
}

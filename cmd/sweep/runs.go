package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/present/answer"
	"github.com/sweep/sweep/internal/support/words"
)

// tableRuns is how many runs a table shows unless --limit is given.
const tableRuns = 200

func runsCommand() *cli.Command {
	return &cli.Command{
		Name:  "runs",
		Usage: "list runs",
		Description: examples(
			"sweep runs --optimizer adam --sort val_loss --limit 10",
			"sweep runs --status diverged",
			"sweep runs --format csv > runs.csv",
		),
		Flags: selecting(
			statusFlag(),
			&cli.StringFlag{
				Name:  "sort",
				Usage: "order by this column, parameter or metric `NAME`; a metric's best come first",
				Value: "id",
			},
			&cli.BoolFlag{Name: "reverse", Usage: "turn the order round"},
			atLeast(0, &cli.IntFlag{
				Name:        "limit",
				Usage:       "at most `N` runs, or all with 0",
				DefaultText: fmt.Sprint(tableRuns, " in a table, otherwise all"),
			}),
			formatFlag(),
		),
		Before: arguments(0, 0),
		Action: reading(listRuns),
	}
}

func listRuns(c *cli.Context, r *database.Reader) error {
	listing := database.Listing{Filter: filterOf(c), Columns: "*", Limit: c.Int("limit")}
	if err := analysis.SortRuns(c.Context, r, &listing, c.String("sort")); err != nil {
		return err
	}
	if c.Bool("reverse") {
		listing.Descending = !listing.Descending
	}
	if forPeople(c) {
		return printRunTable(c, r, listing)
	}
	w := &runWriter{Writer: newWriter(c)}
	if err := r.Runs(c.Context, w, listing); err != nil {
		return err
	}
	return w.Close()
}

func printRunTable(c *cli.Context, r *database.Reader, listing database.Listing) error {
	if !c.IsSet("limit") {
		listing.Limit = tableRuns
	}
	table, err := answer.Runs(c.Context, r, listing)
	if err != nil {
		return err
	}
	if err := printRows(c, table.Columns, table.Rows); err != nil {
		return err
	}
	if c.IsSet("limit") || len(table.Rows) < tableRuns {
		return nil
	}
	total, err := r.CountRuns(c.Context, listing.Filter)
	if total > tableRuns {
		say("These are %d of %s runs; --limit 0 shows all.", tableRuns, words.Number(total))
	}
	return err
}

package main

import (
	"encoding/json"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/pick"
	"github.com/sweep/sweep/internal/present/output"
	"github.com/sweep/sweep/store"
)

const defaultTop = 5

func bestCommand() *cli.Command {
	return &cli.Command{
		Name: "best", Usage: "rank the configs, and say what to try next", Before: arguments(0, 0),
		Description: examples(
			"sweep best --task logistic --top 10",
			"sweep best --metric val_accuracy --at best",
			`sweep best --where "lr < 0.1" --format json`,
			"sweep best --task logistic --format toml > winner.toml",
		),
		Flags: scoring(atLeast(1, &cli.IntFlag{Name: "top", Usage: "show `N` configs of each block", Value: defaultTop}), formatFlag("toml")),
		Action: reading(func(c *cli.Context, r *store.Reader) error {
			query := queryOf(c)
			query.Top = c.Int("top")
			return printBest(c, r, query)
		}),
	}
}

func printBest(c *cli.Context, r *store.Reader, query analysis.Query) error {
	all, err := analysis.Blocks(c.Context, r, query)
	if err != nil {
		return err
	}
	ranked, err := analysis.Answerable(all)
	if err != nil {
		return err
	}
	if c.String("format") == "toml" {
		return printWinner(c, r, ranked)
	}
	var rows [][]any
	var notes []string
	p := page{Context: c}
	for _, b := range all {
		if b.Ranked == 0 {
			notes = append(notes, b.WhyUnranked().Error())
			continue
		}
		leaders, err := b.Leaders(c.Context, r, query.Top)
		if err != nil {
			return err
		}
		advice, err := b.Advice(c.Context, r)
		if err != nil {
			return err
		}
		if !forPeople(c) {
			rows = append(rows, bestRows(b, leaders)...)
			for _, line := range advice {
				notes = append(notes, b.Subject()+": "+line)
			}
			continue
		}
		table := b.LeaderTable(leaders)
		if err := p.table(b.Title(), table.Columns, table.Rows); err != nil {
			return err
		}
		advise(advice...)
	}
	if !forPeople(c) {
		err = printRows(c, bestColumns, rows)
	}
	advise(notes...)
	return err
}

func advise(lines ...string) {
	for _, line := range lines {
		if line != "" {
			say("- %s", line)
		}
	}
}

var bestColumns = []string{"rank", "task", "data", "sweep", "version", "params", "metric", "value", "std", "tied", "final", "runs"}

func bestRows(b *analysis.Block, leaders []analysis.Entry) (rows [][]any) {
	for _, e := range leaders {
		rows = append(rows, []any{
			e.Index + 1, b.Task, pick.OrNil(e.Problem.Data), e.Problem.Sweep, pick.OrNil(e.Problem.Version), output.JSON(e.Params),
			b.Metric, e.Value, e.Std, tiedCell(e), output.JSON(e.Finals().JSON()), runsCell(e),
		})
	}
	return rows
}

func tiedCell(e analysis.Entry) any {
	if e.Tied == nil {
		return nil
	}
	return *e.Tied
}

func runsCell(e analysis.Entry) output.JSON {
	ids, _ := json.Marshal(append([]int64{}, e.Runs()...)) // numbers cannot fail
	return output.JSON(ids)
}

func printWinner(c *cli.Context, r *store.Reader, blocks []*analysis.Block) error {
	b := blocks[0]
	if last := blocks[len(blocks)-1]; last.Subject() != b.Subject() {
		return usage("there is a winner for %s and another for %s; choose with --task, --data or --sweep", b.Subject(), last.Subject())
	}
	leaders, err := b.Leaders(c.Context, r, 1)
	if err != nil {
		return err
	}
	text, err := b.SweepFile(leaders[0])
	if err == nil {
		_, err = fmt.Print(text)
	}
	return err
}

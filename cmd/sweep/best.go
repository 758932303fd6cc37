package main

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/present/answer"
	"github.com/sweep/sweep/internal/present/output"
	"github.com/sweep/sweep/internal/race"
	"github.com/sweep/sweep/internal/support/scalar"
)

const (
	defaultTop = 5
	// mostOfFront is how many configs of a front are listed, unless --top says otherwise.
	mostOfFront = 1000
)

// topOf returns how many of a block's configs to list. Without --top, that is the given number or else the front.
func topOf(c *cli.Context, b *analysis.Block, otherwise int) int {
	switch {
	case c.IsSet("top"):
		return c.Int("top")
	case b.HasFront():
		return mostOfFront
	}
	return otherwise
}

func bestCommand() *cli.Command {
	top := &cli.IntFlag{Name: "top", Usage: "show `N` configs of each block", Value: defaultTop}
	return &cli.Command{
		Name:  "best",
		Usage: "rank the configs, and say what to try next",
		Description: examples(
			"sweep best --task logistic --top 10",
			"sweep best --metric val_accuracy --at best",
			`sweep best --where "lr < 0.1" --format json`,
			"sweep best --task logistic --format toml > winner.toml",
			"sweep best --task logistic --top 3 --format toml > finalists.toml",
		),
		Flags:  scoring(atLeast(1, top), formatFlag("toml")),
		Before: arguments(0, 0),
		Action: reading(func(c *cli.Context, r *database.Reader) error { return printBest(c, r, queryOf(c)) }),
	}
}

// printBest prints the leaders of each block to standard output, and advice to standard error.
func printBest(c *cli.Context, r *database.Reader, query analysis.Query) error {
	all, err := analysis.Blocks(c.Context, r, query)
	if err != nil {
		return err
	}
	if c.String("format") == "toml" { // it names a data file, which holds the current data
		all = analysis.PreferCurrent(all)
	}
	ranked, err := analysis.Answerable(all)
	if err != nil {
		return err
	}
	switch {
	case c.String("format") == "toml":
		return printWinner(c, r, ranked)
	case forPeople(c):
		err = printLeaderTables(c, r, ranked)
	default:
		err = printLeaderRows(c, r, ranked)
	}
	if err != nil {
		return err
	}
	for _, b := range all {
		if b.Ranked == 0 {
			advise(answer.LeftUnranked(b, ranked))
		}
	}
	return nil
}

func standingsAndNotes(
	c *cli.Context, r *database.Reader, b *analysis.Block, top int,
) (analysis.Standings, []string, error) {
	standings, err := b.Standings(c.Context, r, top)
	if err != nil {
		return standings, nil, err
	}
	notes, err := answer.Notes(c.Context, r, standings)
	return standings, notes, err
}

// printLeaderTables prints a table for each block, followed by its advice.
func printLeaderTables(c *cli.Context, r *database.Reader, blocks []*analysis.Block) error {
	p := page{Context: c}
	for _, b := range blocks {
		standings, advice, err := standingsAndNotes(c, r, b, topOf(c, b, defaultTop))
		if err != nil {
			return err
		}
		table := answer.Standings(standings)
		if err := p.table(answer.StandingsTitle(standings), table.Columns, table.Rows); err != nil {
			return err
		}
		advise(advice...)
	}
	return nil
}

var bestColumns = []string{
	"rank", "task", "data", "sweep", "version", "params", "metric", "value", "std", "tied", "final", "runs",
	"confirmed",
}

// printLeaderRows prints the leaders of all blocks as one list, followed by all advice.
func printLeaderRows(c *cli.Context, r *database.Reader, blocks []*analysis.Block) error {
	var rows [][]any
	var notes []string
	columns := bestColumns
	if slices.ContainsFunc(blocks, (*analysis.Block).WeighsSeveral) {
		columns = append(slices.Clone(columns), "scores")
	}
	for _, b := range blocks {
		standings, advice, err := standingsAndNotes(c, r, b, topOf(c, b, defaultTop))
		if err != nil {
			return err
		}
		for i, e := range standings.Leaders {
			rank := i + 1
			if b.HasFront() {
				rank = 1
			}
			row := []any{
				rank, b.Task, orEmpty(e.Problem.Data), e.Problem.Sweep, orEmpty(e.Problem.Version),
				output.JSON(e.Params), b.Metric, e.Value, e.Std, leaderTiedCell(standings, e),
				output.JSON(e.Finals().JSON()), runsCell(e), confirmedCell(standings, e),
				scoresCell(b, e),
			}
			rows = append(rows, row[:len(columns)])
		}
		for _, line := range advice {
			notes = append(notes, b.Subject()+": "+line)
		}
	}
	err := printRows(c, columns, rows)
	advise(notes...)
	return err
}

// advise prints each line that is not empty as an item of a list.
func advise(lines ...string) {
	for _, line := range lines {
		if line != "" {
			say("- %s", line)
		}
	}
}

func tiedCell(e analysis.Entry) any {
	if e.Tied == nil {
		return nil
	}
	return *e.Tied
}

// leaderTiedCell goes by the race for a config that took part in one.
func leaderTiedCell(s analysis.Standings, e analysis.Entry) any {
	verdict, raced := s.Verdict(e.ID)
	switch {
	case !raced:
		return tiedCell(e)
	case verdict == race.Unclear:
		return nil
	}
	return verdict == race.Won || verdict == race.AsGood
}

// confirmedCell is empty for all but a confirmed winner.
func confirmedCell(s analysis.Standings, e analysis.Entry) any {
	estimate := s.Estimate()
	if estimate == nil || e.Index != analysis.Winner {
		return nil
	}
	var fields []byte
	fields = scalar.AppendField(fields, "value", estimate.Mean)
	fields = scalar.AppendField(fields, "low", finiteOrNil(estimate.Low))
	fields = scalar.AppendField(fields, "high", finiteOrNil(estimate.High))
	fields = scalar.AppendField(fields, "seeds", float64(estimate.Seeds))
	return output.JSON(scalar.Object(fields))
}

func finiteOrNil(x float64) any {
	if !scalar.Finite(x) {
		return nil
	}
	return x
}

// scoresCell is empty for a block with one metric and no limits.
func scoresCell(b *analysis.Block, e analysis.Entry) any {
	if !b.WeighsSeveral() {
		return nil
	}
	scores, _ := json.Marshal(b.ScoresByName(e.Index)) // finite numbers cannot fail
	return output.JSON(scores)
}

func runsCell(e analysis.Entry) output.JSON {
	ids, _ := json.Marshal(e.Runs()) // numbers cannot fail
	return output.JSON(ids)
}

// printWinner prints a sweep file for the best config, or for as many as --top asks for.
func printWinner(c *cli.Context, r *database.Reader, blocks []*analysis.Block) error {
	blocks, err := onePerSubject(c, r, blocks)
	if err != nil {
		return err
	}
	b := blocks[0]
	if len(blocks) > 1 {
		return usage("there is a winner for %s and another for %s; choose with --task, --data or --sweep",
			b.Subject(), blocks[1].Subject())
	}
	standings, notes, err := standingsAndNotes(c, r, b, topOf(c, b, 1))
	if err != nil {
		return err
	}
	text, err := answer.SweepFile(standings)
	if err != nil {
		return err
	}
	_, err = fmt.Print(text)
	advise(notes...)
	return err
}

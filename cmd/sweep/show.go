package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/present/figure"
	"github.com/sweep/sweep/internal/present/output"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

func showCommand() *cli.Command {
	return &cli.Command{
		Name: "show", Usage: "show one run with its curve", ArgsUsage: "RUN", Before: arguments(1, 1),
		Description: examples("sweep show 17", "sweep show 17 --format csv    # its history", "sweep show 17 --log"),
		Flags:       []cli.Flag{&cli.BoolFlag{Name: "log", Usage: "print the output of a program's run"}, formatFlag(), dbFlag()},
		Action:      reading(show),
	}
}

func findRun(c *cli.Context, r *store.Reader) (*store.Run, error) {
	switch ranges := runRanges(c.Args().First()); {
	case ranges == nil:
		return nil, notARun(c.Args().First())
	case len(ranges) > 1 || ranges[0][0] != ranges[0][1]:
		return nil, usage("%s takes one run, as in `sweep %[1]s %d`", c.Command.Name, ranges[0][0])
	default:
		return r.Run(c.Context, ranges[0][0])
	}
}

func show(c *cli.Context, r *store.Reader) error {
	run, err := findRun(c, r)
	if err != nil {
		return err
	}
	if c.Bool("log") {
		return printLog(r.Log(run.ID))
	}
	p := page{Context: c}
	if forPeople(c) {
		if err := p.table(fmt.Sprint("Run ", run.ID), []string{"field", "value"}, analysis.RunFacts(r, run)); err != nil {
			return err
		}
	}
	if c.String("format") != "table" {
		return showHistory(&p, r, run)
	}
	f, err := figure.OfRun(c.Context, r, run)
	if err == nil {
		printFigure(f, true)
	} else if errors.Is(err, figure.ErrNothing) {
		return nil
	}
	return err
}

func showHistory(p *page, r *store.Reader, run *store.Run) error {
	all, err := r.AllSeries(p.Context.Context, run.ID)
	if err != nil {
		return err
	}
	switch columns, rows := historyRows(all); p.String("format") {
	case "csv":
		return printRows(p.Context, columns, rows)
	case "markdown":
		return p.table("History", columns, rows)
	default:
		var history strings.Builder
		if err := output.Write(output.New(&history, "json", false), columns, rows); err != nil {
			return err
		}
		return output.Write(&nesting{Writer: newWriter(p.Context)}, append(run.Columns, "history"), [][]any{append(run.Values, output.JSON(history.String()))})
	}
}

// historyRows sets the series side by side, a row for each step.
func historyRows(all []sweep.Series) (columns []string, rows [][]any) {
	columns = []string{"step"}
	var steps []int64
	for _, series := range all {
		columns, steps = append(columns, series.Name), append(steps, series.Steps...)
	}
	slices.Sort(steps)
	for _, step := range slices.Compact(steps) {
		row := make([]any, len(columns))
		row[0], rows = step, append(rows, row)
		for i := range all {
			if s := &all[i]; len(s.Steps) > 0 && s.Steps[0] == step {
				row[1+i], s.Steps, s.Values = s.Values[0], s.Steps[1:], s.Values[1:]
			}
		}
	}
	return columns, rows
}

func printLog(path string) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("this run has no output: only a program's run has, once it has started and printed")
	} else if err != nil {
		return err
	}
	defer file.Close()
	if !isTerminal(os.Stdout) {
		_, err = io.Copy(os.Stdout, file)
		return err
	}
	text, err := io.ReadAll(file)
	fmt.Print(words.Screen(string(text)))
	return err
}

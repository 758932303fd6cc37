package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/figure"
	"github.com/sweep/sweep/internal/output"
	"github.com/sweep/sweep/internal/words"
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
	id, err := runID(c.Args().First())
	if err != nil {
		return nil, err
	}
	return r.Run(c.Context, id)
}

func show(c *cli.Context, r *store.Reader) error {
	run, err := findRun(c, r)
	if err != nil {
		return err
	}
	if c.Bool("log") {
		return printLog(r.Log(run.ID))
	}
	all, err := r.AllSeries(c.Context, run.ID)
	if err != nil {
		return err
	}
	switch c.String("format") {
	case "csv":
		columns, rows := historyRows(all)
		return printRows(c, columns, rows)
	case "json":
		var history strings.Builder
		columns, rows := historyRows(all)
		if err := output.Write(output.New(&history, "json", false), columns, rows); err != nil {
			return err
		}
		return output.Write(&nesting{Writer: newWriter(c)}, append(run.Columns, "history"), [][]any{append(run.Values, output.JSON(history.String()))})
	}
	p := page{Context: c}
	if err := p.table(fmt.Sprint("Run ", run.ID), []string{"field", "value"}, analysis.RunFacts(r, run)); err != nil {
		return err
	}
	if c.String("format") == "markdown" {
		columns, rows := historyRows(all)
		return p.table("History", columns, rows)
	}
	f, err := figure.OfRun(c.Context, r, run)
	if err == nil {
		printFigure(f, true)
	} else if errors.Is(err, figure.ErrNothing) {
		return nil
	}
	return err
}

// historyRows sets the series side by side, a row for each step.
func historyRows(all []sweep.Series) (columns []string, rows [][]any) {
	columns = []string{"step"}
	byStep := map[int64][]any{}
	for i, series := range all {
		columns = append(columns, series.Name)
		for k, step := range series.Steps {
			if byStep[step] == nil {
				byStep[step] = append([]any{step}, make([]any, len(all))...)
			}
			byStep[step][1+i] = series.Values[k]
		}
	}
	for _, step := range slices.Sorted(maps.Keys(byStep)) {
		rows = append(rows, byStep[step])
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

package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/present/answer"
	"github.com/sweep/sweep/internal/present/figure"
	"github.com/sweep/sweep/internal/present/output"
	"github.com/sweep/sweep/internal/support/words"
)

func showCommand() *cli.Command {
	return &cli.Command{
		Name:        "show",
		Usage:       "show one run with its curve",
		ArgsUsage:   "RUN",
		Description: examples("sweep show 17", "sweep show 17 --format csv    # its history", "sweep show 17 --log"),
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "log", Usage: "print the output of a program's run"},
			formatFlag(),
			dbFlag(),
		},
		Before: arguments(1, 1),
		Action: reading(show),
	}
}

// findRun returns the run that the command's first argument names.
func findRun(c *cli.Context, r *database.Reader) (*database.Run, error) {
	ranges := runRanges(c.Args().First())
	if ranges == nil {
		return nil, notARun(c.Args().First())
	}
	id := ranges[0][0]
	if len(ranges) > 1 || ranges[0][1] != id {
		return nil, usage("%s takes one run, as in `sweep %[1]s %d`", c.Command.Name, id)
	}
	return r.Run(c.Context, id)
}

func show(c *cli.Context, r *database.Reader) error {
	run, err := findRun(c, r)
	if err != nil {
		return err
	}
	if c.Bool("log") {
		return printLog(r.Log(run.UID))
	}
	if c.String("format") != "table" {
		if err := checkHistoryFits(c, r, run); err != nil {
			return err
		}
	}
	switch {
	case c.String("format") == "csv":
		return printHistory(c, r, run)
	case c.String("format") == "json":
		return printRunAsJSON(c, r, run)
	}
	p := page{Context: c}
	facts, err := answer.Facts(c.Context, r, run)
	if err != nil {
		return err
	}
	if err := p.table(fmt.Sprint("Run ", run.ID), facts.Columns, facts.Rows); err != nil {
		return err
	}
	if c.String("format") == "table" {
		return printCurve(c, r, run)
	}
	if err := p.title("History"); err != nil {
		return err
	}
	return printHistory(c, r, run)
}

func printCurve(c *cli.Context, r *database.Reader, run *database.Run) error {
	f, err := figure.OfRun(c.Context, r, run)
	if errors.Is(err, figure.ErrNothing) {
		return nil
	}
	if err != nil {
		return err
	}
	fmt.Println()
	return printFigure(f)
}

// checkHistoryFits refuses a large history that would be nearly all empty cells, as when each step has its own name.
func checkHistoryFits(c *cli.Context, r *database.Reader, run *database.Run) error {
	const (
		largeTable       = 10_000_000
		mostCellsToPoint = 1000
	)
	names, err := r.MetricNames(c.Context, run.ID)
	if err != nil || len(names) <= mostCellsToPoint {
		return err
	}
	points, steps, err := r.CountPoints(run.ID)
	if err != nil || steps*int64(len(names)) <= max(largeTable, mostCellsToPoint*points) {
		return err
	}
	return fmt.Errorf("with %s at %s, this history would be nearly all empty cells; for a row for each point, run "+
		"`sweep sql --format %s 'SELECT step, name, value FROM metrics WHERE run_id = %d'`",
		words.Count(len(names), "metric"), words.Count(int(steps), "step"), c.String("format"), run.ID)
}

// printHistory streams a run's series side by side, a row for each step.
func printHistory(c *cli.Context, r *database.Reader, run *database.Run) error {
	names, err := r.MetricNames(c.Context, run.ID)
	if err != nil {
		return err
	}
	w := newWriter(c)
	if err := w.Columns(slices.Concat([]string{"step"}, names)); err != nil {
		return err
	}
	row := make([]any, 1+len(names))
	err = r.EachStep(c.Context, run.ID, names, func(step int64, values []any) error {
		row[0] = step
		copy(row[1:], values)
		return w.Row(row)
	})
	if err != nil {
		return err
	}
	return w.Close()
}

// printRunAsJSON prints a run with its history as the last field. The history may be too long to hold as a cell,
// so the run is written with a placeholder, and the history is streamed where that stands.
func printRunAsJSON(c *cli.Context, r *database.Reader, run *database.Run) error {
	const placeholder = "[]"
	columns := append(slices.Clone(run.Columns), "history")
	row := append(slices.Clone(run.Values), output.JSON(placeholder))
	var object strings.Builder
	w := &runWriter{Writer: output.New(&object, "json", false)}
	if err := output.Write(w, columns, [][]any{row}); err != nil {
		return err
	}
	text := object.String()
	at := strings.LastIndex(text, placeholder)
	if _, err := fmt.Print(text[:at]); err != nil {
		return err
	}
	if err := printHistory(c, r, run); err != nil {
		return err
	}
	_, err := fmt.Print(text[at+len(placeholder):])
	return err
}

func printLog(path string) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("this run has no output: only a program's run has, once it has started and printed")
	}
	if err != nil {
		return err
	}
	defer file.Close()
	if isTerminal(os.Stdout) {
		return printSafely(file)
	}
	_, err = io.Copy(os.Stdout, file)
	return err
}

// printSafely prints a program's output line by line, without anything that a terminal would obey.
func printSafely(log io.Reader) error {
	lines := bufio.NewReader(log)
	for {
		line, err := lines.ReadString('\n')
		fmt.Print(words.Screen(line))
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

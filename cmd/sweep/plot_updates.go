package main

import (
	"bytes"
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/present/answer"
	"github.com/sweep/sweep/internal/present/figure"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/internal/support/words"
)

// plotKinds adds the one figure that trains runs again to those that read the record.
var plotKinds = append(slices.Clone(figure.Kinds), figure.UpdatesKind)

// plotArguments lets runs follow the kind updates.
func plotArguments(c *cli.Context) error {
	if plotKind(c) == figure.UpdatesKind {
		return nil
	}
	return arguments(1, 1)(c)
}

// updateQuantities are what --y can name.
var updateQuantities = map[string]func(train.Update) float64{
	"loss":      func(u train.Update) float64 { return u.Loss },
	"lr":        func(u train.Update) float64 { return u.Rate },
	"grad_norm": func(u train.Update) float64 { return u.GradNorm },
}

// plotNamedRuns draws the updates of the runs on the command line.
func plotNamedRuns(c *cli.Context, r *database.Reader) error {
	if err := refuseFlags(c, "a plot of named runs", "by", "metric", "goal", "at"); err != nil {
		return err
	}
	ids, err := chosenRuns(c.Context, r, c.Args().Tail(), filterOf(c))
	if err != nil {
		return err
	}
	if len(ids) > analysis.MaxLines {
		return usage("a plot has room for %d runs, and these are %s", analysis.MaxLines, words.Number(len(ids)))
	}
	f, err := updatesFigure(c, r, ids, make([]string, len(ids)))
	if err != nil {
		return err
	}
	if c.IsSet("output") {
		return writeFigure(c, f)
	}
	return printFigure(f)
}

func writeFigure(c *cli.Context, f *figure.Figure) error {
	var picture bytes.Buffer // so that a failure leaves an older file as it is
	if err := f.Write(&picture, plotFormat(c)); err != nil {
		return err
	}
	return os.WriteFile(c.String("output"), picture.Bytes(), 0o666)
}

// updatesOfBlock draws the first seed of each of a block's best configs.
func updatesOfBlock(c *cli.Context, r *database.Reader, b *analysis.Block) (*figure.Figure, error) {
	by, err := b.Grouping(c.String("by"))
	if err != nil {
		return nil, err
	}
	var ids []int64
	var names []string
	for _, group := range b.ChampionsAndDiverged(by) {
		runs, err := b.RunsOf(c.Context, r, group.Members[0])
		if err != nil {
			return nil, err
		}
		if len(runs) > 0 {
			ids = append(ids, runs[0])
			names = append(names, groupLabel(by, group))
		}
	}
	if len(ids) == 0 {
		return nil, b.WhyUnranked()
	}
	return updatesFigure(c, r, ids, names)
}

// groupLabel leaves an optimizer's name bare, by which it has its colour.
func groupLabel(by *analysis.Param, group analysis.Group) string {
	if group.Name == "" || by.Name == "optimizer" {
		return group.Name
	}
	return by.Name + "=" + group.Name
}

// updatesFigure trains the runs again. One with an empty name is named by what sets it apart.
func updatesFigure(c *cli.Context, r *database.Reader, ids []int64, names []string) (*figure.Figure, error) {
	view, err := updatesView(c)
	if err != nil {
		return nil, err
	}
	runs := make([]*database.Run, len(ids))
	for i, id := range ids {
		runs[i], err = r.Run(c.Context, id)
		if err != nil {
			return nil, err
		}
	}
	view.Subject = subjectOf(runs)

	var traces []*figure.Trace
	var again replayer
	for i, apart := range answer.NameByDifferences(runs) {
		replayed, err := again.replay(c, r, runs[i])
		if err != nil {
			return nil, err
		}
		trace, err := replayed.trace(c, updateQuantities[view.Quantity])
		if err != nil {
			return nil, err
		}
		trace.Name = cmp.Or(names[i], apart)
		traces = append(traces, trace)
	}
	return figure.Updates(view, traces)
}

func updatesView(c *cli.Context) (figure.UpdatesView, error) {
	x := cmp.Or(strings.ToLower(c.String("x")), "update")
	y := cmp.Or(strings.ToLower(c.String("y")), "loss")
	view := figure.UpdatesView{Quantity: y, IsRate: y == "lr", ByEpoch: x == "epoch", WithRange: c.IsSet("output")}
	if counts := []string{"update", "epoch"}; !slices.Contains(counts, x) {
		return view, usage("%w", words.Unknown("--x", c.String("x"), counts))
	}
	if updateQuantities[y] == nil {
		return view, usage("%w", words.Unknown("--y", c.String("y"), slices.Sorted(maps.Keys(updateQuantities))))
	}
	return view, nil
}

// subjectOf lists the tasks of some runs, each with its data.
func subjectOf(runs []*database.Run) string {
	var subjects []string
	for _, run := range runs {
		subject := run.Problem.Task
		if run.Problem.Data != "" {
			subject += " on " + run.Problem.Data
		}
		if !slices.Contains(subjects, subject) {
			subjects = append(subjects, subject)
		}
	}
	return words.List(subjects)
}

func (r *replayedRun) trace(c *cli.Context, quantity func(train.Update) float64) (*figure.Trace, error) {
	trace := &figure.Trace{
		Run:             r.run.ID,
		Diverged:        r.run.Status == record.Diverged,
		UpdatesPerEpoch: r.runner.UpdatesPerEpoch(r.problem, r.run.Config, r.run.Seed),
	}
	err := r.eachUpdate(c, func(update train.Update) error {
		trace.Add(quantity(update))
		return nil
	})
	return trace, err
}

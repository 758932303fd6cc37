package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/present/web"
	"github.com/sweep/sweep/internal/support/words"
)

func reportCommand() *cli.Command {
	return &cli.Command{
		Name:  "report",
		Usage: "write the results as one HTML file to send to someone",
		Description: examples(
			"sweep report",
			"sweep report --sweep grid --task logistic -o logistic.html",
		),
		Flags: scoring(
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write this `FILE`", Value: "report.html"},
			byFlag(),
		),
		Before: arguments(0, 0),
		Action: func(c *cli.Context) error {
			// This also keeps a slip from overwriting the sweep file or the database.
			if !slices.Contains([]string{".html", ".htm"}, strings.ToLower(filepath.Ext(c.String("output")))) {
				return usage("the file must end in .html")
			}
			return reading(report)(c)
		},
	}
}

func report(c *cli.Context, r *database.Reader) error {
	blocks, err := analysis.Blocks(c.Context, r, queryOf(c))
	if err != nil {
		return err
	}
	if _, err := analysis.Answerable(blocks); err != nil {
		return err
	}
	html, err := web.Report(c.Context, r, blocks, c.String("by"), reportScope(c))
	if err != nil {
		return err
	}
	if err := os.WriteFile(c.String("output"), html, 0o666); err != nil {
		return err
	}
	say("Wrote %s.", c.String("output"))
	return nil
}

// reportScope repeats the flags that chose and ranked the runs, without which a reader would take them for all.
func reportScope(c *cli.Context) string {
	var flags []string
	for _, name := range []string{"sweep", "task", "data", "optimizer", "where", "metric", "goal", "at"} {
		if c.IsSet(name) {
			flags = append(flags, "--"+name, c.String(name))
		}
	}
	for _, tag := range c.StringSlice("tag") {
		flags = append(flags, "--tag", tag)
	}
	return words.Shell(flags...)
}

package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/present/figure"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/store"
)

func plotCommand() *cli.Command {
	return &cli.Command{
		Name: "plot", Usage: "draw a figure to a file, or in the terminal", ArgsUsage: strings.Join(figure.Kinds, "|"), Before: arguments(1, 1),
		Description: examples(
			"sweep plot curves --task logistic", "sweep plot sensitivity --task logistic -o rates.pdf",
			"sweep plot heatmap --x lr --y weight_decay -o heat.png", "sweep plot path --task beale -o beale.gif",
		),
		Flags: scoring(
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write this `FILE`: .svg, .png, .pdf, or for a path also .gif"},
			&cli.StringFlag{Name: "x", Usage: "the `PARAMETER` along the x axis"},
			&cli.StringFlag{Name: "y", Usage: "a heatmap's other parameter, or the metric of the curves, by `NAME`"},
			byFlag(),
		),
		Action: func(c *cli.Context) error {
			kind, format := strings.ToLower(c.Args().First()), strings.ToLower(strings.TrimPrefix(filepath.Ext(c.String("output")), "."))
			switch {
			case !slices.Contains(figure.Kinds, kind):
				return usage("%w", words.Unknown("plot", kind, figure.Kinds))
			case c.IsSet("output") && (!slices.Contains(figure.Formats, format) || format == "gif" && kind != "path"):
				return usage("the file must end in .svg, .png or .pdf, or for a path also in .gif")
			case !c.IsSet("output") && !slices.Contains(figure.TextKinds, kind):
				return usage("the terminal has room for %s; write this one to a file, as with -o %s.png", words.List(figure.TextKinds), kind)
			}
			return reading(func(c *cli.Context, r *store.Reader) error { return plot(c, r, kind, format) })(c)
		},
	}
}

func plot(c *cli.Context, r *store.Reader, kind, format string) error {
	blocks, err := analysis.Blocks(c.Context, r, queryOf(c))
	if err == nil {
		blocks, err = analysis.Answerable(blocks)
	}
	if err != nil {
		return err
	}
	// Blocks with fewer seeds are mostly left over from before an edit.
	blocks = slices.CompactFunc(blocks, func(a, b *analysis.Block) bool { return a.Subject() == b.Subject() })
	if format != "" && len(blocks) > 1 {
		say("A file holds one task and data set, so this is %s; choose another with --task, --data or --sweep.", blocks[0].Subject())
	}
	for i, b := range blocks {
		f, err := figure.New(c.Context, r, b, kind, figure.Options{X: c.String("x"), Y: c.String("y"), By: c.String("by")})
		if err != nil {
			return err
		}
		if format == "" {
			printFigure(f, i > 0)
			continue
		}
		var picture bytes.Buffer
		if err := f.Write(&picture, format); err != nil {
			return err
		}
		return os.WriteFile(c.String("output"), picture.Bytes(), 0o666)
	}
	return nil
}

func printFigure(f *figure.Figure, afterText bool) {
	if afterText {
		fmt.Println()
	}
	fmt.Print(f.Text(terminalWidth(os.Stdout), isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == ""))
}

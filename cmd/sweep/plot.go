package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mattn/go-colorable"
	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/present/answer"
	"github.com/sweep/sweep/internal/present/figure"
	"github.com/sweep/sweep/internal/support/words"
)

func plotCommand() *cli.Command {
	return &cli.Command{
		Name:      "plot",
		Usage:     "draw a figure to a file, or in the terminal",
		ArgsUsage: strings.Join(plotKinds, "|"),
		Description: examples(
			"sweep plot curves --task logistic",
			"sweep plot sensitivity --task logistic -o rates.pdf",
			"sweep plot heatmap --x lr --y weight_decay -o heat.png",
			"sweep plot path --task beale -o beale.gif",
			"sweep plot parallel -o configs.png",
			"sweep plot progress --x seconds",
			"sweep plot updates 17 18 --y grad_norm",
		),
		Flags: scoring(
			&cli.StringFlag{
				Name:    "output",
				Aliases: []string{"o"},
				Usage:   "write this `FILE`: .svg, .png, .pdf, or for a path also .gif",
			},
			&cli.StringFlag{Name: "x", Usage: "the `PARAMETER` along the x axis, or the cost or metric there"},
			&cli.StringFlag{Name: "y", Usage: "a heatmap's other parameter, or the metric along the y axis, by `NAME`"},
			byFlag(),
		),
		Before: plotArguments,
		Action: func(c *cli.Context) error {
			if err := checkPlot(c); err != nil {
				return err
			}
			if c.NArg() > 1 {
				return reading(plotNamedRuns)(c)
			}
			return reading(plot)(c)
		},
	}
}

func plotKind(c *cli.Context) string { return strings.ToLower(c.Args().First()) }

// plotFormat returns the output file's extension, without the dot.
func plotFormat(c *cli.Context) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(c.String("output")), "."))
}

func checkPlot(c *cli.Context) error {
	kind := plotKind(c)
	format := plotFormat(c)
	formatFits := slices.Contains(figure.Formats, format) && (format != "gif" || kind == "path")
	switch {
	case !slices.Contains(plotKinds, kind):
		return usage("%w", words.Unknown("plot", kind, plotKinds))
	case c.IsSet("output") && !formatFits:
		return usage("the file must end in .svg, .png or .pdf, or for a path also in .gif")
	case !c.IsSet("output") && !slices.Contains(figure.TextKinds, kind):
		return usage("the terminal has room for %s; write this one to a file, as with -o %s.png",
			words.List(figure.TextKinds), kind)
	}
	for _, option := range []string{"x", "y", "by"} {
		if c.IsSet(option) && !slices.Contains(figure.OptionsOf[kind], option) {
			return usage("the plot %s takes no --%s", kind, option)
		}
	}
	return nil
}

func plot(c *cli.Context, r *database.Reader) error {
	blocks, err := rankedBlocks(c, r)
	if err != nil {
		return err
	}
	blocks, err = passing(blocks, func(b *analysis.Block) error { return figure.Check(b, plotKind(c)) })
	if err != nil {
		return err
	}
	blocks, err = onePerSubject(c, r, blocks)
	if err != nil {
		return err
	}
	if c.IsSet("output") {
		return plotToFile(c, r, blocks)
	}
	for i, b := range blocks {
		f, err := figureOf(c, r, b)
		if err != nil {
			return err
		}
		if i > 0 {
			fmt.Println()
		}
		if err := printFigure(f); err != nil {
			return err
		}
	}
	return nil
}

func plotToFile(c *cli.Context, r *database.Reader, blocks []*analysis.Block) error {
	if len(blocks) > 1 {
		say("A file holds one task and data set, so this is %s; choose another with --task, --data or --sweep.",
			blocks[0].Subject())
	}
	f, err := figureOf(c, r, blocks[0])
	if err != nil {
		return err
	}
	return writeFigure(c, f)
}

func figureOf(c *cli.Context, r *database.Reader, b *analysis.Block) (*figure.Figure, error) {
	advise(answer.Advice(b.PruningAdvice())...)
	if plotKind(c) == figure.UpdatesKind {
		return updatesOfBlock(c, r, b)
	}
	options := figure.Options{X: c.String("x"), Y: c.String("y"), By: c.String("by")}
	return figure.New(c.Context, r, b, plotKind(c), options)
}

func printFigure(f *figure.Figure) error {
	inColour := isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == ""
	_, err := fmt.Fprint(colorable.NewColorableStdout(), f.Text(terminalWidth(os.Stdout), inColour))
	return err
}

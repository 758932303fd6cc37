package main

import (
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/present/output"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/words"
)

const (
	defaultDatabase      = "sweep.db"
	defaultTerminalWidth = 80
)

func dbFlag() cli.Flag {
	return &cli.StringFlag{
		Name:    "db",
		Usage:   "the database `FILE`",
		Value:   defaultDatabase,
		EnvVars: []string{"SWEEP_DB"},
		Action: func(c *cli.Context, path string) error {
			if path == "" {
				return c.Set("db", defaultDatabase)
			}
			return nil
		},
	}
}

// A choiceFlag takes one of some words, in any case. Completion offers them.
type choiceFlag struct {
	*cli.StringFlag
	choices []string
}

func choice(name, help, byDefault string, choices ...string) choiceFlag {
	flag := &cli.StringFlag{
		Name:  name,
		Usage: help + ": " + strings.Join(choices, ", "),
		Value: byDefault,
		Action: func(c *cli.Context, value string) error {
			chosen := strings.ToLower(value)
			if !slices.Contains(choices, chosen) {
				return usage("%w", words.Unknown("--"+name, value, choices))
			}
			return c.Set(name, chosen)
		},
	}
	return choiceFlag{StringFlag: flag, choices: choices}
}

// formatFlag offers the formats of every command, and any more that are given.
func formatFlag(more ...string) cli.Flag {
	return choice("format", "how to print", "table", slices.Concat(output.Formats, more)...)
}

// atLeast makes a flag refuse smaller numbers.
func atLeast(least int, flag *cli.IntFlag) cli.Flag {
	flag.Action = func(_ *cli.Context, n int) error {
		if n < least {
			return usage("--%s must be at least %d", flag.Name, least)
		}
		return nil
	}
	return flag
}

// selecting returns the flags of a command that selects runs, after its own.
func selecting(own ...cli.Flag) []cli.Flag {
	return append(own,
		&cli.StringFlag{Name: "sweep", Usage: "only the sweep of this `NAME`"},
		&cli.StringFlag{Name: "task", Usage: "only this `TASK`"},
		&cli.StringFlag{Name: "data", Usage: "only the data set of this `NAME`"},
		&cli.StringFlag{Name: "optimizer", Usage: "only this `OPTIMIZER`"},
		&cli.StringFlag{Name: "where", Usage: "only runs for which this `SQL` holds, on the columns of runs"},
		&cli.StringSliceFlag{Name: "tag", Usage: "only runs with the tag `NAME[=VALUE]`"},
		dbFlag(),
	)
}

// filterOf reads the flags of selecting and statusFlag.
func filterOf(c *cli.Context) database.Filter {
	return database.Filter{
		Sweep:     c.String("sweep"),
		Task:      c.String("task"),
		Data:      c.String("data"),
		Optimizer: c.String("optimizer"),
		Status:    c.String("status"),
		Where:     database.WithTags(c.String("where"), c.StringSlice("tag")),
	}
}

func statusFlag() cli.Flag {
	return choice("status", "only runs in this state", "", record.Statuses...)
}

func goalFlag() cli.Flag {
	return choice("goal", "what to do with the metric, where its name does not say", "", "minimize", "maximize")
}

// scoring returns the flags of a command that ranks configs, after its own.
func scoring(own ...cli.Flag) []cli.Flag {
	flags := append(own,
		&cli.StringFlag{Name: "metric", Usage: "rank by this `METRIC`, and not the sweep's own"},
		goalFlag(),
		choice("at", "which value of a run counts", "final", "final", "best"),
	)
	return selecting(flags...)
}

// queryOf reads the flags of scoring.
func queryOf(c *cli.Context) analysis.Query {
	query := analysis.Query{Filter: filterOf(c), Metric: c.String("metric"), Goal: objective.Goal(c.String("goal"))}
	if c.IsSet("at") {
		query.At = analysis.At(c.String("at"))
	}
	return query
}

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd()))
}

func terminalWidth(file *os.File) int {
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil || width <= 0 {
		return defaultTerminalWidth
	}
	return width
}

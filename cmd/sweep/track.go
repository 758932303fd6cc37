package main

import (
	"cmp"
	"errors"
	"math"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/runner/process"
	"github.com/sweep/sweep/internal/runner/program"
	"github.com/sweep/sweep/internal/sweepfile"
)

func trackCommand() *cli.Command {
	return &cli.Command{
		Name:      "track",
		Usage:     "record one run of any program",
		ArgsUsage: "-- COMMAND...",
		Description: "The program's flags become its parameters. Its input, output and exit code pass through.\n\n" +
			examples(
				"sweep track -- python train.py --lr 0.1 --seed 1",
				"sweep track --sweep baselines --metric accuracy -- ./train --depth 4",
			),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "sweep", Usage: "file the run under this `NAME`", DefaultText: "the script's"},
			&cli.StringFlag{Name: "metric", Usage: "rank these runs by this `METRIC` from now on"},
			goalFlag(),
			&cli.StringFlag{
				Name:        "capture",
				Usage:       "read only these `SOURCES`, with commas: output, tensorboard, lightning, wandb, mlflow",
				DefaultText: "all, but for a wandb that is logged in",
			},
			dbFlag(),
		},
		Before: arguments(1, math.MaxInt),
		Action: track,
	}
}

func track(c *cli.Context) error {
	tracked, err := trackedProgram(c)
	if err != nil {
		return err
	}
	objectives, err := trackedObjectives(c)
	if err != nil {
		return err
	}
	// A closed pipe, as after `| head`, is for the program to meet. The run is still recorded.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	var failure error
	err = writing(c, func(db *database.DB) error {
		sweep, err := db.Track(cmp.Or(c.String("sweep"), tracked.Name()), objectives)
		if err != nil {
			return err
		}
		run, programErr, err := tracked.Run(c.Context, db, sweep)
		failure = programErr
		if err != nil {
			return err
		}
		return describeTracked(db, run.ID)
	})
	exit, exited := errors.AsType[*process.Exit](failure)
	if !exited {
		return cmp.Or(err, failure)
	}
	if err != nil {
		say("sweep: %s", err)
	}
	return exitCode(exit.Code)
}

func trackedProgram(c *cli.Context) (*program.Tracked, error) {
	tracked := &program.Tracked{
		Argv:       c.Args().Slice(),
		Metric:     c.String("metric"),
		OnTerminal: isTerminal(os.Stdin),
		Announce:   func(text string) { say("sweep: %s", text) },
	}
	if _, err := exec.LookPath(tracked.Argv[0]); err != nil {
		return nil, usage("cannot run %s: %w", tracked.Argv[0], errors.Unwrap(err))
	}
	if c.IsSet("capture") {
		sources, err := sweepfile.ParseSources(strings.Split(c.String("capture"), ","))
		if err != nil {
			return nil, usage("%w", err)
		}
		tracked.Capture = sources
	}
	return tracked, nil
}

// trackedObjectives is nil if the sweep keeps its own.
func trackedObjectives(c *cli.Context) (objective.List, error) {
	if c.String("metric") == "" {
		if c.IsSet("goal") {
			return nil, usage("--goal needs --metric")
		}
		return nil, nil
	}
	o, err := objective.New(c.String("metric"), objective.Goal(c.String("goal")))
	if err != nil {
		return nil, usage("%w", err)
	}
	return objective.List{o}, nil
}

func describeTracked(db *database.DB, run int64) error {
	ended, err := db.Ended(run)
	if err != nil {
		return err
	}
	say("sweep: run %d of %s %s; see `sweep show %[1]d`", run, ended.Sweep, ended.Status)
	switch {
	case ended.Doubt != "":
		say("sweep: it cannot be ranked: %s", ended.Doubt)
	case ended.Steps == 0:
		say("sweep: it reported no metric; a line such as val_loss=0.25 is one")
	}
	return nil
}

package main

import (
	"cmp"
	"errors"
	"math"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/runner/process"
	"github.com/sweep/sweep/internal/runner/program"
	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

func trackCommand() *cli.Command {
	return &cli.Command{
		Name: "track", Usage: "record one run of any program", ArgsUsage: "-- COMMAND...", Before: arguments(1, math.MaxInt),
		Description: "The program's flags become its parameters. Its input, output and exit code pass through.\n\n" + examples(
			"sweep track -- python train.py --lr 0.1", "sweep track --sweep baselines --metric accuracy -- ./train --depth 4",
		),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "sweep", Usage: "file the run under this `NAME`", DefaultText: "the script's"},
			&cli.StringFlag{Name: "metric", Usage: "rank these runs by this `METRIC` from now on"},
			goalFlag(), dbFlag(),
		},
		Action: track,
	}
}

func track(c *cli.Context) error {
	t := &program.Tracked{Argv: c.Args().Slice(), Metric: c.String("metric"), OnTerminal: isTerminal(os.Stdin)}
	if _, err := exec.LookPath(t.Argv[0]); err != nil {
		return usage("cannot run %s: %w", t.Argv[0], errors.Unwrap(err))
	}
	if t.Metric == "" && c.IsSet("goal") {
		return usage("--goal needs --metric")
	}
	maximize, err := sweep.Maximizes(t.Metric, c.String("goal"))
	if err != nil {
		return sweep.InputError{Err: err}
	}
	// A closed pipe, as after `| head`, is for the program to meet. The run is still recorded.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	var failure error
	err = writing(c, func(db *store.DB) error {
		name := cmp.Or(c.String("sweep"), t.Name())
		id, err := db.Track(name, t.Metric, maximize)
		if err == nil {
			id, err = db.TrackRun(id, t.Params(), program.NewSource(".", t.Argv).Origin(t.Argv))
		}
		if err != nil {
			return err
		}
		var result *sweep.Result
		if result, failure, err = t.Run(c.Context, id, db, db.Record); err == nil {
			say("sweep: run %d of %s %s; see `sweep show %[1]d`", id, name, result.Status)
			if len(result.Metrics) == 0 {
				say("sweep: it reported no metric; a line such as val_loss=0.25 is one")
			}
		}
		return err
	})
	if exit, ok := errors.AsType[*process.Exit](failure); ok && err == nil && (c.Err() == nil || exit.Signal == "") {
		return exitCode(exit.Code)
	}
	return cmp.Or(err, failure)
}

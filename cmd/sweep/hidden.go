package main

import (
	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/runner/process"
	"github.com/sweep/sweep/internal/runner/slurm"
)

// With these commands sweep calls itself.

func superviseCommand() *cli.Command {
	return &cli.Command{
		Name:   process.SuperviseCommand,
		Hidden: true,
		Action: func(*cli.Context) error { return process.Supervise() },
	}
}

func jobCommand() *cli.Command {
	return &cli.Command{
		Name:   slurm.JobCommand,
		Hidden: true,
		Before: arguments(1, 1),
		Action: func(c *cli.Context) error { return slurm.Work(c.Context, c.Args().First()) },
	}
}

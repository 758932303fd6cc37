package main

import (
	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/sweepfile"
)

// specFlags returns the flags that loadSpec reads.
func specFlags() []cli.Flag {
	return []cli.Flag{}
}

// loadSpec reads the sweep file that the first argument names.
func loadSpec(c *cli.Context) (*sweepfile.Spec, error) {
	return sweepfile.Load(c.Args().First())
}

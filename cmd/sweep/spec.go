package main

import (
	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/internal/sweepfile/wandbfile"
)

// specFlags returns the flags that loadSpec reads.
func specFlags() []cli.Flag {
	return []cli.Flag{atLeast(1, &cli.IntFlag{
		Name:        "trials",
		Usage:       "try `N` configs of a W&B sweep file",
		DefaultText: "its run_cap",
	})}
}

// loadSpec reads the sweep file that the first argument names.
func loadSpec(c *cli.Context) (*sweepfile.Spec, error) {
	path := c.Args().First()
	if sweepfile.IsYAML(path) {
		return loadWandbFile(c, path)
	}
	if err := refuseFlags(c, "a TOML file, which has the key trials", "trials"); err != nil {
		return nil, err
	}
	return sweepfile.Load(path)
}

func loadWandbFile(c *cli.Context, path string) (*sweepfile.Spec, error) {
	spec, notes, err := wandbfile.Load(path, c.Int("trials"))
	advise(notes...)
	return spec, err
}

package main

import (
	"cmp"
	"errors"
	"io/fs"
	"os"

	"github.com/urfave/cli/v2"

	starters "github.com/sweep/sweep/examples"
	"github.com/sweep/sweep/internal/support/words"
)

func initCommand() *cli.Command {
	return &cli.Command{
		Name:        "init",
		Usage:       "write a commented sweep file that runs",
		ArgsUsage:   "[FILE]",
		Description: examples("sweep init                # writes grid.toml", "sweep init churn.toml"),
		Before:      arguments(0, 1),
		Action:      writeStarterFile,
	}
}

func writeStarterFile(c *cli.Context) error {
	path := cmp.Or(c.Args().First(), "grid.toml")
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return usage("%s exists, and was left as it is; name another file", path)
	}
	if err != nil {
		return err
	}
	_, writeErr := file.WriteString(starters.Grid)
	if err := errors.Join(writeErr, file.Close()); err != nil {
		return err
	}
	say("Wrote %s. Run it with: sweep start %s", path, words.Shell(path))
	return nil
}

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
		Name: "init", Usage: "write a commented sweep file that runs", ArgsUsage: "[FILE]", Before: arguments(0, 1),
		Description: examples("sweep init                # writes grid.toml", "sweep init churn.toml"),
		Action: func(c *cli.Context) error {
			path := cmp.Or(c.Args().First(), "grid.toml")
			file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
			if errors.Is(err, fs.ErrExist) {
				return usage("%s exists, and was left as it is; name another file", path)
			} else if err != nil {
				return err
			}
			_, err = file.WriteString(starters.Grid)
			if err = errors.Join(err, file.Close()); err == nil {
				say("Wrote %s. Run it with: sweep start %s", path, words.Shell(path))
			}
			return err
		},
	}
}

package main

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	starters "github.com/sweep/sweep/examples"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/sweepfile"
)

func initCommand() *cli.Command {
	from := &cli.StringFlag{Name: "from", Usage: "take the space from this W&B sweep file or Optuna `FILE`"}
	return &cli.Command{
		Name:      "init",
		Usage:     "write a commented sweep file that runs",
		ArgsUsage: "[FILE]",
		Description: examples(
			"sweep init                     # writes grid.toml",
			"sweep init churn.toml",
			"sweep init --from sweep.yaml   # writes sweep.toml",
			"sweep init --from optuna.db --study resnet",
		),
		Flags:  append([]cli.Flag{from, studyFlag()}, specFlags()...),
		Before: arguments(0, 1),
		Action: initialize,
	}
}

func initialize(c *cli.Context) error {
	text, err := firstText(c)
	if err != nil {
		return err
	}
	from := cmp.Or(c.String("from"), "grid")
	byDefault := strings.TrimSuffix(from, filepath.Ext(from)) + ".toml"
	return writeSweepFile(cmp.Or(c.Args().First(), byDefault), text)
}

// firstText returns what the new sweep file holds.
func firstText(c *cli.Context) (string, error) {
	from := c.String("from")
	switch {
	case from == "":
		return starters.Grid, refuseFlags(c, "init without --from", "study", "trials")
	case sweepfile.IsYAML(from):
		spec, err := loadWandbFile(c, from)
		if err != nil {
			return "", err
		}
		return spec.Text, refuseFlags(c, "a W&B sweep file", "study")
	}
	var text string
	err := withSource(c, from, func(source *database.Source) error {
		studies, err := chosenStudies(c, from, source, true)
		if err != nil {
			return err
		}
		text = studies[0].SweepFile(studies[0].Name)
		return refuseFlags(c, "a study", "trials")
	})
	return text, err
}

func writeSweepFile(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return usage("%s exists, and was left as it is; name another file", path)
	}
	if err != nil {
		return err
	}
	_, writeErr := file.WriteString(text)
	if err := errors.Join(writeErr, file.Close()); err != nil {
		return err
	}
	say("Wrote %s. Run it with: sweep start %s", path, words.Shell(path))
	return nil
}

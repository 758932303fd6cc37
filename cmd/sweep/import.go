package main

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/importer/eventfiles"
	"github.com/sweep/sweep/internal/importer/optuna"
	"github.com/sweep/sweep/internal/support/words"
)

func importCommand() *cli.Command {
	return &cli.Command{
		Name:      "import",
		Usage:     "copy in another sweep.db, an Optuna file or a TensorBoard folder",
		ArgsUsage: "SOURCE",
		Description: "The source stays as it is, and the same command later adds only what is new.\n\n" + examples(
			"sweep import server/sweep.db",
			"sweep import optuna.db --study resnet --metric val_loss",
			"sweep import lightning_logs --sweep resnet",
		),
		Flags: []cli.Flag{
			studyFlag(),
			&cli.StringFlag{
				Name:        "sweep",
				Usage:       "give the new sweep this `NAME`",
				DefaultText: "that of the study or the TensorBoard folder",
			},
			&cli.StringFlag{
				Name:  "metric",
				Usage: "the `METRIC` that ranks TensorBoard's runs, or what a study's values are, with commas",
			},
			goalFlag(),
			dbFlag(),
		},
		Before: arguments(1, 1),
		Action: importSource,
	}
}

func studyFlag() cli.Flag {
	return &cli.StringFlag{Name: "study", Usage: "only Optuna's study of this `NAME`"}
}

func importSource(c *cli.Context) error {
	path := c.Args().First()
	info, err := os.Stat(path)
	if err != nil {
		return usage("%w", err)
	}
	if own, err := os.Stat(c.String("db")); err == nil && os.SameFile(info, own) {
		return usage("%s is the database to import into; --db names another", path)
	}
	if info.IsDir() {
		return importEventFiles(c, path)
	}
	return withSource(c, path, func(source *database.Source) error {
		if !source.IsOurs() {
			return importStudies(c, path, source)
		}
		if err := refuseFlags(c, "another sweep.db", "study", "sweep", "metric", "goal"); err != nil {
			return err
		}
		return importInto(c, func(db *database.DB) (database.Imported, error) { return db.Import(c.Context, source) })
	})
}

func withSource(c *cli.Context, path string, action func(*database.Source) error) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return usage("there is no plain file at %s", path)
	}
	source, err := database.OpenSource(c.Context, path)
	if err != nil {
		return err
	}
	defer source.Close()
	return action(source)
}

func refuseFlags(c *cli.Context, source string, names ...string) error {
	if set := slices.IndexFunc(names, c.IsSet); set >= 0 {
		return usage("--%s does not apply to %s", names[set], source)
	}
	return nil
}

func importEventFiles(c *cli.Context, folder string) error {
	if err := refuseFlags(c, "a TensorBoard folder", "study"); err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(folder, defaultDatabase)); err == nil && !c.IsSet("sweep") {
		return usage("%s holds a %s: name that file to import it, or pass --sweep to import the folder's event files",
			folder, defaultDatabase)
	}
	objectives, err := trackedObjectives(c)
	if err != nil {
		return err
	}
	sweep, err := interruptible(c, func() (database.ForeignSweep, error) { return eventfiles.Read(folder) })
	if err != nil {
		return err
	}
	sweep.Name = cmp.Or(c.String("sweep"), sweep.Name)
	if objectives != nil {
		sweep.Objectives = objectives
	}
	return importForeign(c, sweep)
}

func importStudies(c *cli.Context, path string, source *database.Source) error {
	studies, err := chosenStudies(c, path, source, c.IsSet("sweep"))
	if err != nil {
		return err
	}
	if err := refuseFlags(c, "a study, which has its own directions", "goal"); err != nil {
		return err
	}
	var sweeps []database.ForeignSweep
	for _, study := range studies {
		if c.IsSet("metric") {
			if err := study.NameMetrics(strings.Split(c.String("metric"), ",")); err != nil {
				return err
			}
		}
		if unended := study.Unended(); unended > 0 {
			advise(study.Name + ": left out " + words.Count(unended, "trial") + " still running or waiting.")
		}
		sweeps = append(sweeps, study.Sweep(cmp.Or(c.String("sweep"), study.Name)))
	}
	return importForeign(c, sweeps...)
}

// chosenStudies returns the study that --study names, or else all.
func chosenStudies(c *cli.Context, path string, source *database.Source, needsOne bool) ([]*optuna.Study, error) {
	isOptuna, err := optuna.Holds(c.Context, source)
	if err != nil {
		return nil, err
	}
	if !isOptuna {
		return nil, usage("%s is an SQLite file, but not one of Optuna", path)
	}
	studies, err := optuna.Read(c.Context, source)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, study := range studies {
		if study.Name == c.String("study") {
			return []*optuna.Study{study}, nil
		}
		names = append(names, study.Name)
	}
	switch {
	case len(studies) == 0:
		return nil, usage("%s holds no study", path)
	case c.IsSet("study"):
		return nil, usage("%w", words.Unknown("study", c.String("study"), names))
	case needsOne && len(studies) > 1:
		return nil, usage("%s holds several studies; choose with --study: %s", path, words.List(names))
	}
	return studies, nil
}

func importForeign(c *cli.Context, sweeps ...database.ForeignSweep) error {
	return importInto(c, func(db *database.DB) (database.Imported, error) {
		return db.ImportForeign(c.Context, sweeps)
	})
}

func importInto(c *cli.Context, action func(*database.DB) (database.Imported, error)) error {
	return writing(c, func(db *database.DB) error {
		imported, err := action(db)
		if err == nil {
			describeImported(imported)
		}
		return err
	})
}

func describeImported(imported database.Imported) {
	summary := "Imported " + words.Count(imported.Added, "run")
	if imported.Updated > 0 {
		summary += ", updated " + words.Number(imported.Updated)
	}
	if imported.Known > 0 {
		summary += "; already here: " + words.Number(imported.Known)
	}
	say("%s.", summary)
	for _, sweep := range imported.Sweeps {
		if sweep.Name == sweep.SourceName {
			say("- New sweep: %s", sweep.Name)
		} else {
			say("- New sweep: %s, since the name %s is taken", sweep.Name, sweep.SourceName)
		}
	}
	if imported.Tags > 0 {
		say("- Added %s to runs that were here.", words.Count(imported.Tags, "tag"))
	}
	if imported.Rivals > 0 {
		say("- Both databases ran %s with the same sweep, parameters and seed. The results here were kept.",
			words.Count(imported.Rivals, "run"))
	}
	if imported.LeftOut > 0 {
		say("- Left out %s: special files, and links that lead to nothing within their run's folder.",
			words.Count(imported.LeftOut, "item"))
	}
}

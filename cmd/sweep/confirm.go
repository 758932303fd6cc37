package main

import (
	"errors"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/race"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/sweepfile"
)

func confirmCommand() *cli.Command {
	runs := atLeast(race.MinRuns, &cli.IntFlag{
		Name:        "runs",
		Usage:       "make at most `N` extra runs",
		DefaultText: "half as many as the search; 12 to 30 for a program",
	})
	return &cli.Command{
		Name:      "confirm",
		Usage:     "race the leading configs on fresh seeds, and say what the winner really scores",
		ArgsUsage: "[FILE]",
		Description: "Without a file, it confirms the database's only sweep. The same command resumes a race.\n\n" +
			examples(
				"sweep confirm grid.toml",
				"sweep confirm train.toml --runs 40 --workers 4",
				"sweep confirm train.toml --on slurm",
			),
		Flags:  slices.Concat([]cli.Flag{runs}, runningFlags(), specFlags()),
		Before: arguments(0, 1),
		Action: confirm,
	}
}

func confirm(c *cli.Context) error {
	if c.Int("runs") > sweepfile.MaxRuns {
		return usage("--runs is above the limit of %s", words.Number(sweepfile.MaxRuns))
	}
	spec, err := specToConfirm(c)
	if err != nil {
		return err
	}
	s, err := newStarter(c, spec)
	if err != nil {
		return err
	}
	if err := s.sweep.CheckRace(c.Int("runs")); err != nil {
		return err
	}
	// Only reading first, a mistaken folder gets an error and no new database.
	if err := reading(func(*cli.Context, *database.Reader) error { return nil })(c); err != nil {
		return err
	}
	err = s.carryOut(s.sweep.Confirm)
	if errors.Is(err, engine.ErrSearchUnfinished) {
		return usage("%w; run `%s` first", err, words.Shell("sweep", "start", spec.Path))
	}
	return err
}

// specToConfirm reads the file that is named, or else takes the one with which the only sweep was last started.
func specToConfirm(c *cli.Context) (*sweepfile.Spec, error) {
	if c.Args().Present() {
		return loadSpec(c)
	}
	var spec *sweepfile.Spec
	err := reading(func(c *cli.Context, r *database.Reader) error {
		var err error
		spec, err = onlySpec(c, r)
		return err
	})(c)
	return spec, err
}

func onlySpec(c *cli.Context, r *database.Reader) (*sweepfile.Spec, error) {
	problems, err := r.Problems(c.Context, database.Filter{})
	if err != nil {
		return nil, err
	}
	var names []string
	var latest *database.Problem
	for _, problem := range problems {
		if problem.Spec != "" && !slices.Contains(names, problem.Sweep) {
			names = append(names, problem.Sweep)
		}
		if problem.Spec != "" {
			latest = problem
		}
	}
	if len(names) > 1 {
		return nil, usage("the database has the sweeps %s; name the file of one", words.List(names))
	}
	if latest == nil {
		return nil, usage("the database has no sweep that was started from a file")
	}
	spec, err := sweepfile.Parse(latest.Path, latest.Spec)
	if err == nil && spec.Name != latest.Sweep {
		return nil, usage("name the file of the sweep %s", latest.Sweep)
	}
	if err == nil && spec.CheckUnmasked() != nil {
		return withSecrets(spec)
	}
	return spec, err
}

// withSecrets reads a stored sweep file from its place, since only that has its secrets.
func withSecrets(stored *sweepfile.Spec) (*sweepfile.Spec, error) {
	spec, err := sweepfile.Load(stored.Path)
	if err != nil || sweepfile.MaskedText(spec.Text) != stored.Text {
		return nil, usage("name the file of the sweep %s, since its secrets are not stored", stored.Name)
	}
	return spec, nil
}

package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/runner/slurm"
	"github.com/sweep/sweep/internal/support/words"
)

func rmCommand() *cli.Command {
	return &cli.Command{
		Name:        "rm",
		Usage:       "delete a sweep or runs, after asking",
		ArgsUsage:   "[SWEEP | RUN...]",
		Description: examples("sweep rm grid", "sweep rm 17 235-237", "sweep rm --sweep grid --status failed --yes"),
		Flags:       selecting(statusFlag(), &cli.BoolFlag{Name: "yes", Aliases: []string{"y"}, Usage: "do not ask"}),
		Action:      remove,
	}
}

// A removal is what the user has asked to delete.
type removal struct {
	filter database.Filter
	runs   []int64 // sorted
	sweep  string  // if it is to go as a whole
}

func remove(c *cli.Context) error {
	var m removal
	err := reading(func(c *cli.Context, r *database.Reader) error {
		var err error
		m, err = removalOf(c, r)
		return err
	})(c)
	if err != nil {
		return err
	}
	if m.sweep == "" && len(m.runs) == 0 {
		return database.ErrNoMatch
	}
	if !c.Bool("yes") && !confirmed(c, "Delete "+m.describe(len(m.runs))+"?") {
		return errors.New("nothing was deleted; a script passes --yes")
	}
	return writing(c, func(db *database.DB) error {
		sweeps, err := db.SweepNames()
		if err != nil {
			return err
		}
		removed, err := db.Remove(m.sweep, func() ([]int64, error) { return m.stillMatching(c.Context, db.Path()) })
		if err := errors.Join(err, removeSpools(db, sweeps)); err != nil {
			return err
		}
		say("Deleted %s.", m.describe(removed))
		if changed := len(m.runs) - removed; changed > 0 {
			say("Left alone: %s that no longer matched.", words.Count(changed, "run"))
		}
		return nil
	})
}

// removeSpools deletes the Slurm spools of those sweeps that are gone. Each holds its file's text and parameters.
func removeSpools(db *database.DB, sweeps []string) error {
	left, err := db.SweepNames()
	if err != nil {
		return err
	}
	var errs []error
	for _, name := range sweeps {
		if !slices.Contains(left, name) {
			errs = append(errs, db.RemoveShared(slurm.SpoolName(name)))
		}
	}
	return errors.Join(errs...)
}

func (m removal) describe(runs int) string {
	if m.sweep == "" {
		return words.Count(runs, "run")
	}
	return fmt.Sprintf("the sweep %q with its %s", m.sweep, words.Count(runs, "run"))
}

func confirmed(c *cli.Context, question string) bool {
	fmt.Fprintf(os.Stderr, "%s [y/N] ", words.Line(question))
	answer, _ := interruptible(c, func() (string, error) { return bufio.NewReader(os.Stdin).ReadString('\n') })
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer)))
}

// stillMatching returns the runs that the user agreed to, less those that have changed while the question was open.
func (m removal) stillMatching(ctx context.Context, path string) ([]int64, error) {
	r, err := database.Read(ctx, path)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	matching, err := r.RunIDs(ctx, m.filter)
	isNew := func(run int64) bool {
		_, agreed := slices.BinarySearch(m.runs, run)
		return !agreed
	}
	return slices.DeleteFunc(matching, isNew), err
}

func removalOf(c *cli.Context, r *database.Reader) (removal, error) {
	m := removal{filter: filterOf(c)}
	args := c.Args().Slice()
	if err := checkUnambiguous(c.Context, r, args); err != nil {
		return m, err
	}
	if len(args) == 1 && runRanges(args[0]) == nil && m.filter.Sweep == "" {
		m.filter.Sweep = args[0]
		args = nil
	}
	if len(args) == 0 && !selects(m.filter) {
		return m, usage("name a sweep or runs to delete; see `sweep help rm`")
	}
	var err error
	m.runs, err = chosenRuns(c.Context, r, args, m.filter)
	if err != nil || len(args) > 0 || selectsWithinSweep(m.filter) {
		return m, err
	}
	problems, err := r.Problems(c.Context, m.filter)
	if err != nil {
		return m, err
	}
	m.sweep = problems[0].Sweep
	return m, nil
}

func selects(f database.Filter) bool { return f.Sweep != "" || selectsWithinSweep(f) }

func selectsWithinSweep(f database.Filter) bool {
	return f.Task+f.Data+f.Optimizer+f.Status+f.Where != ""
}

// chosenRuns returns the runs that the arguments name, or else those that the flags select, in order.
func chosenRuns(ctx context.Context, r *database.Reader, args []string, f database.Filter) ([]int64, error) {
	switch {
	case len(args) == 0:
		return r.RunIDs(ctx, f)
	case selects(f):
		return nil, usage("give either runs or flags that select them, not both")
	}
	return namedRuns(ctx, r, args)
}

func checkUnambiguous(ctx context.Context, r *database.Reader, args []string) error {
	var sweeps []string
	if err := r.SweepNames(ctx, func(_ int64, name string) { sweeps = append(sweeps, name) }); err != nil {
		return err
	}
	for _, word := range args {
		if runRanges(word) != nil && slices.Contains(sweeps, word) {
			return usage("%s names both runs and a sweep; use --sweep %[1]s, or --where with their id", word)
		}
	}
	return nil
}

// namedRuns returns the runs of words such as 17 and 235-237, in order. Both ends of a range must exist.
func namedRuns(ctx context.Context, r *database.Reader, args []string) ([]int64, error) {
	var runs []int64
	for _, word := range args {
		ranges := runRanges(word)
		if ranges == nil {
			return nil, notARun(word)
		}
		for _, ends := range ranges {
			for _, end := range ends {
				if _, err := r.Run(ctx, end); err != nil {
					return nil, err
				}
			}
			ids, err := r.RunIDs(ctx, database.Filter{Where: fmt.Sprintf("id BETWEEN %d AND %d", ends[0], ends[1])})
			if err != nil {
				return nil, err
			}
			runs = append(runs, ids...)
		}
	}
	slices.Sort(runs)
	return slices.Compact(runs), nil
}

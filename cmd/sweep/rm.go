package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/store"
)

func rmCommand() *cli.Command {
	return &cli.Command{
		Name: "rm", Usage: "delete a sweep or runs, after asking", ArgsUsage: "[SWEEP | RUN...]",
		Description: examples("sweep rm grid", "sweep rm 17 235-237", "sweep rm --sweep grid --status failed --yes"),
		Flags:       selecting(statusFlag(), &cli.BoolFlag{Name: "yes", Aliases: []string{"y"}, Usage: "do not ask"}),
		Action:      remove,
	}
}

func remove(c *cli.Context) error {
	var runs []int64
	var whole string
	err := reading(func(c *cli.Context, r *store.Reader) (err error) {
		runs, whole, err = toRemove(c, r)
		return err
	})(c)
	if err != nil {
		return err
	}
	what := words.Count(len(runs), "run")
	if whole != "" {
		what = fmt.Sprintf("the sweep %q with its %s", whole, what)
	} else if len(runs) == 0 {
		return store.ErrNoMatch
	}
	if !c.Bool("yes") {
		fmt.Fprintf(os.Stderr, "Delete %s? [y/N] ", words.Line(what))
		answer, _ := interruptible(c, func() (string, error) { return bufio.NewReader(os.Stdin).ReadString('\n') })
		if !slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
			return errors.New("nothing was deleted; a script passes --yes")
		}
	}
	if err = writing(c, func(db *store.DB) error { return db.Remove(runs, whole) }); err == nil {
		say("Deleted %s.", what)
	}
	return err
}

// toRemove returns the selected runs, and the sweep's name if they are all of one.
func toRemove(c *cli.Context, r *store.Reader) (runs []int64, whole string, err error) {
	filter, args := filterOf(c), c.Args().Slice()
	var sweeps []string
	if err := r.SweepNames(c.Context, func(_ int64, name string) { sweeps = append(sweeps, name) }); err != nil {
		return nil, "", err
	}
	for _, word := range args {
		if runRanges(word) != nil && slices.Contains(sweeps, word) {
			return nil, "", usage("%s names both runs and a sweep; use --sweep %[1]s, or --where with their id", word)
		}
	}
	if len(args) == 1 && runRanges(args[0]) == nil && filter.Sweep == "" {
		filter.Sweep, args = args[0], nil
	}
	narrowed := filter.Task+filter.Data+filter.Optimizer+filter.Status+filter.Where != ""
	if len(args) == 0 {
		if !narrowed && filter.Sweep == "" {
			return nil, "", usage("name a sweep or runs to delete; see `sweep help rm`")
		}
		problems, err := r.Problems(c.Context, filter)
		if err != nil {
			return nil, "", err
		}
		if !narrowed {
			whole = problems[0].Sweep
		}
		runs, err = r.RunIDs(c.Context, filter)
		return runs, whole, err
	}
	if narrowed || filter.Sweep != "" {
		return nil, "", usage("give either runs or flags that select them, not both")
	}
	runs, err = namedRuns(c, r, args)
	return runs, "", err
}

func namedRuns(c *cli.Context, r *store.Reader, args []string) (runs []int64, err error) {
	for _, word := range args {
		ranges := runRanges(word)
		if ranges == nil {
			return nil, notARun(word)
		}
		for _, ends := range ranges {
			_, firstErr := r.Run(c.Context, ends[0])
			_, lastErr := r.Run(c.Context, ends[1])
			ids, err := r.RunIDs(c.Context, store.Filter{Where: fmt.Sprintf("id BETWEEN %d AND %d", ends[0], ends[1])})
			if err = cmp.Or(firstErr, lastErr, err); err != nil {
				return nil, err
			}
			runs = append(runs, ids...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(runs))), nil
}

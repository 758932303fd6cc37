package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/words"
	"github.com/sweep/sweep/store"
)

func rmCommand() *cli.Command {
	return &cli.Command{
		Name: "rm", Usage: "delete a sweep or runs, after asking", ArgsUsage: "[SWEEP | RUN...]",
		Description: examples("sweep rm grid", "sweep rm 17 18", `sweep rm --sweep grid --where "status = 'failed'" --yes`),
		Flags:       selecting(&cli.BoolFlag{Name: "yes", Aliases: []string{"y"}, Usage: "do not ask"}),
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
	if _, err := runID(c.Args().First()); len(args) == 1 && err != nil && filter.Sweep == "" {
		filter.Sweep, args = args[0], nil
	}
	narrowed := filter.Task+filter.Data+filter.Optimizer+filter.Where != ""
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
	for _, word := range args {
		id, err := runID(word)
		if named, _ := r.Sweeps(c.Context, word); len(named) > 0 && err == nil {
			err = usage("%s names both a run and a sweep; use --sweep %[1]s or --where 'id = %[1]s'", word)
		}
		if err == nil {
			_, err = r.Run(c.Context, id)
		}
		if err != nil {
			return nil, "", err
		}
		runs = append(runs, id)
	}
	return slices.Compact(slices.Sorted(slices.Values(runs))), "", nil
}

package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/support/words"
)

func tagCommand() *cli.Command {
	return &cli.Command{
		Name:      "tag",
		Usage:     "label runs, so that --tag can select them",
		ArgsUsage: "RUN... NAME=VALUE...",
		Description: examples(
			"sweep tag 17 235-237 stage=baseline",
			`sweep tag 17 note="the loader was fixed after this one"`,
			"sweep tag --sweep grid --status failed cause=memory",
			"sweep tag 17 --remove stage",
		),
		Flags: selecting(
			statusFlag(),
			&cli.StringSliceFlag{Name: "remove", Usage: "take the tag of this `NAME` away, as NAME= does"},
		),
		Action: tag,
	}
}

func tag(c *cli.Context) error {
	named, tags, err := tagArguments(c)
	if err != nil {
		return err
	}
	var runs []int64
	err = reading(func(c *cli.Context, r *database.Reader) error {
		var err error
		runs, err = chosenRuns(c.Context, r, named, filterOf(c))
		return err
	})(c)
	if err != nil {
		return err
	}
	if len(runs) == 0 {
		return database.ErrNoMatch
	}
	return writing(c, func(db *database.DB) error {
		if err := db.Tag(runs, tags); err != nil {
			return err
		}
		say("Changed the tags of %s.", words.Count(len(runs), "run"))
		return nil
	})
}

// tagArguments divides the command line into the words that name runs, and the tags. One to remove has no value.
func tagArguments(c *cli.Context) (runs []string, tags map[string]string, err error) {
	tags = map[string]string{}
	for _, name := range c.StringSlice("remove") {
		if strings.Contains(name, "=") {
			return nil, nil, usage("--remove takes a tag's name alone, not %q", name)
		}
		tags[name] = ""
	}
	for _, word := range c.Args().Slice() {
		name, value, isTag := strings.Cut(word, "=")
		switch {
		case !isTag:
			runs = append(runs, word)
		case strings.TrimSpace(name) == "":
			return nil, nil, usage("the tag %q needs a name before the =", word)
		default:
			tags[name] = value
		}
	}
	if len(tags) == 0 || len(runs) == 0 && !selects(filterOf(c)) {
		return nil, nil, usage("usage: sweep tag %s", c.Command.ArgsUsage)
	}
	return runs, tags, nil
}

package main

import (
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/pick"
	"github.com/sweep/sweep/internal/support/words"
)

// flagsFirst moves every flag behind the command and ahead of its arguments, since cli reads none after an argument.
// What follows "--" stays as it is, and so does everything from the first argument of track.
func flagsFirst(app *cli.App, args []string) ([]string, error) {
	var command *cli.Command
	var flags, arguments []string
	for rest := args[1:]; len(rest) > 0; rest = rest[1:] {
		switch word := rest[0]; {
		case word == "--":
			arguments, rest = append(arguments, rest[1:]...), rest[len(rest)-1:]
		case isFlag(word):
			if flags = append(flags, word); takesValue(meanings(app, command), word) && len(rest) > 1 {
				flags, rest = append(flags, rest[1]), rest[1:]
			}
		case command == nil && word == "help":
			flags = append(flags, "--help")
		case command == nil:
			if command = app.Command(word); command == nil {
				return nil, usage("%w", words.Unknown("command", word, commandNames(app)))
			}
			if command.SkipFlagParsing {
				return append(args[:1:1], rest...), nil
			}
		case command.Name == "track":
			arguments, rest = rest, rest[len(rest)-1:]
		default:
			arguments = append(arguments, word)
		}
	}
	if command == nil {
		return append(args[:1:1], flags...), checkFlags(append(slices.Clone(app.Flags), cli.VersionFlag), flags)
	}
	if slices.Contains(flags, "--help") || slices.Contains(flags, "-h") {
		return []string{args[0], command.Name, "--help"}, nil
	}
	if !slices.ContainsFunc(command.Flags, func(f cli.Flag) bool { return f.Names()[0] == "db" }) {
		command.Flags = append(command.Flags, dbFlag()) // so that an alias with --db works for every command
	}
	return slices.Concat(args[:1], []string{command.Name}, flags, []string{"--"}, arguments), checkFlags(command.Flags, flags)
}

// isFlag lets an SQL query start with a comment.
func isFlag(word string) bool {
	return len(word) > 1 && word[0] == '-' && !strings.ContainsAny(flagName(word), " \n")
}

func flagName(word string) string {
	name, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
	return name
}

// meanings returns the flags that a word could mean: the command's own first, if it is known yet.
func meanings(app *cli.App, command *cli.Command) (flags []cli.Flag) {
	if command != nil {
		flags = slices.Clone(command.Flags)
	}
	for _, other := range slices.Backward(app.Commands) { // so a leading -y is that of rm, and not the --y of plot
		flags = append(flags, other.Flags...)
	}
	return flags
}

func takesValue(defined []cli.Flag, word string) bool {
	i := slices.IndexFunc(defined, func(flag cli.Flag) bool { return slices.Contains(flag.Names(), flagName(word)) })
	return i >= 0 && defined[i].(cli.DocGenerationFlag).TakesValue() && !strings.Contains(word, "=")
}

func checkFlags(defined []cli.Flag, given []string) error {
	names := []string{"--help", "--h"}
	for _, flag := range defined {
		for _, name := range flag.Names() {
			names = append(names, "--"+name)
		}
	}
	for i := 0; i < len(given); i++ {
		if name := "--" + flagName(given[i]); !slices.Contains(names, name) {
			return usage("%w", words.Unknown("flag", name, slices.DeleteFunc(names, func(n string) bool { return len(n) == 3 })))
		}
		if takesValue(defined, given[i]) {
			if i++; i == len(given) {
				return usage("%s needs a value", given[i-1])
			}
		}
	}
	return nil
}

func commandNames(app *cli.App) (names []string) {
	for _, command := range app.VisibleCommands() {
		names = append(names, command.Name)
	}
	return names
}

// arguments returns a check that the command got from least to most arguments.
func arguments(least, most int) cli.BeforeFunc {
	return func(c *cli.Context) error {
		if c.NArg() > most {
			hint := pick.If(takesValue(c.Command.Flags, "--sweep"), "--sweep or --task selects by name; ", "")
			return usage("unexpected argument %q; %ssee `sweep help %s`", c.Args().Get(most), hint, c.Command.Name)
		}
		if c.NArg() < least {
			return usage("usage: sweep %s %s", c.Command.Name, c.Command.ArgsUsage)
		}
		return nil
	}
}

// runRanges reads runs as best lists them: 17, 17,19 or 235-237. It returns nil for anything else.
func runRanges(word string) (ranges [][2]int64) {
	for part := range strings.SplitSeq(word, ",") {
		from, to, isRange := strings.Cut(part, "-")
		first, err := strconv.ParseInt(from, 10, 64)
		last, lastErr := strconv.ParseInt(pick.If(isRange, to, from), 10, 64)
		if err != nil || lastErr != nil || last < first {
			return nil
		}
		ranges = append(ranges, [2]int64{first, last})
	}
	return ranges
}

func notARun(word string) error {
	return usage("a run is named by its number, as `sweep runs` lists them, not %q", word)
}

package main

import (
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/words"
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
			if flags = append(flags, word); takesValue(app, word) && len(rest) > 1 {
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
		return append(args[:1:1], flags...), checkFlags(app, append(slices.Clone(app.Flags), cli.VersionFlag), flags)
	}
	if slices.Contains(flags, "--help") || slices.Contains(flags, "-h") {
		return []string{args[0], command.Name, "--help"}, nil
	}
	if !slices.ContainsFunc(command.Flags, func(f cli.Flag) bool { return f.Names()[0] == "db" }) {
		command.Flags = append(command.Flags, dbFlag()) // so that an alias with --db works for every command
	}
	return slices.Concat(args[:1], []string{command.Name}, flags, []string{"--"}, arguments), checkFlags(app, command.Flags, flags)
}

// isFlag lets an SQL query start with a comment.
func isFlag(word string) bool {
	return len(word) > 1 && word[0] == '-' && !strings.ContainsAny(flagName(word), " \n")
}

func flagName(word string) string {
	name, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
	return name
}

// takesValue looks through all commands, since a flag may come before its command. A name means the same in each.
func takesValue(app *cli.App, word string) bool {
	for _, command := range app.Commands {
		for _, flag := range command.Flags {
			if slices.Contains(flag.Names(), flagName(word)) {
				return flag.(cli.DocGenerationFlag).TakesValue() && !strings.Contains(word, "=")
			}
		}
	}
	return false
}

func checkFlags(app *cli.App, defined []cli.Flag, given []string) error {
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
		if takesValue(app, given[i]) {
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
			return usage("unexpected argument %q; see `sweep help %s`", c.Args().Get(most), c.Command.Name)
		}
		if c.NArg() < least {
			return usage("usage: sweep %s %s", c.Command.Name, c.Command.ArgsUsage)
		}
		return nil
	}
}

func runID(word string) (int64, error) {
	id, err := strconv.ParseInt(word, 10, 64)
	if err != nil {
		return 0, usage("a run is named by its number, as `sweep runs` lists them, not %q", word)
	}
	return id, nil
}

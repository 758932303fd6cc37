package main

import (
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/support/words"
)

// A commandLine is the words after the program's name, sorted by kind.
type commandLine struct {
	command   *cli.Command // nil if none was named
	flags     []string     // with their values
	arguments []string
}

// flagsFirst moves every flag behind the command and ahead of its arguments, since cli reads none after an argument.
func flagsFirst(app *cli.App, args []string) ([]string, error) {
	line, err := splitCommandLine(app, args[1:])
	if err != nil {
		return nil, err
	}
	command := line.command
	if command == nil {
		defined := append(slices.Clone(app.Flags), cli.VersionFlag)
		return slices.Concat(args[:1], line.flags), checkFlags(defined, line.flags)
	}

	start := []string{args[0], command.Name}
	if command.SkipFlagParsing {
		return slices.Concat(start, line.arguments), nil
	}
	if slices.Contains(line.flags, "--help") || slices.Contains(line.flags, "-h") {
		return append(start, "--help"), nil
	}
	if findFlag(command.Flags, "db") == nil {
		command.Flags = append(command.Flags, dbFlag()) // so that an alias with --db works for every command
	}
	return slices.Concat(start, line.flags, []string{"--"}, line.arguments), checkFlags(command.Flags, line.flags)
}

// splitCommandLine takes what follows "--" as arguments, and so everything from the first argument of track.
func splitCommandLine(app *cli.App, args []string) (commandLine, error) {
	var line commandLine
	for i := 0; i < len(args); i++ {
		word := args[i]
		switch {
		case word == "--":
			line.arguments = append(line.arguments, args[i+1:]...)
			return line, nil
		case isFlag(word):
			line.flags = append(line.flags, word)
			if i+1 < len(args) && takesValue(possibleFlags(app, line.command), word) {
				i++
				line.flags = append(line.flags, args[i])
			}
		case line.command == nil && word == "help":
			line.flags = append(line.flags, "--help")
		case line.command == nil:
			line.command = app.Command(word)
			if line.command == nil {
				return line, usage("%w", words.Unknown("command", word, commandNames(app)))
			}
			if line.command.SkipFlagParsing {
				line.arguments = args[i+1:]
				return line, nil
			}
		case line.command.Name == "track":
			line.arguments = args[i:]
			return line, nil
		default:
			line.arguments = append(line.arguments, word)
		}
	}
	return line, nil
}

// isFlag is false for an SQL query that starts with a comment.
func isFlag(word string) bool {
	return len(word) > 1 && word[0] == '-' && !strings.ContainsAny(flagName(word), " \n")
}

// flagName returns "db" for -db, --db and --db=FILE.
func flagName(word string) string {
	name, _, _ := strings.Cut(strings.TrimLeft(word, "-"), "=")
	return name
}

// possibleFlags returns the flags that a word could mean: the command's own first, if it is known yet.
func possibleFlags(app *cli.App, command *cli.Command) []cli.Flag {
	var flags []cli.Flag
	if command != nil {
		flags = slices.Clone(command.Flags)
	}
	for _, other := range slices.Backward(app.Commands) { // so a leading -y is that of rm, and not the --y of plot
		flags = append(flags, other.Flags...)
	}
	return flags
}

// findFlag returns the first flag of that name, or nil.
func findFlag(defined []cli.Flag, name string) cli.Flag {
	for _, flag := range defined {
		if slices.Contains(flag.Names(), name) {
			return flag
		}
	}
	return nil
}

// takesValue reports whether the word is a flag whose value is the next word.
func takesValue(defined []cli.Flag, word string) bool {
	flag, ok := findFlag(defined, flagName(word)).(cli.DocGenerationFlag)
	return ok && flag.TakesValue() && !strings.Contains(word, "=")
}

// checkFlags gives better messages than cli does for a flag that is unknown or lacks its value.
func checkFlags(defined []cli.Flag, given []string) error {
	defined = slices.Concat([]cli.Flag{cli.HelpFlag}, defined)
	for i := 0; i < len(given); i++ {
		word := given[i]
		if findFlag(defined, flagName(word)) == nil {
			return usage("%w", words.Unknown("flag", "--"+flagName(word), longFlagNames(defined)))
		}
		if takesValue(defined, word) {
			i++
		}
		if i == len(given) {
			return usage("%s needs a value", word)
		}
	}
	return nil
}

// longFlagNames leaves out single letters, which are near to every misspelling.
func longFlagNames(defined []cli.Flag) []string {
	var names []string
	for _, flag := range defined {
		for _, name := range flag.Names() {
			if len(name) > 1 {
				names = append(names, "--"+name)
			}
		}
	}
	return names
}

func commandNames(app *cli.App) []string {
	var names []string
	for _, command := range app.VisibleCommands() {
		names = append(names, command.Name)
	}
	return names
}

// arguments returns a check that the command got from least to most arguments.
func arguments(least, most int) cli.BeforeFunc {
	return func(c *cli.Context) error {
		if c.NArg() < least {
			return usage("usage: sweep %s %s", c.Command.Name, c.Command.ArgsUsage)
		}
		if c.NArg() <= most {
			return nil
		}
		hint := ""
		if takesValue(c.Command.Flags, "--sweep") {
			hint = "--sweep or --task selects by name; "
		}
		return usage("unexpected argument %q; %ssee `sweep help %s`", c.Args().Get(most), hint, c.Command.Name)
	}
}

// runRanges reads runs as best lists them: 17, 17,19 or 235-237. Each range is its first and its last run.
// It returns nil for anything else.
func runRanges(word string) [][2]int64 {
	var ranges [][2]int64
	for part := range strings.SplitSeq(word, ",") {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.ParseInt(from, 10, 64)
		last, lastErr := strconv.ParseInt(to, 10, 64)
		if firstErr != nil || lastErr != nil || last < first {
			return nil
		}
		ranges = append(ranges, [2]int64{first, last})
	}
	return ranges
}

func notARun(word string) error {
	return usage("a run is named by its number, as `sweep runs` lists them, not %q", word)
}

package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/tasks"
	"github.com/sweep/sweep/optim"
)

// The scripts ask a command of their own. With cli's completion, a tab after "--" would run the typed command.
var completionScripts = map[string]string{
	"bash": `_sweep() { COMPREPLY=($(sweep __complete "${COMP_WORDS[@]:1:COMP_CWORD}")); }
complete -o default -F _sweep sweep`,
	"zsh": `_sweep() {
  local -a found=(${(f)"$(sweep __complete "${(@)words[2,CURRENT]}")"})
  if (( $#found )); then compadd -- $found; else _files; fi
}
compdef _sweep sweep`,
	"fish": `complete -c sweep -a '(sweep __complete (commandline -opc)[2..] (commandline -ct))'`,
}

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:        "completion",
		Usage:       "print the script that completes commands and flags in a shell",
		ArgsUsage:   "bash|zsh|fish",
		Description: examples("source <(sweep completion bash)", "sweep completion fish | source"),
		Before:      arguments(1, 1),
		Action:      printCompletionScript,
	}
}

func printCompletionScript(c *cli.Context) error {
	shell := c.Args().First()
	script, ok := completionScripts[shell]
	if !ok {
		return usage("%w", words.Unknown("shell", shell, slices.Sorted(maps.Keys(completionScripts))))
	}
	_, err := fmt.Println(script)
	return err
}

func completeCommand() *cli.Command {
	return &cli.Command{Name: "__complete", Hidden: true, SkipFlagParsing: true, Action: complete}
}

// complete prints the completions of its last argument, which is the word under the cursor.
func complete(c *cli.Context) error {
	before, current := cutLastWord(c.Args().Slice())
	for _, candidate := range completions(c.App, before, current) {
		if strings.HasPrefix(candidate, current) {
			fmt.Println(candidate)
		}
	}
	return nil
}

func cutLastWord(typed []string) (before []string, last string) {
	if len(typed) == 0 {
		return nil, ""
	}
	return typed[:len(typed)-1], typed[len(typed)-1]
}

// completions returns the words that may come next. Where there are none, the shell offers files.
func completions(app *cli.App, before []string, current string) []string {
	_, previous := cutLastWord(before)
	switch previous {
	case "--optimizer":
		return optim.Params[0].Words()
	case "--sort":
		return database.SortColumns
	case "--task":
		return builtInTaskNames()
	}
	for _, word := range before {
		command := app.Command(word)
		if command != nil && word != "help" {
			return commandCompletions(command, previous, current)
		}
	}
	if previous == "--db" {
		return nil
	}
	return append(commandNames(app), "--help", "--version", "--db")
}

func builtInTaskNames() []string {
	var names []string
	for _, task := range tasks.All {
		names = append(names, task.Name)
	}
	return names
}

func commandCompletions(command *cli.Command, previous, current string) []string {
	var candidates []string
	for _, flag := range command.Flags {
		name := "--" + flag.Names()[0]
		if withChoices, ok := flag.(choiceFlag); ok && name == previous {
			return withChoices.choices
		}
		if strings.HasPrefix(current, "-") {
			candidates = append(candidates, name)
		}
	}
	if previous == command.Name {
		candidates = append(candidates, argumentChoices(command)...)
	}
	return candidates
}

// argumentChoices reads a usage such as bash|zsh|fish. One in capitals, such as RUN|SWEEP, offers no words.
func argumentChoices(command *cli.Command) []string {
	choices := command.ArgsUsage
	if !strings.Contains(choices, "|") || choices != strings.ToLower(choices) {
		return nil
	}
	return strings.Split(choices, "|")
}

package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/tasks"
	"github.com/sweep/sweep/optim"
	"github.com/sweep/sweep/store"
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
		Name: "completion", Usage: "print the script that completes commands and flags in a shell", ArgsUsage: "bash|zsh|fish", Before: arguments(1, 1),
		Description: examples("source <(sweep completion bash)", "sweep completion fish | source"),
		Action: func(c *cli.Context) error {
			script, ok := completionScripts[c.Args().First()]
			if !ok {
				return usage("%w", words.Unknown("shell", c.Args().First(), slices.Sorted(maps.Keys(completionScripts))))
			}
			_, err := fmt.Println(script)
			return err
		},
	}
}

func completeCommand() *cli.Command {
	return &cli.Command{
		Name: "__complete", Hidden: true, SkipFlagParsing: true,
		Action: func(c *cli.Context) error {
			typed := append([]string{"", ""}, c.Args().Slice()...)
			for _, candidate := range completions(c.App, typed[:len(typed)-1], typed[len(typed)-1]) {
				if strings.HasPrefix(candidate, typed[len(typed)-1]) {
					fmt.Println(candidate)
				}
			}
			return nil
		},
	}
}

func completions(app *cli.App, before []string, current string) (candidates []string) {
	at := slices.IndexFunc(before, func(word string) bool { return word != "help" && app.Command(word) != nil })
	previous := before[len(before)-1]
	switch {
	case previous == "--optimizer":
		return optim.Params[0].Words()
	case previous == "--sort":
		return store.SortColumns
	case previous == "--task":
		for _, task := range tasks.All {
			candidates = append(candidates, task.Name)
		}
		return candidates
	case at < 0 && previous != "--db":
		return append(commandNames(app), "--help", "--version", "--db")
	case at < 0:
		return nil
	}
	command := app.Command(before[at])
	for _, flag := range command.Flags {
		name := "--" + flag.Names()[0]
		if choice, ok := flag.(choiceFlag); ok && name == previous {
			return choice.choices
		}
		if strings.HasPrefix(current, "-") {
			candidates = append(candidates, name)
		}
	}
	if previous == command.Name && strings.Contains(command.ArgsUsage, "|") && command.ArgsUsage == strings.ToLower(command.ArgsUsage) {
		candidates = append(candidates, strings.Split(command.ArgsUsage, "|")...)
	}
	return candidates
}

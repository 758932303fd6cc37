package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/present/output"
	"github.com/sweep/sweep/internal/runner/program"
	"github.com/sweep/sweep/internal/runner/slurm"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/sweep"
)

// dryRun prints the configs, a program's commands, or the batch script.
func dryRun(c *cli.Context, s *sweep.Sweep) (err error) {
	w := newWriter(c)
	show := func(problem *sweep.Problem, config *sweep.Config) error {
		if forPeople(c) {
			return w.Row([]any{problem.Task, len(problem.Seeds), pairs(config.Params)})
		}
		return w.Row([]any{problem.Task, len(problem.Seeds), output.JSON(config.Params)})
	}
	switch {
	case c.String("on") == "slurm":
		folder, _ := filepath.Abs(filepath.Dir(s.Spec.Path))
		_, err = fmt.Print(words.Lines(slurm.Script(s.Spec, folder, "SPOOL/binary", "SPOOL/BATCH")))
		w, show = output.New(nil, "table", false), func(*sweep.Problem, *sweep.Config) error { return nil }
	case s.Spec.Command == nil:
		err = w.Columns([]string{"task", "runs", "params"})
	default:
		if show = commandPrinter(c, s.Spec, w); c.String("format") != "table" {
			err = w.Columns([]string{"params", "seed", "command"})
		}
	}
	configs, runs := 0, 0
	for _, problem := range s.Problems {
		for config := range s.Configs(problem) {
			if err = errors.Join(err, c.Err()); err != nil {
				return err
			}
			configs, runs, err = configs+1, runs+len(problem.Seeds), show(problem, config)
		}
	}
	if err = errors.Join(err, w.Close()); s.Learns() {
		say("Only the first configs are certain, since %s chooses the rest by the results.", s.Spec.Method)
	}
	say("%s, %s", words.Count(configs, "config"), words.Count(runs, "run"))
	return err
}

// commandPrinter prints a config's commands. As a table they are just lines that a shell would take.
func commandPrinter(c *cli.Context, spec *sweep.Spec, w output.Writer) func(*sweep.Problem, *sweep.Config) error {
	return func(problem *sweep.Problem, config *sweep.Config) (err error) {
		for i := 0; i < len(problem.Seeds) && err == nil; i++ {
			argv := program.Argv(spec, param.FromJSON(config.Params), problem.Seeds[i])
			if list, _ := json.Marshal(argv); c.String("format") != "table" {
				err = w.Row([]any{output.JSON(config.Params), problem.Seeds[i], output.JSON(list)})
			} else {
				_, err = fmt.Println(words.Line(words.Shell(argv...)))
			}
		}
		return err
	}
}

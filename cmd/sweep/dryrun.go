package main

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/output"
	"github.com/sweep/sweep/internal/words"
	"github.com/sweep/sweep/sweep"
)

// dryRun prints the configs.
func dryRun(c *cli.Context, s *sweep.Sweep) error {
	w := newWriter(c)
	err := w.Columns([]string{"task", "runs", "params"})
	configs, runs := 0, 0
	for _, problem := range s.Problems {
		for config := range s.Configs(problem) {
			if err != nil || c.Err() != nil {
				return errors.Join(err, c.Err())
			}
			params := any(output.JSON(config.Params))
			if forPeople(c) {
				params = pairs(config.Params)
			}
			configs, runs, err = configs+1, runs+len(problem.Seeds), w.Row([]any{problem.Task, len(problem.Seeds), params})
		}
	}
	if err = errors.Join(err, w.Close()); s.Learns() {
		say("Only the first of these configs are certain, since %s chooses the rest by the results.", s.Spec.Method)
	}
	say("%s, %s", words.Count(configs, "config"), words.Count(runs, "run"))
	return err
}

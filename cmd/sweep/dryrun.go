package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/present/output"
	"github.com/sweep/sweep/internal/runner/program"
	"github.com/sweep/sweep/internal/runner/slurm"
	"github.com/sweep/sweep/internal/support/secret"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/param"
)

// dryRun prints the configs, a program's commands, or the batch script.
func dryRun(c *cli.Context, s *engine.Sweep) error {
	plan := &planPrinter{c: c, sweep: s, secrets: s.Spec.Secrets()}
	var err error
	switch {
	case c.String("on") == "slurm":
		err = plan.printBatchScript()
	case s.Spec.Command == nil:
		err = plan.printConfigRows()
	case c.String("format") == "table":
		err = plan.printCommandLines()
	default:
		err = plan.printCommandRows()
	}
	if err != nil {
		return err
	}
	if s.Learns() {
		say("Only the first configs are certain, since %s chooses the rest by the results.", s.Spec.Method)
	}
	say("%s, %s", words.Count(plan.configs, "config"), words.Count(plan.runs, "run"))
	return nil
}

// A planPrinter prints what a sweep would run, and counts it.
type planPrinter struct {
	c       *cli.Context
	sweep   *engine.Sweep
	secrets *secret.Masker
	configs int
	runs    int
}

// eachConfig visits and counts the configs of all problems, until an error or Ctrl-C.
func (p *planPrinter) eachConfig(visit func(problem *engine.Problem, params string) error) error {
	for _, problem := range p.sweep.Problems {
		for config, err := range p.sweep.Configs(problem) {
			if err := cmp.Or(err, p.c.Err()); err != nil {
				return err
			}
			p.configs++
			p.runs += len(problem.Seeds)
			if err := visit(problem, config.Params); err != nil {
				return err
			}
		}
	}
	return nil
}

// anyRunFolder stands for a run's own folder, which is known only once the run is stored.
const anyRunFolder = "RUN_DIR"

// eachCommand visits the command of each run.
func (p *planPrinter) eachCommand(visit func(params string, seed int64, in *program.Invocation) error) error {
	return p.eachConfig(func(problem *engine.Problem, params string) error {
		values := param.FromJSON(params)
		spelled := maskedParams(p.sweep.Spec.Spelled(values)).JSON()
		for _, seed := range problem.Seeds {
			in := program.Invoke(p.sweep.Spec, values, seed, anyRunFolder)
			p.mask(in)
			if err := visit(spelled, seed, in); err != nil {
				return err
			}
		}
		return nil
	})
}

func maskedParams(params param.Values) param.Values { return new(secret.Masker).Params(params) }

func (p *planPrinter) mask(in *program.Invocation) {
	in.Argv = p.secrets.Command(in.Argv)
	for i, variable := range in.Env {
		name, value, _ := strings.Cut(variable, "=")
		in.Env[i] = name + "=" + p.secrets.Named(name, value)
	}
}

func (p *planPrinter) printBatchScript() error {
	folder, err := filepath.Abs(filepath.Dir(p.sweep.Spec.Path))
	if err != nil {
		return err
	}
	script := slurm.Script(p.sweep.Spec, folder, "SPOOL/binary", "SPOOL/BATCH")
	if _, err := fmt.Print(words.Lines(p.secrets.Text(script))); err != nil {
		return err
	}
	return p.eachConfig(func(*engine.Problem, string) error { return nil }) // only to count them
}

func (p *planPrinter) printConfigRows() error {
	w := newWriter(p.c)
	if err := w.Columns([]string{"task", "runs", "params"}); err != nil {
		return err
	}
	err := p.eachConfig(func(problem *engine.Problem, params string) error {
		var cell any = output.JSON(params)
		if forPeople(p.c) {
			cell = pairs(params)
		}
		return w.Row([]any{problem.Task, len(problem.Seeds), cell})
	})
	if err != nil {
		return err
	}
	return w.Close()
}

// printCommandLines prints lines that a shell would take.
func (p *planPrinter) printCommandLines() error {
	return p.eachCommand(func(params string, _ int64, in *program.Invocation) error {
		line := words.Shell(in.Argv...)
		if len(in.Env) > 0 {
			line = "env " + words.Shell(in.Env...) + " " + line
		}
		if p.sweep.Spec.Args == sweepfile.NoArgs { // or the lines might all be alike
			line += " # " + params
		}
		_, err := fmt.Println(words.Line(line))
		return err
	})
}

func (p *planPrinter) printCommandRows() error {
	w := newWriter(p.c)
	if err := w.Columns([]string{"params", "seed", "command"}); err != nil {
		return err
	}
	err := p.eachCommand(func(params string, seed int64, in *program.Invocation) error {
		command, _ := json.Marshal(in.Argv) // strings cannot fail
		return w.Row([]any{output.JSON(params), seed, output.JSON(command)})
	})
	if err != nil {
		return err
	}
	return w.Close()
}

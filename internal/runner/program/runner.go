// Package program is the runner for the user's own command.
package program

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/sweep/sweep/internal/capture/mlflow"
	"github.com/sweep/sweep/internal/runner/process"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/sweep"
)

// A Home is where runs keep their files and their record.
type Home interface {
	Folder(run int64) string
	Log(run int64) string
	// Sync returns once what has been reported is on disk.
	Sync() error
}

// A Runner runs a spec's command once for each run. Set Home before the first, and Close it after the last.
type Runner struct {
	Home Home

	spec     *sweep.Spec
	source   *Source
	endpoint mlflow.Loopback
	keepers  sync.Map // by worker
}

// Problems returns the one problem of a command.
func (r *Runner) Problems(spec *sweep.Spec) ([]*sweep.Problem, error) {
	if spec.Has("seeds") && spec.Has("params", "seed") {
		return nil, spec.Blame(errors.New("seeds already passes --seed; remove one of the two"), "params", "seed")
	}
	r.spec, r.source = spec, NewSource(filepath.Dir(spec.Path), spec.Command)
	return spec.Problems(spec.Label())
}

// CheckCommand reports a program that does not exist on this machine.
func (r *Runner) CheckCommand() error {
	name := r.spec.Command[0]
	if strings.ContainsAny(name, `/\`) && !filepath.IsAbs(name) {
		name, _ = filepath.Abs(filepath.Join(filepath.Dir(r.spec.Path), name))
	}
	if _, err := exec.LookPath(name); err != nil && !placeholder().MatchString(name) {
		return r.spec.Blame(fmt.Errorf("cannot run %s: %w", r.spec.Command[0], errors.Unwrap(err)), "command")
	}
	return nil
}

// Code returns the program's code as it is now.
func (r *Runner) Code() *sweep.Code { return r.source.Origin(nil).Code }

var placeholder = words.Pattern(`\{[^{}]+\}`)

// Argv returns the command for one run. A parameter that it does not place as {name} is appended as --name=value.
func Argv(spec *sweep.Spec, params param.Values, seed int64) []string {
	placed := map[string]bool{}
	valueOf := func(name string) any {
		if params[name] == nil && name == "seed" {
			return seed
		}
		return params[name]
	}
	var argv []string
	for _, word := range spec.Command {
		if flag, name := switchOf(word, params); name != "" {
			if placed[name] = true; params.Bool(name) {
				argv = append(argv, flag)
			}
			continue
		}
		argv = append(argv, placeholder().ReplaceAllStringFunc(word, func(match string) string {
			name := match[1 : len(match)-1]
			if valueOf(name) == nil {
				return match
			}
			placed[name] = true
			return scalar.Text(valueOf(name))
		}))
	}
	names := params.Names()
	if spec.Has("seeds") {
		names = append(names, "seed")
	}
	for _, name := range names {
		if !placed[name] {
			argv = append(argv, "--"+name+"="+scalar.Text(valueOf(name)))
		}
	}
	return argv
}

var switchWord = words.Pattern(`^\{(--?([\w.-]+))\}$`)

// switchOf reads a word such as {--amp}, which is that flag where the parameter amp is true, and nothing where it is false.
func switchOf(word string, params param.Values) (flag, name string) {
	if match := switchWord().FindStringSubmatch(word); match != nil {
		for _, name := range []string{match[2], strings.ReplaceAll(match[2], "-", "_")} {
			if _, isTruth := params[name].(bool); isTruth {
				return match[1], name
			}
		}
	}
	return "", ""
}

// Pack makes each run a job.
func (r *Runner) Pack(attempts []*sweep.Attempt, _ int) [][]*sweep.Attempt {
	return sweep.OneEach(attempts)
}

// Run runs the program once.
func (r *Runner) Run(ctx context.Context, job sweep.Job) error {
	a := job.Attempts[0]
	if a.IsStopped() { // with another of its seeds
		a.End(sweep.Outcome{})
		return nil
	}
	keeper, _ := r.keepers.LoadOrStore(job.Worker, &process.Keeper{})
	l := &launch{
		Command: process.Command{Argv: Argv(r.spec, a.Params, a.Seed), Dir: filepath.Dir(r.spec.Path)},
		run:     a.ID, seed: a.Seed, params: a.Params, home: r.Home, sink: a, endpoint: &r.endpoint, keeper: keeper.(*process.Keeper),
		metric: r.spec.Metric, pattern: r.spec.Pattern, timeout: r.spec.Timeout, pruned: a.Stopped(),
	}
	if gpus := r.spec.GPUs; len(gpus) > 0 {
		l.Env = append(l.Env, "CUDA_VISIBLE_DEVICES="+gpus[job.Worker%len(gpus)])
	}
	a.Begin(r.source.Origin(l.Argv))
	failure, err := l.execute(ctx)
	if err = errors.Join(err, ctx.Err()); err == nil {
		a.End(sweep.Outcome{Err: failure})
	}
	return err
}

// Close ends the supervisors and the MLflow endpoint.
func (r *Runner) Close() error {
	err := r.endpoint.Close()
	for _, keeper := range r.keepers.Range {
		err = errors.Join(err, keeper.(*process.Keeper).Close())
	}
	return err
}

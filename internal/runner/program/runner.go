// Package program is the runner for the user's own command.
package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/runner/process"
	"github.com/sweep/sweep/internal/sweepfile"
)

// A Home is where runs keep their files and their record.
type Home interface {
	Folder(uid string) string
	Log(uid string) string
	// Sync returns once what has been reported is on disk.
	Sync() error
}

// A Runner runs a spec's command once for each run. Set Home before the first, and Close it after the last.
type Runner struct {
	Home Home
	// Grace is how long a program has to end after the context has. The default is half a second.
	Grace time.Duration

	spec    *sweepfile.Spec
	code    *CodeWatcher
	sources *sources
	keepers sync.Map // by worker
	running sync.Map // a set of *launch
}

// Problems returns the one problem of a command.
func (r *Runner) Problems(spec *sweepfile.Spec) ([]*engine.Problem, error) {
	if spec.Has("seeds") && spec.Has("params", "seed") {
		return nil, spec.Blame(errors.New("seeds already passes --seed; remove one of the two"), "params", "seed")
	}
	r.spec = spec
	r.code = NewCodeWatcher(r.folder(), spec.Command)
	r.sources = newSources(spec.Capture)
	return engine.NewProblems(spec, spec.Label())
}

func (r *Runner) folder() string { return filepath.Dir(r.spec.Path) }

// CheckCommand reports a program that does not exist on this machine.
func (r *Runner) CheckCommand() error {
	name := r.spec.Command[0]
	if placeholder().MatchString(name) {
		return nil
	}
	path := name
	if strings.ContainsAny(name, `/\`) && !filepath.IsAbs(name) {
		path, _ = filepath.Abs(filepath.Join(r.folder(), name)) // LookPath fails too if this does
	}
	if _, err := exec.LookPath(path); err != nil {
		return r.spec.Blame(fmt.Errorf("cannot run %s: %w", name, errors.Unwrap(err)), "command")
	}
	return nil
}

// Code returns the program's code as it is now.
func (r *Runner) Code() *record.Code { return r.code.Origin(nil).Code }

// Pack makes each run a job.
func (r *Runner) Pack(attempts []*engine.Attempt, _ int) [][]*engine.Attempt {
	return engine.OneEach(attempts)
}

// Run runs the program once.
func (r *Runner) Run(ctx context.Context, job engine.Job) error {
	attempt := job.Attempts[0]
	if attempt.IsStopped() { // with another of its seeds
		attempt.End(record.End{Outcome: record.Stopped})
		return nil
	}
	pruned, release := attempt.Context(context.Background())
	defer release()
	l := r.launchFor(attempt, job.Worker)
	l.pruned = pruned.Done()
	attempt.Begin(r.code.Origin(l.command.Argv))
	r.running.Store(l, true)
	defer r.running.Delete(l)
	failure, err := l.execute(ctx)
	if err != nil || ctx.Err() != nil {
		return errors.Join(err, ctx.Err())
	}
	attempt.End(record.EndOf(failure))
	return nil
}

func (r *Runner) launchFor(attempt *engine.Attempt, worker int) *launch {
	keeper, _ := r.keepers.LoadOrStore(worker, &process.Keeper{})
	given := maps.Clone(attempt.Params)
	if r.spec.Has("seeds") {
		given["seed"] = attempt.Seed
	}
	l := &launch{
		command:   process.Command{Argv: Argv(r.spec, attempt.Params, attempt.Seed), Dir: r.folder()},
		run:       attempt.Run,
		params:    attempt.Params,
		given:     given,
		home:      r.Home,
		sink:      attempt,
		announce:  attempt.Announce,
		sources:   r.sources,
		reading:   readingOf(r.spec),
		keeper:    keeper.(*process.Keeper),
		timeout:   r.spec.Timeout,
		interrupt: process.Stop{Grace: cmp.Or(r.Grace, defaultGrace)},
		signals:   make(chan syscall.Signal, waitingSignals),
	}
	if gpus := r.spec.GPUs; len(gpus) > 0 {
		l.command.Env = []string{"CUDA_VISIBLE_DEVICES=" + gpus[worker%len(gpus)]}
	}
	return l
}

// waitingSignals is how many signals are held for a program that is about to start.
const waitingSignals = 8

// Signal passes a signal to the programs that are running, which may go on. Windows has none to pass.
func (r *Runner) Signal(signal os.Signal) {
	number, ok := signal.(syscall.Signal)
	if !ok {
		return
	}
	for l := range r.running.Range {
		select {
		case l.(*launch).signals <- number:
		default:
		}
	}
}

// Close ends the supervisors and the sources.
func (r *Runner) Close() error {
	errs := []error{r.sources.close()}
	for _, keeper := range r.keepers.Range {
		errs = append(errs, keeper.(*process.Keeper).Close())
	}
	return errors.Join(errs...)
}

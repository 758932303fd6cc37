// Package program is the runner for the user's own command.
package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/runner/process"
	"github.com/sweep/sweep/internal/support/input"
	"github.com/sweep/sweep/internal/support/paths"
	"github.com/sweep/sweep/internal/support/words"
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
	// WatchFolder has the user told when runs write the same file. This runner must then make all the runs.
	WatchFolder bool
	// Expected is the code that the sweep's other runs have. If it is nil, that is the code of this runner's first.
	Expected *record.Code

	spec     *sweepfile.Spec
	warnings []string
	code     *CodeWatcher
	sources  *sources
	keepers  sync.Map // by worker
	running  sync.Map // a set of *launch

	expectOnce sync.Once
	busy       sync.RWMutex // each run holds it for reading
	overwrites overwriteWatch
}

// Problems returns the one problem of a command.
func (r *Runner) Problems(spec *sweepfile.Spec) ([]*engine.Problem, error) {
	if spec.Has("seeds") && spec.Has("params", "seed") {
		return nil, spec.Blame(errors.New("seeds already passes --seed; remove one of the two"), "params", "seed")
	}
	warnings, err := checkConfig(spec)
	if err != nil {
		return nil, err
	}
	r.spec = spec
	r.warnings = warnings
	r.code = newSpecWatcher(r.folder(), spec)
	r.sources = newSources(spec.Capture)
	return engine.NewProblems(spec, spec.Label())
}

func (r *Runner) folder() string { return filepath.Dir(r.spec.Path) }

// Warnings points out what Problems has allowed, but is more likely a slip.
func (r *Runner) Warnings() []string { return r.warnings }

// CheckCommand reports a program or device that does not exist on this machine.
func (r *Runner) CheckCommand() error {
	if _, err := devicesOf(r.spec); err != nil {
		return err
	}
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
	l, in, err := r.launchFor(attempt, job.Worker)
	if err != nil {
		return err
	}
	origin := r.code.Origin(in.Argv)
	if err := r.checkCode(origin.Code, attempt.Seed); err != nil {
		return err
	}
	r.busy.RLock()
	defer r.busy.RUnlock()
	pruned, release := attempt.Context(context.Background())
	defer release()
	l.pruned = pruned.Done()
	r.running.Store(l, true)
	defer r.running.Delete(l)
	attempt.Begin(origin)
	failure, err := r.executeWithFiles(ctx, l, in)
	if err != nil || ctx.Err() != nil {
		return errors.Join(err, ctx.Err())
	}
	attempt.End(record.EndOf(failure))
	return nil
}

// checkCode ends a sweep whose seeds would be averaged over different code, once the runs under way have ended.
func (r *Runner) checkCode(code *record.Code, seed int64) error {
	r.expectOnce.Do(func() { r.Expected = cmp.Or(r.Expected, code) })
	isOnlySeed := slices.Equal(r.spec.Seeds, []int64{seed})
	if code.Hash == r.Expected.Hash || isOnlySeed {
		return nil
	}
	changed := Changed(code, []record.Code{*r.Expected})
	if len(changed) == 0 {
		return nil
	}
	r.busy.Lock()
	defer r.busy.Unlock()
	return input.Errorf("the code has changed while the sweep ran: %s\n"+
		"No more runs were started, so that seeds of different code are not averaged.\n"+
		"Start again with --keep if the finished runs still count, or with --rerun for a new version.",
		words.List(changed))
}

func (r *Runner) launchFor(attempt *engine.Attempt, worker int) (*launch, *Invocation, error) {
	folder, err := filepath.Abs(r.Home.Folder(attempt.UID))
	if err != nil {
		return nil, nil, err
	}
	devices, err := devicesOf(r.spec)
	if err != nil {
		return nil, nil, err
	}
	in := Invoke(r.spec, attempt.Params, attempt.Seed, folder)
	if len(in.Argv) == 0 {
		return nil, nil, r.spec.Blame(errors.New("no word is left of the command"), "command")
	}
	keeper, _ := r.keepers.LoadOrStore(worker, &process.Keeper{})
	l := &launch{
		command:  process.Command{Argv: in.Argv, Dir: r.folder(), Env: in.Env, Timeout: r.spec.Timeout},
		run:      attempt.Run,
		params:   r.spec.Spelled(attempt.Params),
		given:    in.given,
		home:     r.Home,
		sink:     attempt,
		announce: attempt.Announce,
		sources:  r.sources,
		reading:  r.reading(),
		keeper:   keeper.(*process.Keeper),
		grace:    cmp.Or(r.Grace, defaultGrace),
		signals:  make(chan os.Signal, waitingSignals),
	}
	if len(devices) > 0 {
		l.command.Env = append(l.command.Env, visibleDevices+"="+devices[worker%len(devices)])
	}
	return l, in, nil
}

// executeWithFiles gives a run its config, and sees to what it writes into the shared folder.
func (r *Runner) executeWithFiles(ctx context.Context, l *launch, in *Invocation) (failure, err error) {
	shared, err := paths.Real(r.folder()) // as the database spells its own, so that the two can be compared
	if err != nil {
		return nil, err
	}
	if r.WatchFolder {
		r.overwrites.begin(shared, in.folder)
		defer func() {
			if advice := r.overwrites.end(shared, in.folder); advice != "" {
				l.announce(advice)
			}
		}()
	}
	files := newOutputs(in, shared, l.announce)
	if err := errors.Join(files.prepare(), in.writeConfig()); err != nil {
		return nil, err
	}
	failure, err = l.execute(ctx)
	count, collectErr := files.collect()
	if count == 0 && r.spec.Outputs != nil && errors.Join(failure, err, collectErr, ctx.Err()) == nil {
		l.announce("A run wrote none of its outputs (" + words.List(r.spec.Outputs) + ").")
	}
	return failure, errors.Join(err, collectErr)
}

// waitingSignals is how many signals are held for a program that is about to start.
const waitingSignals = 8

// Signal passes a signal to the programs that are running, which may go on. Windows has none to pass.
func (r *Runner) Signal(signal os.Signal) {
	for l := range r.running.Range {
		select {
		case l.(*launch).signals <- signal:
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

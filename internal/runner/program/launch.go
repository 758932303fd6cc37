package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"github.com/sweep/sweep/internal/capture"
	"github.com/sweep/sweep/internal/capture/printed"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/runner/process"
	"github.com/sweep/sweep/param"
)

// A launch is one start of a program.
type launch struct {
	command process.Command
	run     *record.Run
	params  param.Values
	given   param.Values // what the sweep gives the program, with its seed; nil for a tracked run

	home     Home
	sink     capture.Sink
	announce func(text string)
	sources  *sources
	reading  printed.Options
	// echo, where set, also gets the program's standard output and error.
	echo [2]io.Writer

	keeper  *process.Keeper
	pruned  <-chan struct{}
	grace   time.Duration  // after the context ends
	signals chan os.Signal // to pass on
	// onTerminal is set if a terminal passes Ctrl-C to the program itself.
	onTerminal bool
}

// defaultGrace gives a program a moment to save a checkpoint, but Ctrl-C must end everything within a second.
const defaultGrace = 500 * time.Millisecond

// execute returns why the program failed, if it did, apart from any error of our own.
func (l *launch) execute(ctx context.Context) (failure, err error) {
	merger := capture.NewMerger(l.sink, l.reading.Metrics()...)
	detach, err := l.prepare(merger)
	if err != nil {
		return nil, err
	}
	log := newLog(l.home.Log(l.run.UID))
	defer l.closeLog(log)
	report := merger.Report
	if !l.sources.output {
		report = func(...record.Series) {} // the reader still watches for a crash
	}
	reader := printed.NewReader(l.reading, report)
	pipes, err := connect(&l.command, l.outputs(log, reader))
	if err != nil {
		return nil, errors.Join(err, detach())
	}
	var leftovers process.Leftovers
	l.command.Leftovers = &leftovers
	exit := l.wait(ctx)
	pipes.drain()
	// The exact sources go first, so that nothing is judged by a last printed value which one of them replaces.
	detachErr := detach()
	reader.Close()
	if exit == nil {
		return cmp.Or(l.hiddenCrash(reader.Crash(), log), l.unfinishedWork(leftovers)), detachErr
	}
	failure, err = l.explain(exit, log)
	return failure, errors.Join(err, detachErr)
}

// closeLog only tells of an error, since the run's points are read from its output before that is kept.
func (l *launch) closeLog(log *runLog) {
	if err := log.close(); err != nil {
		l.announce(fmt.Sprintf("A run's output could not be kept in full: %s.", cmp.Or(errors.Unwrap(err), err)))
	}
}

// prepare makes the run's folder and its environment.
func (l *launch) prepare(sink capture.Sink) (detach func() error, err error) {
	folder := l.home.Folder(l.run.UID)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return nil, err
	}
	workFolder, err := filepath.Abs(l.command.Dir)
	if err != nil {
		return nil, err
	}
	own := []string{
		"SWEEP_PARAMS=" + l.params.JSON(),
		fmt.Sprint("SWEEP_SEED=", l.run.Seed),
		fmt.Sprint("SWEEP_RUN_ID=", l.run.ID),
		"SWEEP_RUN_DIR=" + folder,
		"PYTHONUNBUFFERED=1",
	}
	if runtime.GOOS == "windows" && os.Getenv("PYTHONIOENCODING") == "" {
		// To a pipe Python would write in the system's code page, and fail at a character that it prints on a console.
		own = append(own, "PYTHONIOENCODING=utf-8")
	}
	l.command.Env = append(own, l.command.Env...)
	env, detach, err := l.sources.attach(capture.Run{
		ID:         l.run.ID,
		Params:     l.given,
		Folder:     folder,
		WorkFolder: workFolder,
		Env:        append(os.Environ(), l.command.Env...),
		Sink:       sink,
		Sync:       l.home.Sync,
		Announce:   l.announce,
	})
	l.command.Env = append(l.command.Env, env...)
	return detach, err
}

// outputs returns where the program's standard output and error go.
func (l *launch) outputs(log *runLog, reader *printed.Reader) [2]io.Writer {
	var outputs [2]io.Writer
	for stream := range outputs {
		targets := []io.Writer{log.stream(stream), reader.Stream()}
		if l.echo[stream] != nil {
			targets = append(targets, echoWriter{to: l.echo[stream]})
		}
		outputs[stream] = io.MultiWriter(targets...)
	}
	return outputs
}

// An echoWriter fails only for a closed pipe, which the program must meet as it would without us.
// A terminal that is gone, or a full disk, would not have killed it.
type echoWriter struct{ to io.Writer }

func (w echoWriter) Write(text []byte) (int, error) {
	if _, err := w.to.Write(text); errors.Is(err, syscall.EPIPE) {
		return 0, err
	}
	return len(text), nil
}

// wait runs the program and passes signals on. It stops the program when that is pruned, or when the context ends.
func (l *launch) wait(ctx context.Context) (exit error) {
	stops := make(chan process.Stop)
	done := make(chan error, 1)
	go func() { done <- l.keeper.Run(l.command, stops) }()
	interrupted := ctx.Done()
	pruned := l.pruned
	for {
		var stop process.Stop
		select {
		case exit := <-done:
			return exit
		case <-pruned:
			pruned = nil
			stop = process.PoliteStop
		case <-interrupted:
			interrupted = nil
			stop = process.Stop{Grace: l.grace}
		case signal := <-l.signals:
			stop = l.passOn(signal)
		}
		select {
		case exit := <-done:
			return exit
		case stops <- stop:
		}
	}
}

func (l *launch) passOn(signal os.Signal) process.Stop {
	number, _ := signal.(syscall.Signal)
	// On Linux the Keeper knows for certain which signals the program has had already.
	hasIt := l.onTerminal && signal == os.Interrupt && runtime.GOOS != "linux"
	return process.Stop{Signal: number, Silent: hasIt, Spare: true}
}

// explain tells the program's own failure from one of ours.
func (l *launch) explain(exit error, log *runLog) (failure, err error) {
	_, exited := errors.AsType[*process.Exit](exit)
	switch reason := log.lastError(); {
	case errors.Is(exit, process.ErrTimeout):
		return fmt.Errorf("timeout after %s", l.command.Timeout), nil
	case exited && reason != "":
		return fmt.Errorf("%w: %s", exit, reason), nil
	case exited || errors.Is(exit, process.ErrStart):
		return exit, nil
	}
	return nil, exit
}

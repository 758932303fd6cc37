package program

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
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

	keeper    *process.Keeper
	timeout   time.Duration
	pruned    <-chan struct{}
	interrupt process.Stop        // when the context ends
	signals   chan syscall.Signal // to pass on
}

// A program gets a moment to save a checkpoint, but Ctrl-C must end everything within a second.
var politeStop = process.Stop{Grace: 5 * time.Second}

const defaultGrace = 500 * time.Millisecond

// execute returns why the program failed, if it did, apart from any error of our own.
func (l *launch) execute(ctx context.Context) (failure, err error) {
	merger := capture.NewMerger(l.sink)
	detach, err := l.prepare(merger)
	if err != nil {
		return nil, err
	}
	log := newLog(l.home.Log(l.run.UID))
	reader := printed.NewReader(l.reading, merger.Report)
	pipes, err := connect(&l.command, l.outputs(log, reader))
	if err != nil {
		return nil, errors.Join(err, detach(), log.close())
	}
	timedOut, exit := l.wait(ctx)
	pipes.drain()
	// The exact sources go first, so that nothing is judged by a last printed value which one of them replaces.
	detachErr := detach()
	reader.Close()
	failure, err = l.explain(exit, timedOut, log)
	return failure, errors.Join(err, detachErr, log.close())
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
	l.command.Env = append(l.command.Env,
		"SWEEP_PARAMS="+l.params.JSON(),
		fmt.Sprint("SWEEP_SEED=", l.run.Seed),
		fmt.Sprint("SWEEP_RUN_ID=", l.run.ID),
		"SWEEP_RUN_DIR="+folder,
		"PYTHONUNBUFFERED=1",
	)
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
		targets := []io.Writer{log.stream(stream)}
		if l.sources.output {
			targets = append(targets, reader.Stream())
		}
		if l.echo[stream] != nil {
			targets = append(targets, l.echo[stream])
		}
		outputs[stream] = io.MultiWriter(targets...)
	}
	return outputs
}

// wait runs the program, and stops it when its time is up, when it is pruned, or when the context ends.
func (l *launch) wait(ctx context.Context) (timedOut bool, exit error) {
	stops := make(chan process.Stop)
	done := make(chan error, 1)
	go func() { done <- l.keeper.Run(l.command, stops) }()
	var deadline <-chan time.Time
	if l.timeout > 0 {
		deadline = time.After(l.timeout)
	}
	interrupted := ctx.Done()
	pruned := l.pruned
	for {
		var stop process.Stop
		select {
		case exit := <-done:
			return timedOut, exit
		case <-deadline:
			timedOut = true
			stop = politeStop
		case <-pruned:
			pruned = nil
			stop = politeStop
		case <-interrupted:
			interrupted = nil
			stop = l.interrupt
		case signal := <-l.signals:
			stop = process.Stop{Signal: signal, Spare: true}
		}
		select {
		case exit := <-done:
			return timedOut, exit
		case stops <- stop:
		}
	}
}

// explain tells the program's own failure from one of ours.
func (l *launch) explain(exit error, timedOut bool, log *runLog) (failure, err error) {
	_, exited := errors.AsType[*process.Exit](exit)
	switch reason := log.lastError(); {
	case timedOut:
		return fmt.Errorf("timeout after %s", l.timeout), nil
	case exited && reason != "":
		return fmt.Errorf("%w: %s", exit, reason), nil
	case exited || errors.Is(exit, process.ErrStart):
		return exit, nil
	}
	return nil, exit
}

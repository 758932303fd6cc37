package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"sync"
	"time"

	"github.com/sweep/sweep/internal/capture/mlflow"
	"github.com/sweep/sweep/internal/capture/report"
	"github.com/sweep/sweep/internal/runner/process"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/sweep"
)

// A sink takes what a run reports.
type sink interface {
	Report(series ...sweep.Series)
	Note(params param.Values, tags map[string]string)
}

// A launch is one run of a program.
type launch struct {
	process.Command
	run, seed int64
	params    param.Values

	home     Home
	sink     sink
	endpoint *mlflow.Loopback
	keeper   *process.Keeper

	metric  string
	pattern *regexp.Regexp
	timeout time.Duration
	pruned  <-chan struct{}
	// echo, if set, also gets the two streams, and interrupt replaces the quick stop on Ctrl-C.
	echo      [2]io.Writer
	interrupt process.Stop
}

// A program gets a moment to save a checkpoint, but Ctrl-C must end everything within a second.
var (
	politeStop = process.Stop{Grace: 5 * time.Second}
	quickStop  = process.Stop{Grace: 500 * time.Millisecond}
)

// execute returns why the program failed, if it did, apart from any error of our own.
func (l *launch) execute(ctx context.Context) (failure, err error) {
	if err := os.MkdirAll(l.home.Folder(l.run), 0o777); err != nil {
		return nil, err
	}
	log := newLog(l.home.Log(l.run))
	reader := report.NewReader(l.metric, l.pattern, l.sink.Report)
	address, detach, err := l.endpoint.Attach(l.home.Folder(l.run), func(batch mlflow.Batch) error {
		for _, series := range batch.Series {
			reader.Mute(series.Name)
		}
		l.sink.Report(batch.Series...)
		l.sink.Note(batch.Params, batch.Tags)
		return l.home.Sync()
	})
	if err != nil {
		return nil, err
	}
	defer detach()
	l.Env = append(l.Env, l.environment(address)...)
	drain, err := l.connect(log, reader)
	if err != nil {
		return nil, err
	}
	timedOut, exit := l.wait(ctx)
	drain()
	reader.Close()
	_, exited := errors.AsType[*process.Exit](exit)
	switch last := log.lastLine(); {
	case timedOut:
		failure = fmt.Errorf("timeout after %s", l.timeout)
	case exited && last != "":
		failure = fmt.Errorf("%w: %s", exit, last)
	case exited || errors.Is(exit, process.ErrStart):
		failure = exit
	default:
		err = exit
	}
	return failure, errors.Join(err, log.close())
}

func (l *launch) environment(mlflowAddress string) []string {
	direct := cmp.Or(os.Getenv("no_proxy"), os.Getenv("NO_PROXY"), "localhost") + ",127.0.0.1"
	return []string{
		"SWEEP_PARAMS=" + l.params.JSON(), fmt.Sprint("SWEEP_SEED=", l.seed), fmt.Sprint("SWEEP_RUN_ID=", l.run),
		"SWEEP_RUN_DIR=" + l.home.Folder(l.run), "PYTHONUNBUFFERED=1",
		"MLFLOW_TRACKING_URI=" + mlflowAddress, "MLFLOW_RUN_ID=", "MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT=true", "no_proxy=" + direct,
	}
}

var buffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

var nothing = sync.OnceValues(func() (*os.File, error) { return os.Open(os.DevNull) })

// connect gives the program its streams. drain waits until all that it wrote has been read.
func (l *launch) connect(log *runLog, reader *report.Reader) (drain func(), err error) {
	if l.Stdin == nil {
		if l.Stdin, err = nothing(); err != nil {
			return nil, err
		}
	}
	var copying sync.WaitGroup
	var ends []*os.File
	drain = func() {
		for _, end := range ends {
			_ = end.Close() // nothing of ours was written to it
		}
		copying.Wait()
	}
	for i, stream := range []**os.File{&l.Stdout, &l.Stderr} {
		from, to, err := os.Pipe()
		if err != nil {
			drain()
			return nil, err
		}
		*stream, ends = to, append(ends, to)
		targets := []io.Writer{log.stream(i), reader.Stream()}
		if l.echo[i] != nil {
			targets = append(targets, l.echo[i])
		}
		copying.Go(func() {
			buffer := buffers.Get().(*[64 << 10]byte)
			defer buffers.Put(buffer)
			defer from.Close()
			// If our own output is closed, so is the program's, as it would be without us.
			_, _ = io.CopyBuffer(io.MultiWriter(targets...), struct{ io.Reader }{from}, buffer[:])
		})
	}
	return drain, nil
}

func (l *launch) wait(ctx context.Context) (timedOut bool, exit error) {
	stops, done := make(chan process.Stop, 3), make(chan error, 1)
	go func() { done <- l.keeper.Run(l.Command, stops) }()
	var deadline <-chan time.Time
	if l.timeout > 0 {
		deadline = time.After(l.timeout)
	}
	for interrupted, pruned := ctx.Done(), l.pruned; ; {
		select {
		case exit = <-done:
			return timedOut, exit
		case <-deadline:
			timedOut = true
			stops <- politeStop
		case <-pruned:
			pruned = nil
			stops <- politeStop
		case <-interrupted:
			interrupted = nil
			stops <- cmp.Or(l.interrupt, quickStop)
		}
	}
}

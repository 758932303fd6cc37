package program

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sweep/sweep/internal/capture/printed"
	"github.com/sweep/sweep/internal/capture/wandb"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/runner/process"
	"github.com/sweep/sweep/param"
)

// A Tracked is one run of a program that was started by hand. It has our own standard streams.
type Tracked struct {
	Argv   []string
	Metric string
	// Capture names the sources. If it is nil, that is all of them, but for a wandb that has an account to log to.
	Capture []record.Source
	// OnTerminal is set if a terminal passes Ctrl-C to the program itself.
	OnTerminal bool
	Announce   func(text string)
}

// Name returns the script's name, or else the program's.
func (t *Tracked) Name() string {
	name := filepath.Base(cmp.Or(findScript(".", t.Argv), t.Argv[0]))
	return cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name)
}

// Run runs the program as a new run of a sweep from DB.Track. A program that fails is a result, and also the failure.
func (t *Tracked) Run(ctx context.Context, db *database.DB, sweep int64) (run *record.Run, failure, err error) {
	code := NewCodeWatcher(".", t.Argv)
	params := flagsOf(t.Argv, code.script)
	run, err = db.TrackRun(sweep, params, code.Origin(t.Argv))
	if err != nil {
		return nil, nil, err
	}
	l := &launch{
		command:    process.Command{Argv: t.Argv, Stdin: os.Stdin},
		run:        run,
		params:     params,
		home:       db,
		sink:       recorderSink{recorder: db, run: run.ID},
		announce:   onceEach(t.Announce),
		sources:    newSources(t.sources()),
		reading:    printed.Options{Metric: t.Metric},
		echo:       [2]io.Writer{os.Stdout, os.Stderr},
		keeper:     &process.Keeper{Foreground: true},
		signals:    make(chan os.Signal, waitingSignals),
		onTerminal: t.OnTerminal,
	}
	// The program gets each signal in our place, and decides what follows.
	process.Catch(l.signals, process.Signals...)
	began := time.Now()
	if ctx.Err() == nil {
		failure, err = l.execute(context.WithoutCancel(ctx))
	}
	err = errors.Join(err, l.sources.close(), l.keeper.Close())
	end := record.EndOf(cmp.Or(failure, err))
	if ctx.Err() != nil {
		end = record.EndOf(errors.New("interrupted"))
	}
	end.Time = time.Now()
	end.Seconds = end.Time.Sub(began).Seconds()
	if hidden, isHidden := errors.AsType[hiddenFailure](failure); isHidden { // the exit code passes through
		t.Announce(hidden.Error())
		failure = nil
	}
	return run, failure, cmp.Or(err, db.Record(record.Event{Run: run.ID, End: &end}))
}

func (t *Tracked) sources() []record.Source {
	if t.Capture != nil || !wandb.LoggedIn(os.Environ()) {
		return t.Capture
	}
	return slices.DeleteFunc(slices.Clone(record.Sources), func(s record.Source) bool { return s == record.Wandb })
}

func onceEach(announce func(string)) func(string) {
	var said sync.Map
	return func(text string) {
		if _, repeated := said.LoadOrStore(text, true); !repeated {
			announce(text)
		}
	}
}

// A recorderSink passes a run's reports straight on. The event of its end returns any error again.
type recorderSink struct {
	recorder record.Recorder
	run      int64
}

func (s recorderSink) Report(series ...record.Series) {
	_ = s.recorder.Record(record.Event{Run: s.run, Series: series})
}

func (s recorderSink) Note(params param.Values, tags map[string]string) {
	_ = s.recorder.Record(record.Event{Run: s.run, Logged: params, Tags: tags})
}

package program

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/sweep/sweep/internal/capture/mlflow"
	"github.com/sweep/sweep/internal/runner/process"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/sweep"
)

// A Tracked is one run of a program that was started by hand. It has our own standard streams.
type Tracked struct {
	Argv       []string
	Metric     string
	OnTerminal bool // which then passes Ctrl-C to the program itself

	mutex  sync.Mutex
	run    int64
	tally  sweep.Tally
	record func(sweep.Event) error
}

// Name returns the script's name, or else the program's.
func (t *Tracked) Name() string {
	name := filepath.Base(cmp.Or(NewSource(".", t.Argv).script, t.Argv[0]))
	return cmp.Or(strings.TrimSuffix(name, filepath.Ext(name)), name)
}

// Params reads the command's flags: --name=value, --name value, a bare --name as true, and name=value.
// Short flags count only after the script, since those before it are the interpreter's.
func (t *Tracked) Params() param.Values {
	params, script := param.Values{}, NewSource(".", t.Argv).script
	isNumber := func(word string) bool { _, ok := scalar.FromText(word).(float64); return ok }
	isFlag := func(word string) bool { return len(word) > 1 && word[0] == '-' && !isNumber(word) }
	own := false
	for i := 0; i < len(t.Argv) && t.Argv[i] != "--"; i++ {
		word := t.Argv[i]
		name, value, joined := strings.Cut(strings.TrimLeft(word, "-"), "=")
		switch {
		case filepath.ToSlash(filepath.Clean(word)) == script:
			own = true
			clear(params)
		case i == 0 || name == "" || strings.ContainsAny(name, " \n;") || isFlag(word) && !own && word[1] != '-':
		case joined:
			params[name] = scalar.FromText(value)
		case isFlag(word) && i+1 < len(t.Argv) && !isFlag(t.Argv[i+1]) && t.Argv[i+1] != script:
			from := i + 1
			for i = from; i+1 < len(t.Argv) && isNumber(t.Argv[i]) && isNumber(t.Argv[i+1]); { // --layers 64 32
				i++
			}
			params[name] = scalar.FromText(strings.Join(t.Argv[from:i+1], " "))
		case isFlag(word):
			params[name] = true
		}
	}
	return params
}

// Run runs the program and records it as the given run. A program that fails is a result, and also the failure.
func (t *Tracked) Run(ctx context.Context, run int64, home Home, record func(sweep.Event) error) (result *sweep.Result, failure, err error) {
	t.run, t.record = run, record
	l := &launch{
		Command: process.Command{Argv: t.Argv, Stdin: os.Stdin}, run: run, params: t.Params(), metric: t.Metric,
		home: home, sink: t, endpoint: &mlflow.Loopback{}, keeper: &process.Keeper{Foreground: true},
		echo: [2]io.Writer{os.Stdout, os.Stderr}, interrupt: process.Stop{Silent: t.OnTerminal, Grace: 30 * time.Second},
	}
	began := time.Now()
	failure, err = l.execute(ctx)
	err = errors.Join(err, l.endpoint.Close(), l.keeper.Close())
	outcome := sweep.Outcome{Err: cmp.Or(failure, err)}
	if ctx.Err() != nil {
		outcome.Err = errors.New("interrupted")
	}
	result = t.tally.Result(t.Metric, outcome)
	result.Seconds = time.Since(began).Seconds()
	return result, failure, cmp.Or(err, record(sweep.Event{Run: run, Result: result}))
}

// Report records points.
func (t *Tracked) Report(series ...sweep.Series) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, s := range series {
		t.tally.Add(s)
	}
	_ = t.record(sweep.Event{Run: t.run, Series: series}) // the last event returns the error again
}

// Note records parameters and tags.
func (t *Tracked) Note(params param.Values, tags map[string]string) {
	_ = t.record(sweep.Event{Run: t.run, Logged: params, Tags: tags})
}

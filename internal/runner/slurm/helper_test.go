package slurm

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/runner/program"
	"github.com/sweep/sweep/internal/sweepfile"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func started(run int64) record.Event {
	return record.Event{Run: run, Started: time.Unix(1, 0).UTC()}
}

func reported(run int64, loss float64) record.Event {
	return record.Event{Run: run, Series: []record.Series{{Name: "loss", Steps: []int64{1}, Values: []float64{loss}}}}
}

func completed(run int64) record.Event {
	return record.Event{Run: run, End: &record.End{Outcome: record.Finished}}
}

func pruned(run int64) record.Event {
	return record.Event{Run: run, End: &record.End{Outcome: record.Stopped}}
}

func failed(run int64, reason string) record.Event {
	return record.Event{Run: run, End: &record.End{Outcome: record.Errored, Error: reason}}
}

// problemsOf returns the error with which a cluster's runner refuses the text of a sweep file.
func problemsOf(t *testing.T, text string) error {
	spec, err := sweepfile.Parse("test.toml", text)
	check(t, err)
	runner := &Runner{Local: &program.Runner{}}
	_, err = runner.Problems(spec)
	return err
}

// A testSweep hands a test real attempts of a program, and keeps what is recorded of them.
type testSweep struct {
	program.Runner
	use      func([]*engine.Attempt)
	outcomes map[int64]string // such as "completed" or "failed: exit code 1"
	losses   map[int64][]float64
}

// withAttempts calls use with the attempts of runs 1 to n, each of a config of its own.
func withAttempts(t *testing.T, n int, use func([]*engine.Attempt)) *testSweep {
	ts := &testSweep{use: use, outcomes: map[int64]string{}, losses: map[int64][]float64{}}
	spec, err := sweepfile.Parse("test.toml", "command = ['true']\nparams.x = [1]")
	check(t, err)
	s, err := engine.New(spec, ts)
	check(t, err)
	var configs []*record.Config
	for i := range n {
		run := &record.Run{ID: int64(i + 1), UID: fmt.Sprint("test/", i+1), Status: record.Pending}
		configs = append(configs, &record.Config{Params: `{"x":1}`, Runs: []*record.Run{run}})
	}
	check(t, s.Execute(t.Context(), ts, s.Problems[0], configs, false, 1))
	return ts
}

// Pack is where the attempts appear, on the test's own goroutine.
func (ts *testSweep) Pack(attempts []*engine.Attempt, _ int) [][]*engine.Attempt {
	ts.use(attempts)
	return nil
}

func (ts *testSweep) Run(context.Context, engine.Job) error {
	return nil
}

func (ts *testSweep) Record(e record.Event) error {
	if !e.Started.IsZero() {
		delete(ts.losses, e.Run)
	}
	for _, series := range e.Series {
		ts.losses[e.Run] = append(ts.losses[e.Run], series.Values...)
	}
	if e.End != nil {
		summary := record.Summary{{Name: "loss"}}
		verdict := objective.Default().Judge(*e.End, summary)
		ts.outcomes[e.Run] = strings.TrimSuffix(string(verdict.Status)+": "+verdict.Error, ": ")
	}
	return nil
}

// Package injecttest runs programs under sources, as a runner would, and keeps what they report.
package injecttest

import (
	"bufio"
	"bytes"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/sweep/sweep/internal/capture"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/param"
)

// A Curve is the steps and values of a series.
type Curve struct {
	Steps  []int64
	Values []float64
}

// A Sink merges reports as the database does. The zero value is ready.
type Sink struct {
	mutex         sync.Mutex
	series        map[string]record.Series
	announcements []string
}

// Report records points.
func (s *Sink) Report(reports ...record.Series) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.series == nil {
		s.series = map[string]record.Series{}
	}
	for _, report := range reports {
		merged := s.series[report.Name]
		if report.Replaces {
			merged = record.Series{}
		}
		merged.Provenance = report.Provenance
		for i, step := range report.Steps {
			if at := slices.Index(merged.Steps, step); at >= 0 {
				merged.Values[at] = report.Values[i]
				continue
			}
			merged.Steps = append(merged.Steps, step)
			merged.Values = append(merged.Values, report.Values[i])
			merged.Times = append(merged.Times, report.Times[i])
		}
		s.series[report.Name] = merged
		if len(merged.Steps) == 0 {
			delete(s.series, report.Name)
		}
	}
}

// Note does nothing.
func (s *Sink) Note(param.Values, map[string]string) {}

// Announce records a text.
func (s *Sink) Announce(text string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.announcements = append(s.announcements, text)
}

// Announcements returns the texts so far.
func (s *Sink) Announcements() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.announcements)
}

// Series returns the series so far, by name.
func (s *Sink) Series() map[string]record.Series {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return maps.Clone(s.series)
}

// Expect fails the test unless the sink holds just these curves, and doubts none.
func (s *Sink) Expect(t testing.TB, want map[string]Curve) {
	t.Helper()
	got := s.Series()
	if gotNames := slices.Sorted(maps.Keys(got)); !slices.Equal(gotNames, slices.Sorted(maps.Keys(want))) {
		t.Fatalf("got the series %q, want %q", gotNames, slices.Sorted(maps.Keys(want)))
	}
	for name, series := range got {
		if !slices.Equal(series.Steps, want[name].Steps) || !slices.Equal(series.Values, want[name].Values) {
			t.Errorf("%s: got %v %v, want %v", name, series.Steps, series.Values, want[name])
		}
		if series.Doubt != "" {
			t.Errorf("%s is doubted: %s", name, series.Doubt)
		}
	}
}

// Await returns once the condition holds.
func Await(t testing.TB, what string, condition func() bool) {
	t.Helper()
	const hangLimit = 5 * time.Minute
	for deadline := time.Now().Add(hangLimit); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("still waiting for " + what)
		}
	}
}

// A Run is one start of a program.
type Run struct {
	Sink
	Folder, WorkFolder string
	// Env is what the sources have added to the environment.
	Env []string

	t        testing.TB
	detaches []func() error
	command  *exec.Cmd
	stdin    io.WriteCloser
	stdout   *bufio.Reader
	stderr   bytes.Buffer
}

// Attach attaches sources to a new run. They are closed with the test.
func Attach(t testing.TB, workFolder string, sources ...capture.Source) *Run {
	t.Helper()
	r := &Run{Folder: t.TempDir(), WorkFolder: workFolder, t: t}
	r.Attach(sources...)
	return r
}

// Attach begins another start of the run.
func (r *Run) Attach(sources ...capture.Source) {
	r.t.Helper()
	r.Env = []string{"SWEEP_RUN_DIR=" + r.Folder, "OMP_NUM_THREADS=1", "PYTHONUNBUFFERED=1"}
	for _, source := range sources {
		run := capture.Run{Folder: r.Folder, WorkFolder: r.WorkFolder, Env: r.Env, Sink: r, Announce: r.Announce}
		env, detach, err := source.Attach(run)
		testkit.Check(r.t, err)
		r.Env = append(r.Env, env...)
		r.detaches = append(r.detaches, detach)
		r.t.Cleanup(func() { testkit.Check(r.t, source.Close()) })
	}
}

// Start starts the program. Its input stays open until Finish, so it can wait by reading.
func (r *Run) Start(argv ...string) *Run {
	r.t.Helper()
	r.command = exec.CommandContext(r.t.Context(), argv[0], argv[1:]...)
	r.command.Dir = r.WorkFolder
	r.command.Env = append(os.Environ(), r.Env...)
	r.command.Stderr = &r.stderr
	stdin, err := r.command.StdinPipe()
	testkit.Check(r.t, err)
	r.stdin = stdin
	stdout, err := r.command.StdoutPipe()
	testkit.Check(r.t, err)
	r.stdout = bufio.NewReader(stdout)
	testkit.Check(r.t, r.command.Start())
	return r
}

// AwaitLine reads the program's output up to a line that ends in text.
func (r *Run) AwaitLine(text string) {
	r.t.Helper()
	for {
		line, err := r.stdout.ReadBytes('\n')
		if err != nil {
			r.Finish()
			r.t.Fatalf("the program never printed %q", text)
		}
		if bytes.HasSuffix(bytes.TrimSpace(line), []byte(text)) {
			return
		}
	}
}

// Finish closes the input of any program, waits for it, and detaches. It returns the last line printed.
func (r *Run) Finish() (lastLine []byte) {
	r.t.Helper()
	if r.command != nil {
		testkit.Check(r.t, r.stdin.Close())
		output, err := io.ReadAll(r.stdout)
		testkit.Check(r.t, err)
		if err := r.command.Wait(); err != nil {
			r.t.Fatalf("%v\n%s\n%s", err, output, &r.stderr)
		}
		output = bytes.TrimSpace(output)
		lastLine = output[bytes.LastIndexByte(output, '\n')+1:]
		r.command = nil
	}
	for _, detach := range r.detaches {
		testkit.Check(r.t, detach())
	}
	r.detaches = nil
	return lastLine
}

// Stderr returns what the finished program wrote there.
func (r *Run) Stderr() string { return r.stderr.String() }

package sweep_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/search"
	"github.com/sweep/sweep/space"
	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

func openStore(t *testing.T) *store.DB {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "sweep.db"))
	testkit.Check(t, err)
	t.Cleanup(func() { testkit.Check(t, db.Close()) })
	return db
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func expectClosed(t *testing.T, err error) {
	t.Helper()
	if !errors.Is(err, store.ErrClosed) {
		t.Errorf("got %v, want ErrClosed", err)
	}
}

func TestAnEmptySpecMakesOneRun(t *testing.T) {
	var calls atomic.Int32
	s, err := sweep.New(&sweep.Spec{}, sweep.Func(func(_ context.Context, run *sweep.Attempt) error {
		calls.Add(1)
		run.Log(1, "loss", 0.5)
		return nil
	}))
	testkit.Check(t, err)
	testkit.Check(t, s.Start(t.Context(), openStore(t), sweep.Options{}))
	best, err := s.Best(t.Context())
	testkit.Check(t, err)
	if best.Value != 0.5 || calls.Load() != 1 {
		t.Errorf("%v after %d calls", best, calls.Load())
	}
}

func TestZeroValuesGiveErrors(t *testing.T) {
	_, err := sweep.New(nil, sweep.Func(distance))
	expectError(t, err, "needs a Spec")
	_, err = sweep.New(&sweep.Spec{}, sweep.Func(nil))
	expectError(t, err, "Func is nil")
	_, err = sweep.New(&sweep.Spec{}, sweep.Builtin{})
	expectError(t, err, "must name a task in Tasks")
	_, err = sweep.New(&sweep.Spec{Params: []space.Axis{space.List("x", 1), space.List("x", 2)}}, sweep.Func(distance))
	expectError(t, err, "x is given twice")
	for _, seed := range []any{"1", 4.5} {
		_, err = openStore(t).Track("by hand", param.Values{"seed": seed})
		expectError(t, err, "not a whole number")
	}
	expectError(t, new(sweep.Sweep).Start(t.Context(), openStore(t), sweep.Options{}), "must come from New")

	s, err := sweep.New(&sweep.Spec{}, sweep.Func(distance))
	testkit.Check(t, err)
	expectClosed(t, s.Start(t.Context(), &store.DB{}, sweep.Options{}))
	expectClosed(t, new(store.Run).Log(1, "loss", 1))
}

func TestAChangeToAParsedSpecCounts(t *testing.T) {
	spec, err := sweep.Parse("mine.toml", "params.x = [0, 1]")
	testkit.Check(t, err)
	spec.Params[0].Values[0] = 1.5
	best := bestOf(spec, sweep.Func(distance))
	if best.Params.Float("x") != 1.5 {
		t.Error(best)
	}
}

func TestNothingIsRecordedAfterTheEnd(t *testing.T) {
	db := openStore(t)
	ended, err := db.Track("by hand", param.Values{"n": 1})
	testkit.Check(t, err)
	testkit.Check(t, ended.End(errors.New("out of memory")))
	expectClosed(t, ended.Log(1, "loss", 1))
	expectClosed(t, ended.End(nil))

	unended, err := db.Track("by hand", param.Values{"n": 2})
	testkit.Check(t, err)
	testkit.Check(t, db.Close())
	expectClosed(t, unended.Log(1, "loss", 1))
	_, err = db.Track("by hand", nil)
	expectClosed(t, err)

	s, err := sweep.New(&sweep.Spec{}, sweep.Func(distance))
	testkit.Check(t, err)
	expectClosed(t, s.Start(t.Context(), db, sweep.Options{}))
}

type stray struct{}

func (stray) Ask() param.Values { return param.Values{"y": 1.0} }

func TestAProposalOutsideTheSpaceIsRefused(t *testing.T) {
	method := search.Method{Name: "stray", New: func(*space.Space, int64) search.Search { return stray{} }}
	spec := &sweep.Spec{Method: "stray", Trials: 2, Params: []space.Axis{space.List("x", 1, 2)}}
	s, err := sweep.New(spec, sweep.Func(distance), method)
	testkit.Check(t, err)
	expectError(t, s.Start(t.Context(), openStore(t), sweep.Options{}), "stray")
}

// The examples may use only what another module can import.
func TestTheExamplesPassInAnotherModule(t *testing.T) {
	const module = "github.com/sweep/sweep"
	root, err := filepath.Abs("..")
	testkit.Check(t, err)
	outside := t.TempDir()
	copyFile := func(from, to string, edit func(string) string) {
		text, err := os.ReadFile(filepath.Join(root, from))
		testkit.Check(t, err)
		testkit.Check(t, os.MkdirAll(filepath.Dir(filepath.Join(outside, to)), 0o700))
		testkit.Check(t, os.WriteFile(filepath.Join(outside, to), []byte(edit(string(text))), 0o600))
	}
	unchanged := func(text string) string { return text }
	copyFile("go.sum", "go.sum", unchanged)
	copyFile("go.mod", "go.mod", func(text string) string {
		text = strings.Replace(text, module, "example.com/outside", 1)
		return text + "\nrequire " + module + " v0.0.0\nreplace " + module + " => " + root + "\n"
	})
	for _, example := range []string{"sweep/example_test.go", "sweep/examples_test.go", "store/example_test.go"} {
		copyFile(example, example, unchanged)
	}

	command := exec.Command("go", "test", "./...")
	command.Dir = outside
	output, err := command.CombinedOutput()
	if err != nil || strings.Count(string(output), "ok ") != 2 {
		t.Errorf("%v\n%s", err, output)
	}
}

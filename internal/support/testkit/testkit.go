// Package testkit holds what the tests of several packages need.
package testkit

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

// Check stops the test at an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Need skips the test unless the command succeeds. In CI, where everything is installed, it fails the test.
func Need(t testing.TB, command ...string) {
	t.Helper()
	if err := exec.Command(command[0], command[1:]...).Run(); err != nil && os.Getenv("CI") != "" {
		t.Fatalf("%v: %v", command, err)
	} else if err != nil {
		t.Skipf("%v: %v", command, err)
	}
}

// A Lab is a real database in a temporary folder.
type Lab struct {
	testing.TB
	Path string
}

// NewLab returns a lab whose database does not exist yet.
func NewLab(t testing.TB) *Lab { return &Lab{t, filepath.Join(t.TempDir(), "sweep.db")} }

// Start runs the text of a sweep file to its end.
func (l *Lab) Start(text string, runner sweep.Runner, workers int) *Lab {
	l.Helper()
	spec, err := sweep.Parse("test.toml", text)
	Check(l, err)
	s, err := sweep.New(spec, runner)
	Check(l, err)
	db, err := store.Open(l.Context(), l.Path)
	Check(l, err)
	defer func() { Check(l, db.Close()) }()
	Check(l, s.Start(l.Context(), db, sweep.Options{Workers: workers}))
	return l
}

// Reader returns a reader that is closed with the test.
func (l *Lab) Reader() *store.Reader {
	l.Helper()
	r, err := store.Read(l.Context(), l.Path)
	Check(l, err)
	l.Cleanup(func() { Check(l, r.Close()) })
	return r
}

// Rows answers a query.
func (l *Lab) Rows(query string, args ...any) [][]any {
	l.Helper()
	r, err := store.Read(l.Context(), l.Path)
	Check(l, err)
	defer r.Close()
	var result store.Result
	Check(l, r.Query(l.Context(), &result, query, args...))
	return result.Rows
}

// Value returns the first value of a query.
func (l *Lab) Value(query string, args ...any) any {
	l.Helper()
	return l.Rows(query, args...)[0][0]
}

// Everything is the SQL for every point of every run, without ids or times.
const Everything = `SELECT task, params, seed, status, name, step, value FROM runs r LEFT JOIN metrics m ON m.run_id = r.id ORDER BY 1, 2, 3, 5, 6`

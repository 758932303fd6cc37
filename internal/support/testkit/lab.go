package testkit

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/sweepfile"
)

// A Lab is a real database in a temporary folder.
type Lab struct {
	testing.TB
	Path string
}

// NewLab returns a lab whose database does not exist yet.
func NewLab(t testing.TB) *Lab { return &Lab{TB: t, Path: filepath.Join(t.TempDir(), "sweep.db")} }

// Start runs the text of a sweep file to its end.
func (l *Lab) Start(text string, runner engine.Runner, workers int) *Lab {
	l.Helper()
	spec, err := sweepfile.Parse("test.toml", text)
	Check(l, err)
	s, err := engine.New(spec, runner)
	Check(l, err)
	db := l.Open()
	Check(l, s.Start(l.Context(), db, engine.Options{Workers: workers}))
	Check(l, db.Close())
	return l
}

// Open returns the database, which is closed with the test at the latest.
func (l *Lab) Open() *database.DB {
	l.Helper()
	db, err := database.Open(l.Context(), l.Path)
	Check(l, err)
	l.Cleanup(func() { Check(l, db.Close()) })
	return db
}

// Reader returns a reader that is closed with the test.
func (l *Lab) Reader() *database.Reader {
	l.Helper()
	r, err := database.Read(l.Context(), l.Path)
	Check(l, err)
	l.Cleanup(func() { Check(l, r.Close()) })
	return r
}

// Rows answers a query.
func (l *Lab) Rows(query string, args ...any) [][]any {
	l.Helper()
	r, err := database.Read(l.Context(), l.Path)
	Check(l, err)
	defer r.Close()
	var result database.Result
	Check(l, r.Query(l.Context(), &result, query, args...))
	return result.Rows
}

// Value returns the first value of a query.
func (l *Lab) Value(query string, args ...any) any {
	l.Helper()
	return l.Rows(query, args...)[0][0]
}

// Expect checks the rows of a query, as fmt prints them.
func (l *Lab) Expect(query, want string) {
	l.Helper()
	if got := fmt.Sprint(l.Rows(query)); got != want {
		l.Errorf("%s\n got %s\nwant %s", query, got, want)
	}
}

// Everything is the SQL for every point of every run, without ids or times.
const Everything = `SELECT task, params, seed, status, name, step, value
	FROM runs r LEFT JOIN metrics m ON m.run_id = r.id ORDER BY 1, 2, 3, 5, 6`

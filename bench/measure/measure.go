// Package measure runs one sweep for a benchmark.
package measure

import (
	"context"
	"os"
	"path/filepath"

	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

// Sweep runs a sweep file in a database of its own, and returns the rows of a query on it.
func Sweep(ctx context.Context, text string, runner sweep.Runner, query string) ([][]any, error) {
	spec, err := sweep.Parse("bench.toml", text)
	if err != nil {
		return nil, err
	}
	s, err := sweep.New(spec, runner)
	if err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "sweep-bench")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "sweep.db")
	db, err := store.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	if err := s.Start(ctx, db, sweep.Options{}); err != nil {
		return nil, err
	}
	r, err := store.Read(ctx, path)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	var result store.Result
	err = r.Query(ctx, &result, query)
	return result.Rows, err
}

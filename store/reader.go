package store

import (
	"context"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/param"
)

// A Reader answers questions. It cannot write, and serves one goroutine at a time.
type Reader struct{ reader *database.Reader }

// Read opens a database that exists.
func Read(ctx context.Context, path string) (*Reader, error) {
	reader, err := database.Read(ctx, path)
	if err != nil {
		return nil, err
	}
	return &Reader{reader: reader}, nil
}

// Close closes the reader.
func (r *Reader) Close() error {
	if r == nil || r.reader == nil {
		return nil
	}
	reader := r.reader
	r.reader = nil
	return reader.Close()
}

// A Config is one choice of parameters, with its result.
type Config struct {
	Params param.Values
	Metric string
	// Value is the mean of the metric over the config's runs, one for each seed.
	Value float64
	Runs  []int64
	// Scores has that mean for each metric and limit of a sweep with several metrics, or with limits.
	Scores map[string]float64
}

// Best returns the n best configs of a sweep, as `sweep best` ranks them. The task may be "" if the sweep has one.
// With several metrics they are those on the Pareto front, or n that are evenly spread along it.
// If no config can be ranked, the error says why.
func (r *Reader) Best(ctx context.Context, sweep, task string, n int) ([]Config, error) {
	if r == nil || r.reader == nil {
		return nil, ErrClosed
	}
	query := analysis.Query{Filter: database.Filter{Sweep: sweep, Task: task}}
	winners, err := analysis.Winners(ctx, r.reader, query, n)
	var configs []Config
	for _, winner := range winners {
		configs = append(configs, Config(winner))
	}
	return configs, err
}

// A Result is the answer to a query. Its values are nil, int64, float64, string or []byte.
type Result struct {
	Names []string
	Rows  [][]any
}

// Query answers one SQL statement, as `sweep sql` does, and replaces what the result held.
func (r *Reader) Query(ctx context.Context, result *Result, query string, args ...any) error {
	if r == nil || r.reader == nil {
		return ErrClosed
	}
	var answer database.Result
	err := r.reader.Query(ctx, &answer, query, args...)
	*result = Result(answer)
	return err
}

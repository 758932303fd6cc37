package store

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mattn/go-sqlite3"
	"gonum.org/v1/gonum/stat"

	"github.com/sweep/sweep/sweep"
)

// This file runs the user's own SQL.

const (
	maxValueBytes   = 64 << 20
	sqliteRecursive = 33 // an authorizer's action that the driver has no name for
)

var describingPragmas = []string{"table_info", "table_xinfo", "table_list", "index_list", "index_info", "integrity_check", "quick_check"}

// restrict lets a connection only read, and adds the functions that the driver leaves out by default.
// Read-only mode alone would still let ATTACH and VACUUM INTO write files.
func restrict(c *sqlite3.SQLiteConn) error {
	c.SetLimit(sqlite3.SQLITE_LIMIT_LENGTH, maxValueBytes)
	c.RegisterAuthorizer(func(action int, first, second, _ string) int {
		switch {
		case action == sqlite3.SQLITE_SELECT, action == sqlite3.SQLITE_READ, action == sqliteRecursive,
			action == sqlite3.SQLITE_FUNCTION && second != "load_extension" && second != "fts3_tokenizer",
			action == sqlite3.SQLITE_UPDATE && first == "sqlite_master", // asked when json_each is first used
			action == sqlite3.SQLITE_PRAGMA && slices.Contains(describingPragmas, strings.ToLower(first)),
			action == sqlite3.SQLITE_PRAGMA && second == "" && (first == "journal_mode" || first == "user_version"):
			return sqlite3.SQLITE_OK
		}
		return sqlite3.SQLITE_DENY
	})
	power := func(x, y any) float64 {
		if math.IsNaN(numberOf(x)) || math.IsNaN(numberOf(y)) { // math.Pow would make 1 of NULL to the power 0
			return math.NaN()
		}
		return math.Pow(numberOf(x), numberOf(y))
	}
	err := errors.Join(
		c.RegisterFunc("pow", power, true),
		c.RegisterAggregator("median", func() *sample { return &sample{summary: median} }, true),
		c.RegisterAggregator("stddev", func() *sample { return &sample{summary: func(xs []float64) float64 { return stat.StdDev(xs, nil) }} }, true),
	)
	for name, f := range map[string]func(float64) float64{"sqrt": math.Sqrt, "ln": math.Log, "log10": log10, "exp": math.Exp, "floor": math.Floor, "ceil": math.Ceil} {
		err = errors.Join(err, c.RegisterFunc(name, func(x any) float64 { return f(numberOf(x)) }, true)) // NaN becomes NULL
	}
	return err
}

// log10 is exact at powers of ten, where math.Log10(1000) is just under 3 and would floor to 2.
func log10(x float64) float64 {
	if power := math.Round(math.Log10(x)); math.Pow10(int(power)) == x {
		return power
	}
	return math.Log10(x)
}

// A sample gathers an aggregate's numbers.
type sample struct {
	values  []float64
	summary func([]float64) float64
}

func (s *sample) Step(value any) {
	if x := numberOf(value); !math.IsNaN(x) {
		s.values = append(s.values, x)
	}
}

func (s *sample) Done() float64 {
	if len(s.values) == 0 {
		return math.NaN()
	}
	return s.summary(s.values)
}

func median(xs []float64) float64 {
	slices.Sort(xs)
	return (xs[(len(xs)-1)/2] + xs[len(xs)/2]) / 2
}

var sqlTokens = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)'[^']*'|("[^"]*")+|` + "`[^`]*`" + `|\[[^\]]*\]|--[^\n]*|/\*.*?\*/|;|[^\s'"` + "`" + `\[;/-]+|\S`)
})

// oneStatement refuses several statements, of which the driver would silently answer the last. It also makes "word"
// always a name: SQLite would take a misspelled one for a string.
func oneStatement(query string) (string, error) {
	var err error
	ended := false
	rewritten := sqlTokens().ReplaceAllStringFunc(strings.TrimPrefix(query, "\uFEFF"), func(token string) string {
		switch {
		case token == ";":
			ended = true
			return " "
		case strings.HasPrefix(token, "--"), strings.HasPrefix(token, "/*"):
			return " "
		case ended:
			err = errors.New("give one SQL statement at a time")
		case len(token) > 1 && token[0] == '"':
			return "`" + strings.NewReplacer(`""`, `"`, "`", "``").Replace(token[1:len(token)-1]) + "`"
		}
		return token
	})
	if strings.TrimSpace(rewritten) == "" {
		err = errors.New("the query is empty")
	}
	if err != nil {
		return "", sweep.InputError{Err: err}
	}
	return rewritten, nil
}

// blameQuery makes a mistake in the user's SQL an input error.
func blameQuery(query string, err error) error {
	switch {
	case hasCode(err, sqlite3.ErrAuth, sqlite3.ErrReadonly) || err != nil && strings.HasPrefix(err.Error(), "cannot modify"):
		return sweep.InputError{Err: errors.New("queries can only read; `sweep rm` deletes runs")}
	case !hasCode(err, sqlite3.ErrError, sqlite3.ErrTooBig):
		return err
	case strings.HasPrefix(err.Error(), "no such column") && strings.Contains(query, `"`):
		err = fmt.Errorf("%w (text goes in single quotes)", err)
	case strings.HasPrefix(err.Error(), "no such"):
		err = fmt.Errorf("%w (`sweep info` lists the tables and their columns)", err)
	}
	return sweep.InputError{Err: err}
}

// A Sink takes the result of a query. A row is valid until the next.
type Sink interface {
	Columns(names []string) error
	Row(values []any) error
}

// Query streams the answer to one statement. Values are nil, int64, float64, string or []byte.
func (r *Reader) Query(ctx context.Context, sink Sink, query string, args ...any) error {
	statement, err := oneStatement(query)
	if err != nil {
		return err
	}
	return blameQuery(query, r.stream(ctx, sink, statement, args))
}

func (r *Reader) stream(ctx context.Context, sink Sink, statement string, args []any) error {
	rows, err := r.conn.QueryContext(ctx, statement, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	names, err := rows.Columns()
	if err != nil {
		return err
	}
	values, places := make([]any, len(names)), make([]any, len(names))
	for i := range places {
		places[i] = &values[i]
	}
	more := rows.Next()
	if err := rows.Err(); err != nil {
		return err
	}
	for err = sink.Columns(names); more && err == nil; more = rows.Next() {
		if err = rows.Scan(places...); err == nil {
			err = sink.Row(values)
		}
	}
	return errors.Join(err, rows.Err())
}

// A Result is a Sink that keeps everything.
type Result struct {
	Names []string
	Rows  [][]any
}

// Columns keeps the names.
func (r *Result) Columns(names []string) error { r.Names = names; return nil }

// Row keeps a copy of the values.
func (r *Result) Row(values []any) error { r.Rows = append(r.Rows, slices.Clone(values)); return nil }

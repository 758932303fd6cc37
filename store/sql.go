package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/sweep"
)

// This file runs the user's own SQL.

var sqlTokens = words.Pattern(`(?s)'[^']*'|("[^"]*")+|` + "`[^`]*`" + `|\[[^\]]*\]|--[^\n]*|/\*.*?\*/|;|[^\s'"` + "`" + `\[;/-]+|\S`)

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
	case hasCode(err, codeAuth, codeReadonly) || err != nil && strings.HasPrefix(err.Error(), "cannot modify"):
		return sweep.InputError{Err: errors.New("queries can only read; `sweep rm` deletes runs")}
	case !hasCode(err, codeError, codeTooBig):
		return err
	case strings.HasPrefix(err.Error(), "no such column") && strings.Contains(query, `"`):
		err = fmt.Errorf("%w (text goes in single quotes)", err)
	case strings.HasPrefix(err.Error(), "no such column"):
		err = fmt.Errorf("%w (a parameter is params ->> 'name', a metric is final ->> 'name', and `sweep info` lists the columns)", err)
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

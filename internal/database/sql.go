package database

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/input"
	"github.com/sweep/sweep/internal/support/words"
)

// This file runs the user's own SQL.

var sqlToken = words.Pattern(`(?s)` + strings.Join([]string{
	`'[^']*'`,                             // text
	`("[^"]*")+`, "`[^`]*`", `\[[^\]]*\]`, // names
	`--[^\n]*`, `/\*.*?\*/`, // comments
	"[^\\s'\"`\\[;/-]+", `\S`, // the rest
}, "|"))

// oneStatement refuses several statements, of which the driver would silently answer the last. It also makes "word"
// always a name: SQLite would take a misspelled one for a string.
func oneStatement(query string) (string, error) {
	var ended, several bool
	rewritten := sqlToken().ReplaceAllStringFunc(strings.TrimPrefix(query, "\uFEFF"), func(token string) string {
		switch {
		case token == ";":
			ended = true
			return " "
		case strings.HasPrefix(token, "--"), strings.HasPrefix(token, "/*"):
			return " "
		case ended:
			several = true
		case len(token) > 1 && token[0] == '"':
			name := strings.ReplaceAll(token[1:len(token)-1], `""`, `"`)
			return "`" + strings.ReplaceAll(name, "`", "``") + "`"
		}
		return token
	})
	switch {
	case several:
		return "", input.Errorf("give one SQL statement at a time")
	case strings.TrimSpace(rewritten) == "":
		return "", input.Errorf("the query is empty")
	}
	return rewritten, nil
}

// blameQuery makes a mistake in the user's SQL an input error.
func blameQuery(query string, err error) error {
	if err == nil {
		return nil
	}
	message := err.Error()
	switch {
	case hasCode(err, codeAuth, codeReadonly), strings.HasPrefix(message, "cannot modify"):
		return input.Errorf("queries can only read; `sweep rm` deletes runs")
	case !hasCode(err, codeError, codeTooBig):
		return err
	case strings.HasPrefix(message, "no such column") && strings.Contains(query, `"`):
		return input.Errorf("%w (text goes in single quotes)", err)
	case strings.HasPrefix(message, "no such column"):
		return input.Errorf("%w (a parameter is params ->> 'name', a metric is final ->> 'name', "+
			"and `sweep info` lists the columns)", err)
	case strings.HasPrefix(message, "no such"):
		return input.Errorf("%w (`sweep info` lists the tables and their columns)", err)
	}
	return input.Error{Err: err}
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
	rows, err := r.conn.query(ctx, statement, args)
	if err != nil {
		return err
	}
	defer rows.Close()
	names := slices.Clone(rows.Columns())
	read := make(row, len(names))
	next := rows.Next(read)
	if next != nil && !errors.Is(next, io.EOF) { // a query that fails at once prints no heading
		return next
	}
	if err := sink.Columns(names); err != nil {
		return err
	}
	values := make([]any, len(names))
	for ; next == nil; next = rows.Next(read) {
		for i, value := range read {
			values[i] = value
		}
		if err := sink.Row(values); err != nil {
			return err
		}
	}
	if errors.Is(next, io.EOF) {
		return nil
	}
	return next
}

// A Result is a Sink that keeps everything.
type Result struct {
	Names []string
	Rows  [][]any
}

// Columns keeps the names.
func (r *Result) Columns(names []string) error {
	r.Names = names
	return nil
}

// Row keeps a copy of the values.
func (r *Result) Row(values []any) error {
	r.Rows = append(r.Rows, slices.Clone(values))
	return nil
}

// A View is one of the public SQL names.
type View struct {
	Name    string
	Columns []string
}

// Views describes the public names, from an empty database.
func Views() ([]View, error) {
	c, err := connectTemporary("")
	if err != nil {
		return nil, err
	}
	defer c.Close()
	if err := newDB(c).migrate(); err != nil {
		return nil, err
	}
	var views []View
	for _, name := range []string{"sweeps", "runs", "configs", "history", "metrics", "files"} {
		columns, err := c.columnsOf(name)
		if err != nil {
			return nil, err
		}
		views = append(views, View{Name: name, Columns: columns})
	}
	return views, nil
}

func (c *conn) columnsOf(view string) ([]string, error) {
	return column[string](c, `SELECT name FROM pragma_table_info(?)`, view)
}

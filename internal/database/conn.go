// Package database keeps sweeps in one SQLite file. A DB writes and reads; a Reader only reads.
package database

import (
	"context"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"io"
	"math"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/mattn/go-sqlite3"
)

// A conn is one connection. Pragmas, temporary views and transactions all belong to a connection, so there is no pool.
// It speaks to the driver itself, since database/sql would convert and copy every value.
type conn struct {
	driver.Conn
	// path is the database's real one, beside which its locks and files lie, even if the connection is to a copy.
	path        string
	isTemporary bool
}

func connect(path string, options url.Values) (*conn, error) {
	options.Set("_mutex", "no")
	options.Set("_stmt_cache_size", "32")
	address := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: options.Encode(),
	}
	raw, err := (&sqlite3.SQLiteDriver{}).Open(address.String())
	if err != nil {
		return nil, err
	}
	return &conn{Conn: raw, path: path}, nil
}

// connectTemporary opens an empty database that SQLite deletes when it is closed.
func connectTemporary(path string) (*conn, error) {
	raw, err := (&sqlite3.SQLiteDriver{}).Open("")
	if err != nil {
		return nil, err
	}
	return &conn{Conn: raw, path: path, isTemporary: true}, nil
}

func bind(args []any) ([]driver.NamedValue, error) {
	bound := make([]driver.NamedValue, len(args))
	for i, arg := range args {
		value, err := driver.DefaultParameterConverter.ConvertValue(arg)
		if err != nil {
			return nil, err
		}
		bound[i] = driver.NamedValue{Ordinal: i + 1, Value: value}
	}
	return bound, nil
}

// script runs several statements without arguments.
func (c *conn) script(statements string) error {
	_, err := c.Conn.(driver.ExecerContext).ExecContext(context.Background(), statements, nil)
	return err
}

// exec runs one statement.
func (c *conn) exec(statement string, args ...any) error {
	return c.each(context.Background(), statement, args, func(row) error { return nil })
}

// each visits the rows of a query. A row is valid during its visit.
func (c *conn) each(ctx context.Context, query string, args []any, visit func(row) error) error {
	rows, err := c.query(ctx, query, args)
	if err != nil {
		return err
	}
	defer rows.Close()
	values := make(row, len(rows.Columns()))
	for {
		if err := rows.Next(values); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := visit(values); err != nil {
			return err
		}
	}
}

func (c *conn) query(ctx context.Context, query string, args []any) (driver.Rows, error) {
	bound, err := bind(args)
	if err != nil {
		return nil, err
	}
	return c.Conn.(driver.QueryerContext).QueryContext(ctx, query, bound)
}

// first returns the first row of a query, or nil if it has none.
func (c *conn) first(query string, args ...any) (row, error) {
	var first row
	err := c.each(context.Background(), query, args, func(r row) error {
		if first == nil {
			first = append(first, r...)
		}
		return nil
	})
	return first, err
}

// column returns the first column of every row, which must not be NULL.
func column[T int64 | string](c *conn, query string, args ...any) ([]T, error) {
	var values []T
	err := c.each(context.Background(), query, args, func(r row) error {
		value, _ := r[0].(T)
		values = append(values, value)
		return nil
	})
	return values, err
}

// A row holds values that are nil, int64, float64, string or []byte. Its getters return a zero value for NULL.
type row []driver.Value

func (r row) int(i int) int64 {
	n, _ := r[i].(int64)
	return n
}

func (r row) bool(i int) bool { return r.int(i) != 0 }

func (r row) text(i int) string {
	text, _ := r[i].(string)
	return text
}

// float returns NaN for NULL, and for anything else that is no number.
func (r row) float(i int) float64 { return numberOf(r[i]) }

// decode reads JSON that jsonOf wrote. NULL leaves the target as it is.
func (r row) decode(i int, target any) error {
	if r[i] == nil {
		return nil
	}
	return json.Unmarshal([]byte(r.text(i)), target)
}

func numberOf(value any) float64 {
	switch value := value.(type) {
	case float64:
		return value
	case int64:
		return float64(value)
	}
	return math.NaN()
}

// nullIfEmpty binds "" as NULL.
func nullIfEmpty(text string) any {
	if text == "" {
		return nil
	}
	return text
}

// inList is the SQL that matches any item of a list from jsonOf, which is the first argument.
const inList = ` IN (SELECT value FROM json_each(?1))`

func jsonOf(value any) string {
	text, _ := json.Marshal(value) // only strings, finite numbers and what is made of them come here
	return string(text)
}

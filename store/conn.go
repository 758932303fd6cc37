// Package store keeps sweeps in one SQLite file. A DB writes and reads; a Reader only reads.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sweep/sweep/migrations"
	"github.com/sweep/sweep/sweep"
)

// applicationID marks a file as ours. It spells "swep".
const applicationID = 0x73776570

// ErrNoDatabase means that nothing has been recorded at the path yet.
var ErrNoDatabase = errors.New("no database")

// A conn is one connection. Pragmas, temporary views and transactions all belong to a connection, so there is no pool.
type conn struct {
	*sql.Conn
	pool *sql.DB
	path string // absolute

	inTransaction bool
	failure       error // the first within the transaction
}

// guarded runs a statement, unless an earlier one of the transaction has failed. After some failures, such as
// a full disk, SQLite has rolled back, and would commit each later statement on its own.
func (c *conn) guarded(statement func() error) error {
	if c.failure != nil {
		return c.failure
	}
	err := statement()
	if c.inTransaction && !errors.Is(err, sql.ErrNoRows) {
		c.failure = err
	}
	return err
}

func connect(ctx context.Context, path string, options url.Values) (*conn, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// Lock files lie beside the database, so every name for it must lead to the same place.
	if target, err := filepath.EvalSymlinks(abs); err == nil {
		abs = target
	}
	options.Set("_mutex", "no")
	options.Set("_stmt_cache_size", "32")
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(abs), "/"), RawQuery: options.Encode()}
	pool, err := sql.Open("sqlite3", address.String())
	if err != nil {
		return nil, err
	}
	c, err := pool.Conn(ctx)
	if err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return &conn{Conn: c, pool: pool, path: abs}, nil
}

func (c *conn) close() error { return errors.Join(c.Close(), c.pool.Close()) }

func (c *conn) exec(query string, args ...any) error {
	return c.guarded(func() error {
		_, err := c.ExecContext(context.Background(), query, args...)
		return err
	})
}

// one scans the first row, or returns sql.ErrNoRows.
func (c *conn) one(query string, args []any, into ...any) error {
	return c.guarded(func() error { return c.QueryRowContext(context.Background(), query, args...).Scan(into...) })
}

// each scans every row into the same variables, and calls visit for it.
func (c *conn) each(ctx context.Context, query string, args, into []any, visit func()) error {
	rows, err := c.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		visit()
	}
	return rows.Err()
}

// column returns the first column of every row.
func column[T any](c *conn, query string, args ...any) (values []T, err error) {
	var value T
	err = c.each(context.Background(), query, args, []any{&value}, func() { values = append(values, value) })
	return values, err
}

// A resultCode is one of SQLite's. The driver has names for them only in a build with cgo.
type resultCode int

const (
	codeError    resultCode = 1
	codeBusy     resultCode = 5
	codeLocked   resultCode = 6
	codeReadonly resultCode = 8
	codeIoErr    resultCode = 10
	codeCorrupt  resultCode = 11
	codeFull     resultCode = 13
	codeCantOpen resultCode = 14
	codeProtocol resultCode = 15
	codeTooBig   resultCode = 18
	codeAuth     resultCode = 23
	codeNotADB   resultCode = 26
)

func hasCode(err error, codes ...resultCode) bool { return slices.Contains(codes, codeOf(err)) }

func isBusy(err error) bool { return hasCode(err, codeBusy, codeLocked, codeProtocol) }

var errMalformed = errors.New("its structure is inconsistent")

// whileBusy tries again for as long as another process holds a lock. SQLite's own wait is short: it backs off
// until a busy writer starves the others, cannot be interrupted, and is skipped while a file is being created.
func whileBusy(ctx context.Context, try func() error) error {
	for {
		if err := try(); !isBusy(err) {
			return err
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(time.Millisecond):
		}
	}
}

func steps() []string {
	names, _ := fs.Glob(migrations.Files, "*.sql") // the pattern is valid
	return names
}

// version returns the format of one of our databases, or 0 for an empty file. It refuses anything else.
func (c *conn) version() (int, error) {
	var id, version, objects int
	err := c.one(`SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version`,
		nil, &id, &version, &objects)
	switch {
	case err != nil:
		return 0, err
	case id != applicationID && (id != 0 || version != 0 || objects > 0):
		return 0, sweep.InputError{Err: fmt.Errorf("%s is another program's SQLite database; choose a different file with --db", c.path)}
	case version > len(steps()):
		return 0, sweep.InputError{Err: fmt.Errorf("%s has format %d, from a newer sweep; this one reads up to format %d", c.path, version, len(steps()))}
	}
	return version, nil
}

// Explain adds the file's name and the likely cause to an error from SQLite about the file itself.
func Explain(path string, err error) error {
	switch {
	case hasCode(err, codeNotADB, codeCorrupt), errors.Is(err, errMalformed):
		return sweep.InputError{Err: fmt.Errorf("%s is damaged, or not a database: %s", path, err.Error())}
	case hasCode(err, codeCantOpen, codeReadonly):
		return sweep.InputError{Err: fmt.Errorf("cannot use %s as the database: %s", path, err.Error())}
	case hasCode(err, codeFull, codeIoErr):
		return fmt.Errorf("cannot write %s: %s; what finished is kept, so make room and run the same command again", path, err.Error())
	}
	return err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// folder returns the folder of the runs' files. It may not exist yet.
func (c *conn) folder() (string, error) {
	var token string
	err := c.one(`SELECT token FROM identity`, nil, &token)
	return filepath.Join(c.path+"-runs", filepath.Base(token)), err
}

package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
)

// A Reader answers queries. It cannot write to any file, and serves one goroutine at a time.
type Reader struct {
	Files
	conn *conn
}

// Read opens a database that exists. Runs of processes that are dead by then do not show as running.
func Read(ctx context.Context, path string) (r *Reader, err error) {
	if !exists(path) {
		return nil, fmt.Errorf("%w at %s; `sweep start` makes one, and --db names another", ErrNoDatabase, path)
	}
	// Opened as read-only, SQLite would leave its log files behind. It does fall back to that on a read-only file.
	err = whileBusy(ctx, func() (err error) {
		r, err = read(ctx, path, url.Values{"mode": {"rw"}, "_busy_timeout": {"10000"}})
		return err
	})
	if hasCode(err, codeCantOpen, codeReadonly) && !exists(path+"-wal") { // in a read-only folder
		r, err = read(ctx, path, url.Values{"mode": {"ro"}, "immutable": {"1"}})
	}
	if errors.Is(err, errOldFormat) {
		db, err := Open(ctx, path)
		if err != nil {
			return nil, err
		}
		defer db.Close()
		return Read(ctx, path)
	}
	return r, Explain(path, err)
}

var errOldFormat = errors.New("the database has an older format")

func read(ctx context.Context, path string, options url.Values) (*Reader, error) {
	c, err := connect(ctx, path, options)
	if err != nil {
		return nil, err
	}
	r := &Reader{conn: c}
	if err := r.setUp(); err != nil {
		return nil, errors.Join(err, c.close())
	}
	return r, nil
}

func (r *Reader) setUp() error {
	switch version, err := r.conn.version(); {
	case err != nil:
		return err
	case version == 0:
		return fmt.Errorf("%w yet in %s", ErrNoDatabase, r.conn.path)
	case version < len(steps()):
		return errOldFormat
	}
	var err error
	if r.Root, err = r.conn.folder(); err != nil {
		return err
	}
	if err := errors.Join(r.hideDeadOwners(), r.conn.exec(`PRAGMA query_only = ON`)); err != nil {
		return err
	}
	return r.conn.Raw(restrict)
}

// hideDeadOwners copies the views into the temporary schema, where the name owner then means the living ones.
func (r *Reader) hideDeadOwners() error {
	dead, err := r.conn.deadOwners()
	if err != nil || len(dead) == 0 {
		return err
	}
	views, err := column[string](r.conn, `SELECT sql FROM sqlite_schema WHERE name IN ('runs', 'sweeps')`)
	if err != nil {
		return err
	}
	ids := strings.Trim(jsonOf(slices.Collect(maps.Keys(dead))), "[]")
	script := `PRAGMA temp_store = MEMORY; CREATE TEMP VIEW owner AS SELECT * FROM main.owner WHERE id NOT IN (` + ids + `)`
	for _, view := range views {
		if view, err = oneStatement(view); err != nil {
			return err
		}
		script += ";" + strings.Replace(view, "CREATE VIEW", "CREATE TEMP VIEW", 1)
	}
	return r.conn.exec(script)
}

// Close closes the reader.
func (r *Reader) Close() error { return r.conn.close() }

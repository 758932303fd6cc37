package database

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"runtime"
	"strings"
)

// A Reader answers queries. It cannot write to any file, and serves one goroutine at a time.
type Reader struct {
	Files
	conn *conn
}

// Read opens a database that exists. Runs of processes that are dead by then do not show as running.
func Read(ctx context.Context, path string) (*Reader, error) {
	resolved, err := realPath(path)
	if err != nil {
		return nil, err
	}
	if !exists(resolved) {
		return nil, fmt.Errorf("%w at %s; `sweep start` makes one, and --db names another", ErrNoDatabase, path)
	}
	c, err := connectToCurrent(ctx, resolved)
	if err != nil {
		return nil, Explain(path, err)
	}
	if err := c.makeReadOnly(); err != nil {
		return nil, Explain(path, errors.Join(err, c.Close()))
	}
	return &Reader{Files: filesOf(resolved), conn: c}, nil
}

// connectToCurrent upgrades a database of an older format first. If that cannot be done, it upgrades a private copy.
func connectToCurrent(ctx context.Context, path string) (*conn, error) {
	c, format, err := connectToRead(ctx, path)
	if err != nil || format == currentFormat {
		return c, err
	}
	if err := c.Close(); err != nil {
		return nil, err
	}
	if format == 0 {
		return nil, fmt.Errorf("%w yet in %s", ErrNoDatabase, path)
	}
	if db, err := Open(ctx, path); err == nil {
		_ = db.Close() // what counts is the format that the file has now
	}
	c, format, err = connectToRead(ctx, path)
	if err != nil || format == currentFormat {
		return c, err
	}
	defer c.Close()
	return upgradedCopy(c)
}

// connectToRead also returns the database's format.
func connectToRead(ctx context.Context, path string) (c *conn, format int, err error) {
	try := func(options url.Values) error {
		c, err = connect(path, options)
		if err != nil {
			return err
		}
		format, err = c.format()
		if err != nil {
			return errors.Join(err, c.Close())
		}
		return nil
	}
	// Opened as read-only, SQLite would leave its log files behind. It does fall back to that on a read-only file.
	err = whileBusy(ctx, func() error { return try(url.Values{"mode": {"rw"}, "_busy_timeout": {"10000"}}) })
	if isUnwritable(err) && !exists(path+"-journal") {
		err = try(withoutSharedMemory(path))
	}
	return c, format, err
}

// withoutSharedMemory returns the options for a database beside which SQLite cannot make the file that indexes its
// log, since the folder is read-only or the disk full. No writer can be at work without that file.
func withoutSharedMemory(path string) url.Values {
	if fileSize(path+"-wal") == 0 {
		return url.Values{"mode": {"ro"}, "immutable": {"1"}}
	}
	// Under an exclusive lock SQLite keeps the index in its own memory, and these file systems pretend to give one.
	vfs := "unix-none"
	if runtime.GOOS == "windows" {
		vfs = "win32-none"
	}
	return url.Values{"mode": {"ro"}, "vfs": {vfs}, "_locking_mode": {"EXCLUSIVE"}}
}

func upgradedCopy(original *conn) (*conn, error) {
	c, err := connectTemporary(original.path)
	if err != nil {
		return nil, err
	}
	if err := copyAndUpgrade(c, original); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func copyAndUpgrade(to, from *conn) error {
	if err := copyDatabase(to.Conn, from.Conn); err != nil {
		return err
	}
	db := newDB(to)
	if err := to.exec(`BEGIN`); err != nil {
		return err
	}
	if err := errors.Join(db.migrate(), db.closeStatements()); err != nil {
		return err
	}
	return to.exec(`COMMIT`)
}

func (c *conn) makeReadOnly() error {
	if err := c.hideDeadOwners(); err != nil {
		return err
	}
	if err := c.exec(`PRAGMA query_only = ON`); err != nil {
		return err
	}
	return restrict(c.Conn)
}

// hideDeadOwners copies the views into the temporary schema, where the name owner then means the living ones.
func (c *conn) hideDeadOwners() error {
	// The copy of a database of format 1 may have owners with that format's kind of lock.
	_, dead, err := c.owners(func(path string) bool { return isUnlocked(path) && hasNoFlock(path) })
	if err != nil || len(dead) == 0 {
		return err
	}
	views, err := column[string](c, `SELECT sql FROM sqlite_schema WHERE name IN ('runs', 'sweep_progress', 'sweeps')`)
	if err != nil {
		return err
	}
	ids := strings.Trim(jsonOf(dead), "[]")
	script := `PRAGMA temp_store = MEMORY;
		CREATE TEMP VIEW owner AS SELECT * FROM main.owner WHERE id NOT IN (` + ids + `)`
	for _, view := range views {
		statement, err := oneStatement(view) // the file could be anyone's
		if err != nil {
			return err
		}
		script += ";" + strings.Replace(statement, "CREATE VIEW", "CREATE TEMP VIEW", 1)
	}
	return c.script(script)
}

// Close closes the reader.
func (r *Reader) Close() error { return r.conn.Close() }

package database

import (
	"context"
	"crypto/rand"
	"database/sql/driver"
	"errors"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/sweep/sweep/internal/support/secret"
)

// A DB is a database that is open for writing. It is a record.Recorder, and safe for concurrent use.
type DB struct {
	Files
	// token is random. It names this process's lock, and is part of the uid of all that it adds.
	token string
	queue queue
	isNew bool

	waiting     context.Context // ends the wait for another process's lock
	stopWaiting context.CancelFunc
	closing     sync.Once

	mutex     sync.Mutex // guards the connection and what follows
	conn      *conn
	closed    bool
	owner     *owner
	prepared  map[string]driver.Stmt
	bulks     map[string]*bulk
	stretches map[stretchShape]driver.Stmt
	args      []driver.NamedValue // of the latest statement, and kept for its memory
	active    map[int64]*activeRun
	secrets   *secret.Masker
	log       writeAheadLog
}

const tokenLength = 10

func newDB(c *conn) *DB {
	return &DB{
		Files:     filesOf(c.path),
		secrets:   environmentSecrets(),
		token:     strings.ToLower(rand.Text()[:tokenLength]),
		waiting:   context.Background(),
		conn:      c,
		prepared:  map[string]driver.Stmt{},
		bulks:     map[string]*bulk{},
		stretches: map[stretchShape]driver.Stmt{},
		active:    map[int64]*activeRun{},
	}
}

func (db *DB) uid(id int64) string { return db.token + "/" + strconv.FormatInt(id, 10) }

// Open opens the database, and creates or upgrades it if need be. A moment after ctx ends, the DB no longer
// waits for other processes.
func Open(ctx context.Context, path string) (*DB, error) {
	resolved, err := realPath(path)
	if err != nil {
		return nil, err
	}
	createPrivate(resolved)
	db, err := open(ctx, resolved, onNetwork(filepath.Dir(resolved)))
	return db, Explain(path, err)
}

func open(ctx context.Context, path string, network bool) (*DB, error) {
	var db *DB
	err := whileBusy(ctx, func() error {
		c, err := connect(path, url.Values{"_busy_timeout": {"20"}}) // any longer wait is left to whileBusy
		if err != nil {
			return err
		}
		db = newDB(c)
		db.waiting = ctx
		if err := db.setUp(network); err != nil {
			return errors.Join(err, db.closeConn())
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	// What an interrupted sweep has finished must still be written.
	const lastWait = 500 * time.Millisecond
	db.waiting, db.stopWaiting = context.WithCancel(context.WithoutCancel(ctx))
	context.AfterFunc(ctx, func() { time.AfterFunc(lastWait, db.stopWaiting) })
	db.queue.start(db.Write)
	return db, nil
}

func (db *DB) setUp(network bool) error {
	format, err := db.conn.format()
	if err != nil {
		return err
	}
	if err := db.conn.checkIntegrity(); err != nil {
		return err
	}
	// A write-ahead log needs memory that is shared by everyone with the file open, which machines cannot do.
	journal := `PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 2000;`
	syncing := `PRAGMA synchronous = NORMAL;`
	if network {
		journal = `PRAGMA journal_mode = DELETE;`
		syncing = `PRAGMA synchronous = EXTRA;`
	}
	first := syncing
	db.isNew = format == 0
	if db.isNew { // there is nothing to lose yet
		first = `PRAGMA page_size = 16384; PRAGMA synchronous = OFF;`
	}
	if err := db.conn.script(first + journal); err != nil {
		return err
	}
	if format < currentFormat {
		if err := db.upgrade(format); err != nil {
			return err
		}
	}
	// Rows are mostly appended, so few pages are needed twice, and a larger cache only takes time to fill.
	const cache = `PRAGMA cache_size = 40;`
	return db.conn.script(syncing + cache + `PRAGMA temp_store = MEMORY; PRAGMA foreign_keys = ON`)
}

func (db *DB) upgrade(from int) error {
	err := db.transact(func() error {
		if err := db.conn.checkNoOlderProcess(); err != nil {
			return err
		}
		return db.migrate()
	})
	if err == nil && from > 0 {
		_ = db.compact() // otherwise later rows fill the space of the old tables
	}
	return err
}

// checkedBytes is the size up to which all of a file is checked before it is written to.
// Damage in a larger one stops the transaction that meets it.
const checkedBytes = 32 << 20

func (c *conn) checkIntegrity() error {
	if size := fileSize(c.path); size == 0 || size > checkedBytes {
		return nil
	}
	verdict, err := c.first(`PRAGMA quick_check(1)`)
	if err == nil && verdict.text(0) != "ok" {
		return errMalformed
	}
	return err
}

// transact runs f in one write transaction. f must stop at its first error: after some, such as a full disk,
// SQLite has rolled back, and would commit each later statement on its own.
func (db *DB) transact(f func() error) error {
	db.mutex.Lock()
	defer db.mutex.Unlock()
	if db.closed {
		return ErrClosed
	}
	if err := whileBusy(db.waiting, func() error { return db.conn.exec(`BEGIN IMMEDIATE`) }); err != nil {
		return err
	}
	err := f()
	if err == nil {
		err = whileBusy(db.waiting, func() error { return db.conn.exec(`COMMIT`) })
	}
	if err != nil {
		_ = db.conn.exec(`ROLLBACK`) // SQLite may have done so already
		db.forgetUncommitted()
		return err
	}
	db.scheduleCheckpoint()
	return nil
}

func (db *DB) forgetUncommitted() {
	clear(db.active)
	for _, b := range db.bulks {
		b.discard()
	}
}

// change is transact, after the events that are waiting.
func (db *DB) change(f func() error) error {
	if err := db.queue.flush(); err != nil {
		return err
	}
	return db.transact(f)
}

// look runs queries after the events that are waiting. It calls f again if f met a lock.
func (db *DB) look(f func() error) error {
	if err := db.queue.flush(); err != nil {
		return err
	}
	db.mutex.Lock()
	defer db.mutex.Unlock()
	if db.closed {
		return ErrClosed
	}
	return whileBusy(db.waiting, f)
}

// IsNew reports whether the database was empty when it was opened.
func (db *DB) IsNew() bool { return db.isNew }

// Path returns the file's real path.
func (db *DB) Path() string { return db.conn.path }

// Close writes the events that are waiting, and makes this process's unfinished runs pending.
// Calling it again does nothing.
func (db *DB) Close() error {
	var err error
	db.closing.Do(func() {
		defer db.stopWaiting()
		err = errors.Join(db.queue.stop(), db.disown(), db.closeConn())
	})
	return err
}

func (db *DB) closeConn() error {
	db.mutex.Lock()
	defer db.mutex.Unlock()
	db.closed = true
	// SQLite would leave this to the last connection. An error loses nothing, since the log stays.
	_, _ = db.checkpoint()
	return errors.Join(db.closeStatements(), db.conn.Close())
}

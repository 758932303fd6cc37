package store

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/sweep/sweep/migrations"
)

// A DB is a database that is open for writing. It is a sweep.Recorder, and safe for concurrent use.
type DB struct {
	Files

	mutex       sync.Mutex // guards the connection and what follows
	conn        *conn
	statements  map[string]*statement
	stretches   map[stretchShape]*statement
	stretchArgs []driver.NamedValue
	bulks       map[string]*bulk
	owner       *owner
	anchored    bool

	waiting     context.Context // ends the wait for another process's lock
	stopWaiting context.CancelFunc
	queue       queue
	checkpoints errgroup.Group // one at a time
	aside       *conn          // theirs, once there has been one
}

// Open opens the database, and creates or upgrades it if need be. A moment after ctx ends, the DB no longer
// waits for other processes.
func Open(ctx context.Context, path string) (*DB, error) {
	return open(ctx, path, onNetwork(filepath.Dir(path)))
}

func open(ctx context.Context, path string, network bool) (*DB, error) {
	db := &DB{statements: map[string]*statement{}, stretches: map[stretchShape]*statement{}, stretchArgs: bind(make([]any, 2+longestStretch*len(historyColumns))), bulks: map[string]*bulk{}}
	db.waiting, db.stopWaiting = context.WithCancel(context.WithoutCancel(ctx))
	context.AfterFunc(ctx, func() { time.AfterFunc(500*time.Millisecond, db.stopWaiting) })
	err := whileBusy(ctx, func() (err error) {
		if db.conn, err = connect(ctx, path, briefWait()); err != nil {
			return err
		}
		if err = db.setUp(network); err != nil {
			return errors.Join(err, db.conn.close())
		}
		return nil
	})
	if err != nil {
		db.stopWaiting()
		return nil, Explain(path, err)
	}
	db.checkpoints.SetLimit(1)
	db.queue.start(db.writeQueued)
	return db, nil
}

// briefWait leaves any longer wait for a lock to whileBusy.
func briefWait() url.Values { return url.Values{"_busy_timeout": {"20"}} }

// checkedBytes is the size up to which all of a file is checked before it is written to.
// Damage in a larger one stops the transaction that meets it.
const checkedBytes = 32 << 20

func (db *DB) setUp(network bool) error {
	c := db.conn
	version, err := c.version()
	if err != nil {
		return err
	}
	if info, err := os.Stat(c.path); err == nil && version > 0 && info.Size() <= checkedBytes {
		var verdict string
		if err := c.one(`PRAGMA quick_check(1)`, nil, &verdict); err != nil {
			return err
		} else if verdict != "ok" {
			return errMalformed
		}
	}
	// A write-ahead log needs memory that is shared by everyone with the file open, which machines cannot do.
	journal, syncing := `PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 2000;`, `PRAGMA synchronous = NORMAL;`
	if network {
		journal, syncing = `PRAGMA journal_mode = DELETE;`, `PRAGMA synchronous = FULL;`
	}
	first := syncing
	if version == 0 { // there is nothing to lose yet
		first = `PRAGMA page_size = 16384; PRAGMA synchronous = OFF;`
	}
	if err := c.exec(first + journal + `PRAGMA temp_store = MEMORY`); err != nil {
		return err
	}
	if version < len(steps()) {
		if err := db.transact(db.migrate); err != nil {
			return err
		}
	}
	if db.Root, err = c.folder(); err != nil {
		return err
	}
	return c.exec(syncing)
}

// migrate reads the version again, since another process may have got there first.
func (db *DB) migrate() error {
	version, err := db.conn.version()
	for _, name := range steps()[version:] {
		if err != nil {
			break
		}
		var text []byte
		if text, err = migrations.Files.ReadFile(name); err == nil {
			version++
			err = db.conn.exec(fmt.Sprintf("%s; PRAGMA application_id = %d; PRAGMA user_version = %d", text, applicationID, version))
		}
	}
	return err
}

// transact runs f in one write transaction.
func (db *DB) transact(f func() error) error {
	db.mutex.Lock()
	defer db.mutex.Unlock()
	if err := whileBusy(db.waiting, func() error { return db.run(`BEGIN IMMEDIATE`) }); err != nil {
		return err
	}
	db.conn.inTransaction = true
	err := f()
	err = cmp.Or(db.conn.failure, err)
	if db.conn.inTransaction, db.conn.failure = false, nil; err == nil {
		err = whileBusy(db.waiting, func() error { return db.run(`COMMIT`) })
	}
	if err != nil {
		_ = db.conn.exec(`ROLLBACK`) // after some errors SQLite has already done so
	}
	return err
}

// change is transact, after the events that are waiting.
func (db *DB) change(f func() error) error {
	if err := db.queue.flush(); err != nil {
		return err
	}
	return db.transact(f)
}

// look runs queries after the events that are waiting. It may call f again, if f met a lock.
func (db *DB) look(f func() error) error {
	if err := db.queue.flush(); err != nil {
		return err
	}
	db.mutex.Lock()
	defer db.mutex.Unlock()
	return whileBusy(db.waiting, f)
}

// disown makes this process's unfinished runs pending. If it fails, the lock's release says the same to every reader.
func (db *DB) disown() {
	if db.owner != nil && db.owner.id != 0 && db.transact(func() error { return db.release(db.owner.id) }) == nil {
		db.owner.id = 0
	}
}

// Close writes the events that are waiting, and makes this process's unfinished runs pending.
func (db *DB) Close() error {
	defer db.stopWaiting()
	err := errors.Join(db.queue.stop(), db.checkpoints.Wait())
	if db.aside != nil {
		err = errors.Join(err, db.aside.close())
	}
	if db.disown(); db.owner != nil {
		err = errors.Join(err, db.owner.unlock())
	}
	db.mutex.Lock()
	defer db.mutex.Unlock()
	for _, s := range db.statements {
		if s.prepared != nil {
			err = errors.Join(err, s.prepared.Close())
		}
	}
	return errors.Join(err, db.conn.close())
}

func timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

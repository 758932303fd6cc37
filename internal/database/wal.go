package database

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

// This file gets the write-ahead log onto the disk and into the database file. Commits do neither,
// since a sweep can redo what a power cut takes.

// checkpointInterval bounds what a copy of the database file lacks, if it is taken without its log after a crash.
const checkpointInterval = 2 * time.Second

// A checkpointer copies the log into the file. It has a connection of its own, so that the writer does not wait for
// the disk, and little is left to do when a sweep ends.
type checkpointer struct {
	path    string
	hurry   chan struct{}
	stop    chan struct{}
	running sync.WaitGroup
	hasRun  atomic.Bool

	mutex sync.Mutex
	conn  *conn // nil until it is needed
}

func startCheckpointer(path string) *checkpointer {
	c := &checkpointer{path: path, hurry: make(chan struct{}), stop: make(chan struct{})}
	c.running.Go(func() {
		for {
			select {
			case <-c.stop:
				return
			case <-c.hurry:
			case <-time.After(checkpointInterval):
			}
			// An error loses nothing, since the log stays. The next write meets it too, if it lasts.
			_ = c.checkpoint()
		}
	})
	return c
}

// hurryUp starts a checkpoint unless one is under way. So on a slow disk there are still commits without one,
// at which the writer can begin the log anew.
func (c *checkpointer) hurryUp() {
	select {
	case c.hurry <- struct{}{}:
	default:
	}
}

// checkpointSQL copies as much as the readers allow, and waits for none of them.
const checkpointSQL = `PRAGMA wal_checkpoint(PASSIVE)`

func (c *checkpointer) checkpoint() error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.conn == nil {
		// It must not create a file that was removed meanwhile.
		opened, err := connect(c.path, url.Values{"mode": {"rw"}, "_busy_timeout": {briefWait}})
		if err != nil {
			return err
		}
		c.conn = opened
	}
	if err := c.conn.exec(checkpointSQL); err != nil {
		return err
	}
	c.hasRun.Store(true)
	return nil
}

func (c *checkpointer) close() error {
	close(c.stop)
	c.running.Wait()
	if c.conn == nil {
		return nil
	}
	return c.conn.Close()
}

// Sync returns once everything recorded so far would survive a power cut.
func (db *DB) Sync() error {
	err := db.look(func() error {
		if db.checkpointer.hasRun.Load() {
			return nil
		}
		// The first one syncs a new file and its folder. SQLite would discard the log of an empty file.
		return db.checkpointer.checkpoint()
	})
	if err != nil {
		return err
	}
	// SQLite holds no lock on this file, so closing it releases none.
	log, err := os.OpenFile(db.conn.path+"-wal", os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrNotExist) { // without a log, every commit is synced
		return nil
	}
	if err != nil {
		return err
	}
	return errors.Join(log.Sync(), log.Close())
}

// compact rewrites the file with only what it holds now. That frees the space of deleted rows, and erases them.
func (db *DB) compact() error {
	db.mutex.Lock()
	defer db.mutex.Unlock()
	defer func() { _ = db.conn.script(`PRAGMA temp_store = MEMORY`) }() // it only affects the speed
	err := whileBusy(db.waiting, func() error { return db.conn.script(`PRAGMA temp_store = FILE; VACUUM`) })
	if err != nil {
		return err
	}
	// The old pages stay, in the file and in its log, for as long as a reader is looking at them.
	const patience = 10 * time.Second
	for deadline := time.Now().Add(patience); time.Now().Before(deadline) && db.waiting.Err() == nil; {
		frames, err := db.conn.first(`PRAGMA wal_checkpoint(TRUNCATE)`)
		if err != nil || !frames.bool(0) {
			return err
		}
	}
	return errors.New("another process is still reading it")
}

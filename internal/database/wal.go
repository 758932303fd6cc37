package database

import (
	"errors"
	"io/fs"
	"os"
	"time"
)

// This file gets the write-ahead log onto the disk and into the database file. Commits do neither,
// since a sweep can redo what a power cut takes.

type writeAheadLog struct {
	checkpointDue bool
	checkpointed  bool // at least once
}

// checkpointDelay bounds what a copy of the database file lacks, if it is taken without its log after a crash.
const checkpointDelay = 2 * time.Second

// scheduleCheckpoint is called with the mutex held.
func (db *DB) scheduleCheckpoint() {
	if db.log.checkpointDue {
		return
	}
	db.log.checkpointDue = true
	time.AfterFunc(checkpointDelay, func() {
		db.mutex.Lock()
		defer db.mutex.Unlock()
		db.log.checkpointDue = false
		if db.closed {
			return
		}
		// An error loses nothing, since the log stays. The next write meets it too, if it lasts.
		if whole, _ := db.checkpoint(); !whole {
			db.scheduleCheckpoint()
		}
	})
}

// checkpoint reports whether all of the log got into the file. A reader can hold some of it back.
func (db *DB) checkpoint() (whole bool, err error) {
	frames, err := db.conn.first(`PRAGMA wal_checkpoint(PASSIVE)`)
	if err != nil {
		return false, err
	}
	db.log.checkpointed = true
	return !frames.bool(0) && frames.int(1) == frames.int(2), nil
}

// Sync returns once everything recorded so far would survive a power cut.
func (db *DB) Sync() error {
	err := db.look(func() error {
		if db.log.checkpointed {
			return nil
		}
		// The first one syncs a new file and its folder. SQLite would discard the log of an empty file.
		_, err := db.checkpoint()
		return err
	})
	if err != nil {
		return err
	}
	return db.withLog((*os.File).Sync)
}

// withLog does nothing if there is no log, since every commit is then synced.
func (db *DB) withLog(use func(*os.File) error) error {
	// SQLite holds no lock on this file, so closing it releases none.
	log, err := os.OpenFile(db.conn.path+"-wal", os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return errors.Join(use(log), log.Close())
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

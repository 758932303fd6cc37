package store

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/sweep/sweep/sweep"
)

// This file gets the write-ahead log onto the disk and into the database file. Commits do neither,
// since a sweep can redo what a power cut takes.

const checkpoint = `PRAGMA wal_checkpoint(PASSIVE)`

// Sync returns once everything recorded so far would survive a power cut.
func (db *DB) Sync() error {
	if err := db.look(db.anchor); err != nil {
		return err
	}
	// SQLite holds no lock on this file, so closing it releases none.
	log, err := os.OpenFile(db.conn.path+"-wal", os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrNotExist) { // without a log, every commit is synced
		return nil
	} else if err != nil {
		return err
	}
	return errors.Join(log.Sync(), log.Close())
}

// anchor makes one checkpoint, which syncs a new file and its folder. SQLite discards the log of an empty file.
func (db *DB) anchor() (err error) {
	if !db.anchored {
		err = db.conn.exec(checkpoint)
		db.anchored = err == nil
	}
	return err
}

// writeQueued is Write. After a large transaction it starts a checkpoint, so that little is left for the writer's own.
// The log stays bounded on a slow disk: between any two of these comes a commit that is free to checkpoint or restart it.
func (db *DB) writeQueued(events []sweep.Event, large bool) error {
	err := db.Write(events...)
	if large && err == nil {
		db.checkpoints.TryGo(db.checkpointAside)
	}
	return err
}

func (db *DB) checkpointAside() (err error) {
	if db.aside == nil {
		db.aside, err = connect(context.Background(), db.conn.path, briefWait())
	}
	if err == nil {
		err = db.aside.exec(checkpoint)
	}
	if isBusy(err) {
		return nil
	}
	return err
}

// Settle starts on what takes Close the longest, the last checkpoint and the freeing of the log. No run may follow it.
func (db *DB) Settle() {
	db.disown()
	db.mutex.Lock()
	go func() {
		defer db.mutex.Unlock()
		if db.checkpoints.Wait() == nil {
			_ = db.conn.exec(`PRAGMA wal_checkpoint(TRUNCATE)`) // Close tries again
		}
	}()
}

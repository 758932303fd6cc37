// Package store opens the SQLite file that holds sweeps: a DB to write to it, and a Reader to ask about it.
// The command sweep shows the same file.
package store

import (
	"context"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/support/bridge"
)

// ErrClosed is the error of a DB, Reader or Run that is used after its end, or that was never opened.
var ErrClosed = database.ErrClosed

// A DB is a database that is open for writing. It is safe for concurrent use.
type DB struct{ db *database.DB }

func init() {
	bridge.Database = func(db any) *database.DB {
		if public, _ := db.(*DB); public != nil {
			return public.db
		}
		return nil
	}
}

// Open opens a database, and creates or upgrades it if need be. Once ctx ends, the DB no longer waits for other
// processes that are writing.
func Open(ctx context.Context, path string) (*DB, error) {
	db, err := database.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	return &DB{db: db}, nil
}

// Close writes what is still waiting. Tracked runs that have not ended fail, and a sweep's are pending again.
func (db *DB) Close() error {
	if db == nil || db.db == nil {
		return nil
	}
	return db.db.Close()
}

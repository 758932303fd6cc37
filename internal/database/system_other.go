//go:build !linux

package database

import "github.com/gofrs/flock"

// holdLock creates a file and locks it until it is closed.
func holdLock(path string) (*flock.Flock, error) {
	lock := flock.New(path, flock.SetPermissions(0o644))
	return lock, lock.Lock()
}

// isUnlocked is false if that cannot be told.
func isUnlocked(path string) bool { return hasNoFlock(path) }

// startSync does nothing, since only Linux can start a sync without waiting for it.
func (db *DB) startSync() {}

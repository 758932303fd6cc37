package database

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/sweep/sweep/internal/record"
)

// An owner is a process that runs something, as others see it. It holds a lock on a file of its own,
// which the system drops when it dies, however that happens.
type owner struct {
	id   int64
	lock io.Closer
}

const lockInfix = "-lock-"

func (c *conn) lockPath(token string) string { return c.path + lockInfix + filepath.Base(token) }

// hasNoFlock is false if that cannot be told.
func hasNoFlock(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return free || errors.Is(err, fs.ErrNotExist)
}

// owners divides the owners by whether their lock is free.
func (c *conn) owners(isFree func(path string) bool) (living, dead []int64, err error) {
	err = c.each(context.Background(), `SELECT id, token FROM owner`, nil, func(r row) error {
		if isFree(c.lockPath(r.text(1))) {
			dead = append(dead, r.int(0))
		} else {
			living = append(living, r.int(0))
		}
		return nil
	})
	return living, dead, err
}

// own registers this process as an owner, and releases those that have died. It runs inside a transaction.
func (db *DB) own() error {
	if err := db.releaseDead(); err != nil {
		return err
	}
	if db.owner == nil {
		lock, err := holdLock(db.conn.lockPath(db.token))
		if err != nil {
			return err
		}
		db.owner = &owner{lock: lock}
	}
	// The row is looked up each time, because a transaction that fails takes it away again.
	found, err := db.conn.first(`SELECT id FROM owner WHERE token = ?`, db.token)
	if found == nil && err == nil {
		found, err = db.conn.first(`INSERT INTO owner (token) VALUES (?) RETURNING id`, db.token)
	}
	if err != nil {
		return err
	}
	db.owner.id = found.int(0)
	return nil
}

// releaseDead runs inside a transaction, so no other process is between making its lock file and locking it.
func (db *DB) releaseDead() error {
	_, dead, err := db.conn.owners(isUnlocked)
	if err != nil {
		return err
	}
	for _, id := range dead {
		if err := db.release(id); err != nil {
			return err
		}
	}
	if len(dead) > 0 || db.owner == nil {
		db.removeFreeLocks()
	}
	return nil
}

// removeFreeLocks also finds the file of a process that died before it had a row, or after.
func (db *DB) removeFreeLocks() {
	folder, name := filepath.Split(db.conn.path)
	entries, _ := os.ReadDir(folder) // a lock file that stays does no harm
	for _, entry := range entries {
		token, isLock := strings.CutPrefix(entry.Name(), name+lockInfix)
		path := db.conn.lockPath(token)
		if isLock && len(token) == tokenLength && fileSize(path) == 0 && isUnlocked(path) {
			_ = os.Remove(path)
		}
	}
}

// release ends an owner. Its tracked runs fail, since nobody can resume them, and its other runs are pending again.
func (db *DB) release(owner int64) error {
	tracked, err := column[int64](db.conn, `
		SELECT r.id FROM run r JOIN config c ON c.id = r.config_id JOIN problem p ON p.id = c.problem_id
		JOIN sweep s ON s.id = p.sweep_id WHERE r.owner_id = ? AND s.method = ?`, owner, TrackMethod)
	if err != nil {
		return err
	}
	var events []record.Event
	for _, run := range tracked {
		end := record.EndOf(errors.New("the process that tracked it ended first"))
		events = append(events, record.Event{Run: run, End: &end})
	}
	if err := db.write(events); err != nil {
		return err
	}
	for _, statement := range []string{
		`UPDATE run SET status = 'pending', owner_id = NULL WHERE owner_id = ?`,
		`UPDATE sweep SET owner_id = NULL WHERE owner_id = ?`,
		`DELETE FROM owner WHERE id = ?`,
	} {
		if err := db.conn.exec(statement, owner); err != nil {
			return err
		}
	}
	return nil
}

// disown releases this process. If that cannot be written, the lock's release says the same to every reader.
func (db *DB) disown() error {
	if db.owner == nil {
		return nil
	}
	_ = db.transact(func() error { return db.release(db.owner.id) })
	err := db.owner.lock.Close()
	_ = os.Remove(db.conn.lockPath(db.token)) // another process may have seen it free first
	return err
}

// timestamp is NULL for the zero time.
func timestamp(t time.Time) any {
	if t.IsZero() {
		return nil
	}
	return t.UTC().Format("2006-01-02T15:04:05.000Z")
}

package store

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// An owner is this process as others see it. The system drops its lock when it dies, however that happens.
type owner struct {
	id    int64
	token string
	lock  *flock.Flock
}

func (c *conn) lockPath(token string) string { return c.path + "-lock-" + filepath.Base(token) }

func (o *owner) unlock() error { return errors.Join(o.lock.Close(), os.Remove(o.lock.Path())) }

// deadOwners maps the owners whose processes are gone to their lock files.
func (c *conn) deadOwners() (map[int64]string, error) {
	var id int64
	var token string
	dead := map[int64]string{}
	return dead, c.each(context.Background(), `SELECT id, token FROM owner`, nil, []any{&id, &token}, func() {
		lock := flock.New(c.lockPath(token), flock.SetFlag(os.O_RDONLY))
		defer lock.Close()
		if free, err := lock.TryRLock(); free || errors.Is(err, fs.ErrNotExist) {
			dead[id] = lock.Path()
		}
	})
}

// buryDead makes the runs of dead processes pending again.
func (db *DB) buryDead() error {
	dead, err := db.conn.deadOwners()
	for id, path := range dead {
		err = errors.Join(err, db.release(id))
		_ = os.Remove(path) // a copy of the database has no lock files
	}
	return err
}

// own registers this process, once. It runs inside a transaction.
func (db *DB) own() error {
	if err := db.buryDead(); err != nil {
		return err
	}
	if db.owner == nil {
		token := rand.Text()[:10]
		lock := flock.New(db.conn.lockPath(token), flock.SetPermissions(0o644))
		if err := lock.Lock(); err != nil {
			return err
		}
		db.owner = &owner{token: token, lock: lock}
	}
	// The row is looked up each time, because a transaction that fails takes it away again.
	token := db.owner.token
	if err := db.conn.exec(`INSERT INTO owner (token) SELECT ?1 WHERE ?1 NOT IN (SELECT token FROM owner)`, token); err != nil {
		return err
	}
	return db.conn.one(`SELECT id FROM owner WHERE token = ?`, []any{token}, &db.owner.id)
}

func (db *DB) release(owner int64) error {
	return db.conn.exec(`
		UPDATE run SET status = 'failed', error = 'the process that tracked it ended first', owner_id = NULL
		WHERE owner_id = ?1 AND (
			SELECT method FROM config c JOIN problem p ON p.id = c.problem_id JOIN sweep s ON s.id = p.sweep_id WHERE c.id = config_id
		) = 'track';
		UPDATE run SET status = 'pending', owner_id = NULL WHERE owner_id = ?1;
		UPDATE sweep SET owner_id = NULL WHERE owner_id = ?1;
		DELETE FROM owner WHERE id = ?1`, owner, owner, owner, owner)
}

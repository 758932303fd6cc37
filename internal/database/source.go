package database

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"

	"github.com/sweep/sweep/internal/support/input"
)

// A Source is an SQLite file to import, ours or another program's. Reading it changes nothing, and leaves no file.
type Source struct {
	conn   *conn
	isOurs bool
	// unlocked describes the file as it was opened, if no lock keeps a writer away.
	unlocked fs.FileInfo
}

// OpenSource opens a file. Its queries all see one state of it.
func OpenSource(ctx context.Context, path string) (*Source, error) {
	resolved, err := realPath(path)
	if err != nil {
		return nil, err
	}
	s := &Source{}
	options := url.Values{"mode": {"ro"}, "readonly_shm": {"1"}, "_busy_timeout": {"10000"}}
	// SQLite would create the log and its index. Where either is missing, no writer is at work.
	if usesLog(resolved) && (!exists(resolved+"-wal") || !exists(resolved+"-shm")) {
		options = withoutSharedMemory(resolved)
		s.unlocked, err = os.Stat(resolved)
		if err != nil {
			return nil, err
		}
	}
	s.conn, err = connect(resolved, options)
	if err != nil {
		return nil, explainSource(path, err)
	}
	if err := whileBusy(ctx, s.begin); err != nil {
		return nil, errors.Join(explainSource(path, err), s.conn.Close())
	}
	return s, nil
}

// usesLog reports whether the header of an SQLite file asks for a write-ahead log.
func usesLog(path string) bool {
	const (
		versionOffset = 18
		logVersion    = 2
	)
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	header := make([]byte, versionOffset+1)
	_, err = io.ReadFull(file, header)
	return err == nil && header[versionOffset] == logVersion
}

func (s *Source) begin() error {
	if err := s.conn.exec(`BEGIN`); err != nil {
		return err
	}
	found, err := s.conn.first(`SELECT application_id, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id`)
	if err != nil {
		_ = s.conn.exec(`ROLLBACK`) // the first error says more
		return err
	}
	s.isOurs = found.int(0) == applicationID
	return nil
}

// explainSource keeps a fault of the source from being taken for one of the database that it goes into.
func explainSource(path string, err error) error {
	switch {
	case hasCode(err, codeReadonly):
		return input.Errorf("%s was left in the middle of a change; open it once with the program that wrote it", path)
	case hasCode(err, codeNotADB, codeCorrupt, codeError, codeCantOpen), errors.Is(err, errMalformed):
		return input.Errorf("%s is damaged, or not a database: %s", path, err.Error())
	}
	return err
}

// IsOurs reports whether sweep wrote the file.
func (s *Source) IsOurs() bool { return s.isOurs }

// Each visits the rows of a query. Values are nil, int64, float64, string or []byte, and valid during the visit.
func (s *Source) Each(ctx context.Context, query string, visit func(values []any) error) error {
	var values []any
	err := s.conn.each(ctx, query, nil, func(r row) error {
		values = values[:0]
		for _, value := range r {
			values = append(values, value)
		}
		return visit(values)
	})
	if err != nil {
		return explainSource(s.conn.path, err)
	}
	return s.checkUnchanged()
}

func (s *Source) checkUnchanged() error {
	if s.unlocked == nil {
		return nil
	}
	now, err := os.Stat(s.conn.path)
	if err == nil && (now.Size() != s.unlocked.Size() || !now.ModTime().Equal(s.unlocked.ModTime())) {
		return fmt.Errorf("%s changed while it was being read; try again", s.conn.path)
	}
	return err
}

// Close closes the source.
func (s *Source) Close() error { return s.conn.Close() }

// copyTo writes one of our databases to a new file, in the current format and with no run running.
func (s *Source) copyTo(path string) error {
	if _, err := s.conn.format(); err != nil {
		return err
	}
	c, err := connect(path, url.Values{"_synchronous": {"OFF"}})
	if err != nil {
		return err
	}
	c.path = s.conn.path
	private := newDB(c)
	err = private.fillFrom(s)
	return errors.Join(explainSource(c.path, err), private.closeConn())
}

func (db *DB) fillFrom(s *Source) error {
	if err := copyAndUpgrade(db.conn, s.conn); err != nil {
		return err
	}
	if err := s.checkUnchanged(); err != nil {
		return err
	}
	if err := db.conn.checkIntegrity(); err != nil {
		return err
	}
	if err := db.conn.checkContent(); err != nil {
		return err
	}
	owners, err := column[int64](db.conn, `SELECT id FROM owner UNION SELECT owner_id FROM run WHERE owner_id NOTNULL`)
	if err != nil {
		return err
	}
	for _, owner := range owners {
		if err := db.release(owner); err != nil {
			return err
		}
	}
	return nil
}

// checkContent refuses values that would break the queries of the database that they go into.
func (c *conn) checkContent() error {
	found, err := c.first(`
		SELECT 1 FROM config WHERE json_type(params) != 'object'
		UNION ALL SELECT 1 FROM run WHERE json_type(final) != 'object'
		UNION ALL SELECT 1 FROM origin WHERE json_type(logged) != 'object' OR NOT json_valid(command)
		UNION ALL SELECT 1 FROM code WHERE NOT json_valid(files)
		UNION ALL SELECT 1 FROM problem WHERE NOT json_valid(command)`)
	if err != nil {
		return err
	}
	if found != nil {
		return errMalformed
	}
	problems, err := column[int64](c, `SELECT id FROM problem`)
	if err != nil {
		return err
	}
	for _, problem := range problems {
		s, err := c.scorerOf(problem)
		if err != nil || len(s.asked) == 0 || len(s.resolved) == 0 {
			return errMalformed
		}
	}
	return nil
}

package database

import (
	"embed"
	"fmt"
	"io/fs"

	"github.com/sweep/sweep/internal/support/input"
)

// migrations holds the scripts of each format, which start with its number and run in the order of their names. One of
// them is the format's whole schema, which is all that a new database needs. Those of a released format never change.
//
//go:embed migrations/*.sql
var migrations embed.FS

// currentFormat is what this release writes. A database has its own as user_version.
const currentFormat = 2

// applicationID marks a file as ours. It spells "swep".
const applicationID = 0x73776570

// format returns that of one of our databases, or 0 for an empty file. It refuses anything else.
func (c *conn) format() (int, error) {
	found, err := c.first(`SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
		FROM pragma_application_id, pragma_user_version`)
	if err != nil {
		return 0, err
	}
	id := found.int(0)
	format := int(found.int(1))
	isEmpty := id == 0 && format == 0 && found.int(2) == 0
	switch {
	case id != applicationID && !isEmpty:
		return 0, input.Errorf("%s is another program's SQLite database; choose a different file with --db", c.path)
	case format < 0:
		return 0, errMalformed
	case format > currentFormat:
		return 0, input.Errorf("%s has format %d, from a newer sweep; this one reads up to format %d",
			c.path, format, currentFormat)
	}
	return format, nil
}

// migrate brings the database up to the current format. It runs inside one transaction, so an upgrade that is killed
// leaves the old format. Foreign keys must be off.
func (db *DB) migrate() error {
	from, err := db.conn.format() // another process may have got there first
	if err != nil || from == currentFormat {
		return err
	}
	for _, name := range scriptsFrom(from) {
		script, err := migrations.ReadFile(name)
		if err != nil {
			return err
		}
		if err := db.conn.script(string(script)); err != nil {
			return err
		}
	}
	stamp := fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, currentFormat)
	if err := db.conn.script(stamp); err != nil || from == 0 {
		return err
	}
	if err := db.maskStored(); err != nil {
		return err
	}
	return db.deriveAll()
}

// scriptsFrom names the scripts that bring a database of a format up to date. An empty one has format 0.
func scriptsFrom(format int) []string {
	var patterns []string
	if format == 0 {
		patterns = []string{fmt.Sprintf("migrations/%03d_*schema.sql", currentFormat)}
	}
	for next := format + 1; format > 0 && next <= currentFormat; next++ {
		patterns = append(patterns, fmt.Sprintf("migrations/%03d_*.sql", next))
	}
	var scripts []string
	for _, pattern := range patterns {
		names, _ := fs.Glob(migrations, pattern) // the pattern is valid
		scripts = append(scripts, names...)
	}
	return scripts
}

// errOlderProcess keeps an upgrade from pulling the tables away under a sweep that is running.
type errOlderProcess struct{ path string }

func (e errOlderProcess) Error() string {
	return fmt.Sprintf("an older sweep is still writing to %s, so it cannot be upgraded yet; "+
		"let that finish, or stop it", e.path)
}

// checkNoOlderProcess looks for the kind of lock that the owners of format 1 hold.
func (c *conn) checkNoOlderProcess() error {
	if format, err := c.format(); err != nil || format != 1 {
		return err
	}
	living, _, err := c.owners(hasNoFlock)
	if err == nil && len(living) > 0 {
		return errOlderProcess{path: c.path}
	}
	return err
}

package database

import (
	"context"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/sweepfile"
)

// latestVersion is the SQL for the runs r of a program's latest version, with their origins o.
// It takes versionArgs.
const latestVersion = `run r JOIN config c ON c.id = r.config_id LEFT JOIN origin o ON o.run_id = r.id
	WHERE c.problem_id = (
		SELECT max(p.id) FROM problem p JOIN sweep s ON s.id = p.sweep_id
		WHERE s.name = ?1 AND p.task = ?2 AND p.command = ?3
	)`

func versionArgs(spec *sweepfile.Spec, more ...any) []any {
	return append([]any{spec.Name, spec.Label().Name, commandOf(spec.Command)}, more...)
}

// A Version is the state of a program's latest version.
type Version struct {
	// OtherCode holds the code of its finished runs where that is not today's, unless the user has said that they
	// still count.
	OtherCode []record.Code
	// Over is set if it has runs, and all of them have ended.
	Over bool
}

// Version compares a program's latest version with the code that has the hash.
func (db *DB) Version(spec *sweepfile.Spec, hash string) (Version, error) {
	var version Version
	err := db.look(func() error {
		over, err := db.conn.first(`SELECT min(r.outcome IS NOT NULL) FROM `+latestVersion, versionArgs(spec)...)
		if err != nil {
			return err
		}
		version = Version{Over: over.bool(0)}
		query := `SELECT hash, files FROM code WHERE hash IN (SELECT o.code FROM ` + latestVersion + `
			AND r.status IN ('completed', 'diverged', 'pruned') AND o.code != ?4 AND o.kept_for IS NOT ?4)`
		return db.conn.each(context.Background(), query, versionArgs(spec, hash), func(r row) error {
			code := record.Code{Hash: r.text(0)}
			err := r.decode(1, &code.Files)
			version.OtherCode = append(version.OtherCode, code)
			return err
		})
	})
	return version, err
}

// KeepFor records that a program's finished runs still count under the code that has the hash.
func (db *DB) KeepFor(spec *sweepfile.Spec, hash string) error {
	return db.change(func() error {
		statement := `UPDATE origin SET kept_for = ?4 WHERE run_id IN (SELECT r.id FROM ` + latestVersion + `)`
		return db.conn.exec(statement, versionArgs(spec, hash)...)
	})
}

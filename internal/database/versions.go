package database

import (
	"context"
	"os"
	"time"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/paths"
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
	// Spec is the text of the latest sweep file that described it. Its secrets are masked, unless it is today's.
	Spec string
	// Over is set if it has runs, and all of them have ended.
	Over bool
	// Runs holds those that have started.
	Runs []EarlierRun
}

// An EarlierRun is a run with what it was given when it last started.
type EarlierRun struct {
	record.Run
	Params  string // JSON
	Command []string
	Code    *record.Code // runs with the same code share it
	// IsKept is set if the user has said that it still counts under today's code.
	IsKept bool
}

// IsFinished reports whether the run has a result.
func (r *EarlierRun) IsFinished() bool {
	return r.Status == record.Completed || r.Status == record.Diverged || r.Status == record.Pruned
}

// Version describes a program's latest version, as it stands to the code that has the hash.
func (db *DB) Version(spec *sweepfile.Spec, hash string) (Version, error) {
	var version Version
	err := db.look(func() error {
		query := `SELECT min(r.outcome IS NOT NULL), (SELECT spec FROM problem WHERE id = c.problem_id) FROM `
		found, err := db.conn.first(query+latestVersion, versionArgs(spec)...)
		if err != nil {
			return err
		}
		version = Version{Over: found.bool(0), Spec: found.text(1)}
		if version.Spec == sweepfile.MaskedText(spec.Text) {
			version.Spec = spec.Text
		}
		version.Runs, err = db.earlierRuns(spec, hash)
		return err
	})
	return version, err
}

func (db *DB) earlierRuns(spec *sweepfile.Spec, hash string) ([]EarlierRun, error) {
	codes := map[string]*record.Code{}
	query := `SELECT hash, files FROM code WHERE hash IN (SELECT o.code FROM ` + latestVersion + `)`
	err := db.conn.each(context.Background(), query, versionArgs(spec), func(r row) error {
		code := &record.Code{Hash: r.text(0)}
		codes[code.Hash] = code
		return r.decode(1, &code.Files)
	})
	if err != nil {
		return nil, err
	}
	var runs []EarlierRun
	query = `SELECT r.id, r.uid, r.seed, r.status, c.params, o.code, o.command, o.kept_for IS ?4
		FROM ` + latestVersion + ` AND o.code IS NOT NULL`
	err = db.conn.each(context.Background(), query, versionArgs(spec, hash), func(r row) error {
		run := EarlierRun{
			Run:    record.Run{ID: r.int(0), UID: r.text(1), Seed: r.int(2), Status: record.Status(r.text(3))},
			Params: r.text(4),
			Code:   codes[r.text(5)],
			IsKept: r.bool(7),
		}
		err := r.decode(6, &run.Command)
		runs = append(runs, run)
		return err
	})
	return runs, err
}

// KeepFor records that a program's finished runs still count under the code that has the hash.
func (db *DB) KeepFor(spec *sweepfile.Spec, hash string) error {
	return db.change(func() error {
		statement := `UPDATE origin SET kept_for = ?4 WHERE run_id IN (SELECT r.id FROM ` + latestVersion + `)`
		return db.conn.exec(statement, versionArgs(spec, hash)...)
	})
}

// StartAfresh makes runs pending with no points, output or files, so that none resumes from what other code has left.
// Their files are set aside, and it returns where.
func (c *Claim) StartAfresh(runs []*record.Run) (aside []string, err error) {
	for _, run := range runs {
		folder, err := c.db.setAside(run.UID)
		if err != nil {
			return nil, err
		}
		if folder != "" {
			aside = append(aside, folder)
		}
		if err := paths.RemoveAll(c.db.Log(run.UID)); err != nil {
			return nil, err
		}
		if err := c.Record(record.Event{Run: run.ID, Started: time.Now()}); err != nil { // which drops its points
			return nil, err
		}
	}
	return aside, c.Reset(runs)
}

// Aside returns the folder for the files that a run wrote under earlier code.
func (f Files) Aside(uid string) string { return f.Folder(uid) + ".earlier" }

// setAside returns "" if the run has no files.
func (f Files) setAside(uid string) (string, error) {
	if entries, _ := os.ReadDir(f.Folder(uid)); len(entries) == 0 {
		return "", nil
	}
	if err := paths.RemoveAll(f.Aside(uid)); err != nil {
		return "", err
	}
	return f.Aside(uid), os.Rename(f.Folder(uid), f.Aside(uid))
}

package database

import (
	"maps"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/param"
)

// writeNotes stores what an event says of a run apart from its points: its origin, tags and logged parameters.
func (b *batch) writeNotes(run *activeRun, event *record.Event) error {
	if event.Origin != nil {
		if err := b.writeOrigin(run.id, event.Origin); err != nil {
			return err
		}
	}
	for name, value := range event.Tags {
		masked := b.db.secrets.Named(name, value)
		if err := b.db.conn.exec(`REPLACE INTO tag VALUES (?, ?, ?)`, run.id, name, masked); err != nil {
			return err
		}
	}
	if len(event.Logged) > 0 {
		return b.db.writeLogged(run, event.Logged)
	}
	return nil
}

// writeOrigin also forgets what an earlier start of the run logged.
func (b *batch) writeOrigin(run int64, origin *record.Origin) error {
	var hash, dirty any
	if code := origin.Code; code != nil {
		hash = code.Hash
		if code != b.code {
			b.code = code
			if err := b.db.conn.exec(`INSERT OR IGNORE INTO code VALUES (?, ?)`, hash, jsonOf(code.Files)); err != nil {
				return err
			}
		}
	}
	if origin.Commit != "" {
		dirty = origin.Dirty
	}
	return b.db.conn.exec(`REPLACE INTO origin (run_id, command, host, git_commit, git_dirty, code)
		VALUES (?, ?, ?, ?, ?, ?)`, run, jsonOf(origin.Command), origin.Host, nullIfEmpty(origin.Commit), dirty, hash)
}

// writeLogged adds parameters that a program reported. Those of a tracked run decide its config, and the first value
// that it gave for a name stands, which is that of its flag.
func (db *DB) writeLogged(run *activeRun, logged param.Values) error {
	stored, err := db.conn.first(`SELECT (SELECT logged FROM origin WHERE run_id = ?)`, run.id)
	if err != nil {
		return err
	}
	earlier := param.FromJSON(stored.text(0))
	merged := maps.Clone(earlier)
	maps.Copy(merged, logged)
	if run.tracked {
		maps.Copy(merged, earlier)
	}
	err = db.conn.exec(`INSERT INTO origin (run_id, logged) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET logged = ?2`,
		run.id, merged.JSON())
	if err != nil || !run.tracked {
		return err
	}
	return db.placeTracked(run)
}

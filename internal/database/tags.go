package database

import (
	"maps"
	"slices"
	"strings"
)

// Tag gives the runs some tags, also while they run. An empty value removes the tag.
func (db *DB) Tag(runs []int64, tags map[string]string) error {
	return db.change(func() error {
		list := jsonOf(runs)
		for _, name := range slices.Sorted(maps.Keys(tags)) {
			if err := db.setTag(list, name, tags[name]); err != nil {
				return err
			}
		}
		return db.noteTagged(runs)
	})
}

// noteTagged marks the rankings of the runs as changed, since those may select by tag.
func (db *DB) noteTagged(runs []int64) error {
	return db.conn.exec(`UPDATE problem SET revision = revision + 1 WHERE id IN (
		SELECT c.problem_id FROM run r JOIN config c ON c.id = r.config_id WHERE r.id`+inList+`)`, jsonOf(runs))
}

func (db *DB) setTag(runs, name, value string) error {
	if value == "" {
		return db.conn.exec(`DELETE FROM tag WHERE run_id`+inList+` AND name = ?2`, runs, name)
	}
	return db.conn.exec(`REPLACE INTO tag (run_id, name, value) SELECT id, ?2, ?3 FROM run WHERE id`+inList,
		runs, name, db.secrets.Named(name, value))
}

// WithTags narrows a Filter's Where to the runs that have all the tags, each given as NAME or NAME=VALUE.
// Since tags are then part of the condition, a ranking counts a config only if all its runs have them.
func WithTags(where string, tags []string) string {
	if len(tags) == 0 {
		return where
	}
	var conditions []string
	for _, tag := range tags {
		name, value, hasValue := strings.Cut(tag, "=")
		matches := `name = ` + sqlText(name)
		if hasValue {
			matches += ` AND value = ` + sqlText(value)
		}
		conditions = append(conditions, `id IN (SELECT run_id FROM tag WHERE `+matches+`)`)
	}
	if own := strings.Trim(where, "; \t\n"); own != "" {
		conditions = append(conditions, "("+own+"\n)") // the new line ends a comment
	}
	return strings.Join(conditions, " AND ")
}

// sqlText quotes text for SQL.
func sqlText(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

package database

import (
	"cmp"
	"strings"
)

// This file copies rows from the attached source, by whatever columns the tables have.

// copyStatement returns an INSERT up to its FROM, in which the source's table must be called s.
// changes holds the SQL for the columns that are not copied as they are.
func (c *conn) copyStatement(table string, changes map[string]string) (string, error) {
	columns, err := c.columnsOf(table)
	if err != nil {
		return "", err
	}
	values := make([]string, len(columns))
	for i, name := range columns {
		values[i] = cmp.Or(changes[name], "s."+name)
	}
	insert := `INSERT INTO main.` + table + ` (` + strings.Join(columns, ", ") + `)`
	return insert + ` SELECT ` + strings.Join(values, ", "), nil
}

func (m *merge) copyRows() ([]runCopy, error) {
	err := m.db.conn.script(`
		CREATE TEMP TABLE config_map (ours INTEGER PRIMARY KEY, theirs, problem);
		CREATE TEMP TABLE run_map (ours INTEGER PRIMARY KEY, theirs, config, uid)`)
	if err != nil {
		return nil, err
	}
	copies, err := m.placeRuns()
	if err != nil {
		return nil, err
	}
	runs := m.db.bulk(`INSERT INTO temp.run_map VALUES ROWS`, 4)
	for _, c := range copies {
		if err := runs.add(c.id, c.from.id, c.config, c.uid); err != nil {
			return nil, err
		}
	}
	for _, step := range []func() error{runs.flush, m.copyConfigs, m.copyRuns, m.copyDetails, m.copyTags} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return copies, m.db.conn.script(`DROP TABLE temp.config_map; DROP TABLE temp.run_map`)
}

// execute runs a statement that may take long, so Ctrl-C ends it.
func (m *merge) execute(statement string) error {
	return m.db.conn.each(m.ctx, statement, nil, func(row) error { return nil })
}

// copyRace copies the terms from which a confirmed winner follows. If both have raced, the longer race counts.
func (m *merge) copyRace(p *listedProblem) error {
	insert, err := m.db.conn.copyStatement("race", map[string]string{"problem_id": "?2"})
	if err != nil {
		return err
	}
	return m.db.conn.exec(insert+` FROM source.race s WHERE s.problem_id = ?1
		ON CONFLICT DO UPDATE SET runs = max(runs, excluded.runs) WHERE first_seed = excluded.first_seed`,
		p.id, p.twin.id)
}

func (m *merge) copyConfigs() error {
	changes := map[string]string{"id": "m.ours", "problem_id": "m.problem", "signature": "NULL"}
	insert, err := m.db.conn.copyStatement("config", changes)
	if err != nil {
		return err
	}
	return m.execute(insert + ` FROM temp.config_map m CROSS JOIN source.config s ON s.id = m.theirs`)
}

// copyRuns changes a twin in place, so that it keeps its number and its tags.
func (m *merge) copyRuns() error {
	changes := map[string]string{"id": "m.ours", "config_id": "m.config", "uid": "m.uid"}
	insert, err := m.db.conn.copyStatement("run", changes)
	if err != nil {
		return err
	}
	columns, err := m.db.conn.columnsOf("run")
	if err != nil {
		return err
	}
	var updates []string
	for _, name := range columns {
		if name != "id" {
			updates = append(updates, name+" = excluded."+name)
		}
	}
	return m.execute(insert + ` FROM temp.run_map m CROSS JOIN source.run s ON s.id = m.theirs WHERE true
		ON CONFLICT (id) DO UPDATE SET ` + strings.Join(updates, ", "))
}

// copyDetails fills every table that is about a run, but for its tags, and its files, which are listed anew.
func (m *merge) copyDetails() error {
	err := m.execute(`INSERT OR IGNORE INTO main.code SELECT * FROM source.code WHERE hash IN (
		SELECT o.code FROM temp.run_map m CROSS JOIN source.origin o ON o.run_id = m.theirs)`)
	if err != nil {
		return err
	}
	tables, err := column[string](m.db.conn, `SELECT t.name FROM main.sqlite_schema t, pragma_table_info(t.name) c
		WHERE t.type = 'table' AND c.name = 'run_id' AND t.name != 'tag'`)
	if err != nil {
		return err
	}
	for _, table := range tables {
		if err := m.copyDetail(table); err != nil {
			return err
		}
	}
	return nil
}

func (m *merge) copyDetail(table string) error {
	if m.result.Updated > 0 {
		if err := m.execute(`DELETE FROM main.` + table + ` WHERE run_id IN (SELECT ours FROM run_map)`); err != nil {
			return err
		}
	}
	if table == "file" {
		return nil
	}
	insert, err := m.db.conn.copyStatement(table, map[string]string{"run_id": "m.ours"})
	if err != nil {
		return err
	}
	return m.execute(insert + ` FROM temp.run_map m CROSS JOIN source.` + table + ` s ON s.run_id = m.theirs`)
}

// copyTags also gives the runs that were here the tags that they lack. A tag that they have keeps its value.
func (m *merge) copyTags() error {
	const insert = `INSERT OR IGNORE INTO main.tag (run_id, name, value) SELECT m.ours, s.name, s.value
		FROM temp.run_map m CROSS JOIN source.tag s ON s.run_id = m.theirs`
	if err := m.execute(insert); err != nil {
		return err
	}
	known := m.db.bulk(`INSERT OR IGNORE INTO temp.run_map (ours, theirs) VALUES ROWS`, 2)
	for _, run := range m.theirs.runs {
		if run.isWanted() {
			continue
		}
		if err := known.add(run.twin.id, run.id); err != nil {
			return err
		}
	}
	if err := known.flush(); err != nil {
		return err
	}
	tagged, err := column[int64](m.db.conn, insert+` RETURNING run_id`)
	if err != nil {
		return err
	}
	m.result.Tags = len(tagged)
	return m.db.noteTagged(tagged)
}

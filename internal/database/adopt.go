package database

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/sweepfile"
)

// AdoptImported lets a sweep file continue the imported search of its name, if there is one that no file has
// continued yet. The imported runs then count as runs of the file's command.
func (db *DB) AdoptImported(spec *sweepfile.Spec) error {
	return db.change(func() error {
		found, err := db.conn.first(`SELECT s.id, p.id, s.objectives FROM sweep s JOIN problem p ON p.sweep_id = s.id
			WHERE s.name = ? AND p.command = ?`, spec.Name, noCommand)
		if err != nil || found == nil {
			return err
		}
		var imported objective.List
		if err := found.decode(2, &imported); err != nil {
			return err
		}
		if err := checkContinues(spec, imported); err != nil {
			return err
		}
		return db.adopt(spec, found.int(0), found.int(1), imported[0].Metric)
	})
}

// checkContinues makes sure that old and new runs are scored by the same thing.
func checkContinues(spec *sweepfile.Spec, imported objective.List) error {
	refuse := func(key, remedy string) error {
		err := fmt.Errorf("the name %q belongs to an imported study; to continue that, %s", spec.Name, remedy)
		return spec.Blame(err, key)
	}
	asked := spec.Objectives[0]
	study := imported[0]
	switch {
	case spec.Command == nil:
		return refuse("name", "give the command that it ran")
	case asked.Metric == "":
		return refuse("name", "set metric to the name under which the program reports the study's value")
	case asked.Metric != study.Metric && study.Metric != objective.Unnamed:
		return refuse("metric", "set metric = "+scalar.Literal(study.Metric))
	case asked.Goal != study.Goal:
		return refuse("goal", "set goal = "+scalar.Literal(string(study.Goal)))
	}
	for _, o := range spec.Objectives[1:] {
		if !slices.Contains(imported.Metrics(), o.Metric) {
			return refuse("metric", "leave out "+scalar.Literal(o.Metric)+", which its trials lack")
		}
	}
	return nil
}

func (db *DB) adopt(spec *sweepfile.Spec, sweep, problem int64, importedMetric string) error {
	err := db.conn.exec(`UPDATE sweep SET path = ?, folder_id = ? WHERE id = ?`,
		db.conn.storedPath(spec.Path), folderID(filepath.Dir(spec.Path)), sweep)
	if err != nil {
		return err
	}
	err = db.conn.exec(`UPDATE problem SET task = ?, command = ?, reading = ? WHERE id = ?`,
		spec.Label().Name, commandOf(spec.Command), spec.Reading(), problem)
	if err != nil {
		return err
	}
	if metric := spec.Objectives[0].Metric; metric != importedMetric {
		if err := db.renameSeries(problem, importedMetric, metric); err != nil {
			return err
		}
	}
	if err := db.setObjectives(sweep, spec.Objectives); err != nil {
		return err
	}
	return db.forgetUnreported(problem)
}

// renameSeries renames a metric in all of a problem's runs.
func (db *DB) renameSeries(problem int64, from, to string) error {
	runs, err := column[int64](db.conn, `SELECT r.id FROM config c JOIN run r ON r.config_id = c.id
		WHERE c.problem_id = ?`, problem)
	if err != nil {
		return err
	}
	events, err := db.endsAgain(runs)
	if err != nil {
		return err
	}
	for i := range events {
		series, err := db.conn.series(context.Background(), events[i].Run, from)
		if err != nil {
			return err
		}
		series.Name = to
		events[i].Series = []record.Series{{Name: from, Replaces: true}, series}
	}
	return db.write(events)
}

package database_test

import (
	"bytes"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gofrs/flock"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/internal/support/testkit"
)

// Each format's fixtures were written by the release that had it, and never change.
var fixtures = []string{"testdata/format-1/sweep.db", "testdata/format-1-small.db"}

func TestReleasedMigrationsNeverChange(t *testing.T) {
	script := bytes.ReplaceAll(read(t, "migrations/001_schema.sql"), []byte("\r\n"), []byte("\n"))
	if sum := fmt.Sprintf("%.8x", sha256.Sum256(script)); sum != "52a8793e8779be9a" {
		t.Errorf("its hash is %s", sum)
	}
}

// asWritten answers a query with no upgrade.
func asWritten(t *testing.T, path, query string) string {
	db, err := sql.Open("sqlite3", path)
	testkit.Check(t, err)
	defer db.Close()
	var answer string
	testkit.Check(t, db.QueryRow(query).Scan(&answer))
	return answer
}

// publicRows holds a query for all that each public name showed in format 1, but for a tracked run's seed,
// which was among its config's parameters.
var publicRows = []string{
	`SELECT json_group_array(json_array(name, method, metric, goal, status, spec, path, created_at))
		FROM (SELECT * FROM sweeps ORDER BY name)`,
	`SELECT json_group_array(json_array(id, sweep, task, data, version, config_id, optimizer, lr, batch_size, epochs,
		params, coalesce(params ->> 'seed', seed), status, steps, loss, val_loss, best_val_loss, best_step,
		final, seconds, started_at, error, command, host, git_commit, git_dirty, code,
		(SELECT group_concat(key || value ORDER BY key) FROM json_each(tags))
		)) FROM (SELECT * FROM runs ORDER BY id)`,
	`SELECT json_group_array(json_array(id, sweep, task, data, version, json_remove(params, '$.seed'), runs, diverged,
		round(loss, 12), round(val_loss, 12))) FROM (SELECT * FROM configs ORDER BY id)`,
	`SELECT json_group_array(json_array(run_id, step, loss, val_loss, val_accuracy, val_rmse, x, y))
		FROM (SELECT * FROM history ORDER BY 1, 2)`,
	`SELECT json_group_array(json_array(run_id, name, step, value)) FROM (SELECT * FROM metrics ORDER BY 1, 2, 3)`,
}

func TestFormat1OpensWhole(t *testing.T) {
	for _, fixture := range fixtures {
		original := copyAlone(t, fixture)
		lab := copyAlone(t, fixture)
		for _, query := range publicRows {
			lab.Expect(query, "[["+asWritten(t, original.Path, query)+"]]")
		}
		lab.Expect(`PRAGMA foreign_key_check`, "[]")
		const schema = `SELECT name, sql FROM sqlite_schema WHERE name != 'sqlite_sequence' ORDER BY 1`
		lab.Expect(schema, fmt.Sprint(smallLab(t).Rows(schema)))
		lab.Start(small, &train.Runner{}, 1)
		lab.Expect(`SELECT count(*) FROM runs WHERE sweep = 'test' AND status = 'completed'`, "[[4]]")
	}
}

func TestAnUpgradeKeepsIdsThatWereUsedAndMendsWhatWasDerived(t *testing.T) {
	lab := copyAlone(t, fixtures[0])
	alter(t, lab.Path, `UPDATE sqlite_sequence SET seq = 500 WHERE name = 'run';
		UPDATE run SET best_val_loss = 0.001 WHERE id = 101;
		UPDATE run SET status = 'failed', error = 'never reported x; it reported loss' WHERE id = 90;
		UPDATE run SET status = 'running', owner_id = 77, steps = NULL WHERE id = 91;
		INSERT INTO owner VALUES (77, 'gone');
		INSERT INTO point VALUES (92, 'loss', 1, NULL), (92, 'f1', 9, NULL)`)
	lab.Expect(`SELECT id, status, best_val_loss, steps FROM runs WHERE id IN (90, 91, 101)`,
		"[[90 completed 2.5 4] [91 pending +Inf 4] [101 completed 0.7 1]]")
	lab.Expect(`SELECT name, step FROM metrics WHERE run_id = 92 AND value IS NULL`, "[[f1 9]]")
	lab.Start(small, &train.Runner{}, 1).Expect(`SELECT min(id) FROM runs WHERE sweep = 'test'`, "[[501]]")
}

func TestAnUpgradeWaitsForAnOlderProcessButReadingDoesNot(t *testing.T) {
	lab := copyAlone(t, fixtures[0])
	alter(t, lab.Path, `INSERT INTO owner VALUES (77, 'alive');
		UPDATE run SET status = 'running', owner_id = 77 WHERE id = 91`)
	lock := flock.New(lab.Path + "-lock-alive")
	testkit.Check(t, lock.Lock())
	defer lock.Close()

	if _, err := database.Open(t.Context(), lab.Path); err == nil || !strings.Contains(err.Error(), "an older sweep") {
		t.Errorf("got %v", err)
	}
	lab.Expect(`SELECT count(*), sum(status = 'running') FROM runs`, "[[101 1]]")
	if format := asWritten(t, lab.Path, `PRAGMA user_version`); format != "1" {
		t.Errorf("the file has format %s", format)
	}
}

func TestAnUpgradeListsTheRunsFiles(t *testing.T) {
	folder := t.TempDir()
	testkit.Check(t, os.CopyFS(folder, os.DirFS("testdata/format-1")))
	lab := &testkit.Lab{TB: t, Path: filepath.Join(folder, "sweep.db")}
	lab.Expect(`SELECT run_id, path FROM files WHERE run_id IN (90, 100)`, "[[90 model.txt] [100 reports/report.txt]]")
}

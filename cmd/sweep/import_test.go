package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/support/testkit"
)

const (
	formatOne     = "../../internal/database/testdata/format-1-small.db"
	capturedStudy = "testdata/optuna/study.db"

	savingSweep = `command = ["sh", "-c", "echo {x} > $SWEEP_RUN_DIR/model.txt; echo val_loss={x}"]
params.x = [1, 2, 3]`
)

// copyIn copies a file to the desk.
func (d *desk) copyIn(from, name string) {
	content, err := os.ReadFile(from)
	testkit.Check(d, err)
	d.write(name, string(content))
}

// fingerprints returns a hash of each plain file on the desk.
func (d *desk) fingerprints() map[string][sha256.Size]byte {
	hashes := map[string][sha256.Size]byte{}
	testkit.Check(d, fs.WalkDir(os.DirFS(d.folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			hashes[name] = sha256.Sum256([]byte(d.read(name)))
		}
		return err
	}))
	return hashes
}

// importUnchanged imports another desk's database, and checks that none of that desk's files has changed.
func (d *desk) importUnchanged(source *desk) string {
	d.Helper()
	before := source.fingerprints()
	output := d.sweep("import", source.Path)
	if after := source.fingerprints(); !maps.Equal(before, after) {
		d.Errorf("the source has changed: it had %d files, and has %d", len(before), len(after))
	}
	return output
}

func (d *desk) alter(statements string) {
	d.Helper()
	testkit.Need(d, "sqlite3", "--version")
	d.exits(0, d.launch("sqlite3", d.Path, statements))
}

func (d *desk) matching(pattern string) []string {
	paths, err := filepath.Glob(filepath.Join(d.folder, pattern))
	testkit.Check(d, err)
	return paths
}

func TestImportKeepsEveryPointAndUID(t *testing.T) {
	source := newDesk(t, "s.toml", "task = ['linear', 'beale']\nseeds = 2\nepochs = 3\nparams.lr = [0.001, 0.01, 1e9]")
	source.sweep("start", "s.toml")
	source.sweep("confirm", "s.toml", "--runs", "12")
	d := newDesk(t)
	d.importUnchanged(source)
	d.expectSameAs(source)
	for _, query := range []string{`SELECT uid FROM run UNION ALL SELECT uid FROM sweep`, `SELECT * FROM configs`} {
		d.expect(query, fmt.Sprint(source.Rows(query)))
	}
	d.expectContains(d.sweep("best", "--format", "json"), source.sweep("best", "--format", "json"))
}

func TestImportLeavesFormatOneAsItIs(t *testing.T) {
	source := newDesk(t)
	source.copyIn(formatOne, "sweep.db")
	d := newDesk(t)
	d.importUnchanged(source)
	d.expectContains(d.importUnchanged(source), "Imported 0 runs")
	d.expectSameAs(source)
}

// Both copies number their next sweep and runs alike, and format 1 has nothing else to name them by.
func TestImportTellsApartWhatCopiesOfFormatOneGaveOneUID(t *testing.T) {
	var desks []*desk
	for _, name := range []string{"here", "there"} {
		d := newDesk(t, "s.toml", "name = '"+name+"'\n"+savingSweep)
		d.sweep("start", "s.toml")
		d.alter(`UPDATE sweep SET uid = '0123abcd/' || id; UPDATE run SET uid = '0123abcd/' || id`)
		testkit.Check(t, os.Rename(d.matching("sweep.db-runs/*")[0], filepath.Join(d.Path+"-runs", "0123abcd")))
		desks = append(desks, d)
	}
	desks[0].expectContains(desks[0].importUnchanged(desks[1]), "Imported 3 runs")
	desks[1].expectContains(desks[1].importUnchanged(desks[0]), "Imported 3 runs; already here: 3")
	desks[0].expectContains(desks[0].importUnchanged(desks[1]), "Imported 0 runs; already here: 6")
	if models := desks[0].matching("sweep.db-runs/*/*/model.txt"); len(models) != 6 {
		t.Errorf("the runs have the files %v", models)
	}
}

func TestImportReadsARunningSweepAndAKilledOne(t *testing.T) {
	source := newDesk(t, "s.toml", `command = ["sh", "-c", "echo val_loss={x}; [ {x} = 1 -o -e go ] || exec sleep 100"]
params.x = [1, 2]`)
	start := source.launchSweep("start", "s.toml")
	source.untilSQL(`SELECT status = 'running' FROM runs WHERE id = 2`)
	d := newDesk(t)
	d.sweep("import", source.Path)
	d.expect(`SELECT status FROM runs`, "[[completed] [pending]]")

	source.signal(start, os.Kill, endedBySignal)
	for range 2 {
		fresh := newDesk(t)
		fresh.importUnchanged(source)
		fresh.expect(`SELECT status FROM runs`, "[[completed] [pending]]")
		testkit.Check(t, os.RemoveAll(source.Path+"-shm")) // as in a copy that has only the log
	}

	source.write("go", "")
	source.sweep("start", "s.toml")
	d.expectContains(d.importUnchanged(source), "Imported 0 runs, updated 1")
	d.expectSameAs(source)
}

func TestImportTakesNothingFromOutsideTheRunsFolder(t *testing.T) {
	source := newDesk(t, "s.toml", savingSweep, "private.txt", "private")
	source.sweep("start", "s.toml")
	folders := source.matching("sweep.db-runs/*/[123]")
	testkit.Check(t, os.RemoveAll(folders[1]))
	for link, target := range map[string]string{
		folders[0] + "/latest":   "model.txt",
		folders[0] + "/absolute": filepath.Join(source.folder, "private.txt"),
		folders[0] + "/relative": "../../../private.txt",
		folders[1]:               source.folder,
	} {
		testkit.Check(t, os.Symlink(target, link))
	}
	source.alter(`UPDATE file SET path = '../../../private.txt'`)
	d := newDesk(t)
	d.expectContains(d.importUnchanged(source), "Left out 3 items")
	d.expect(`SELECT run_id, path FROM files`, "[[1 latest] [1 model.txt] [3 model.txt]]")
}

func TestAFailedImportLeavesNothing(t *testing.T) {
	for damage, want := range map[string]string{
		`UPDATE run SET uid = '../..' WHERE id = 3`:   "no name for the folder",
		`UPDATE config SET params = '{' WHERE id = 3`: "damaged",
		`UPDATE problem SET objectives = '[]'`:        "damaged",
		`PRAGMA user_version = 99`:                    "newer sweep",
		`ALTER TABLE point DROP COLUMN time`:          "damaged",
	} {
		source := newDesk(t, "s.toml", savingSweep)
		source.sweep("start", "s.toml")
		source.alter("DROP VIEW metrics; " + damage)
		d := newDesk(t)
		d.expectContains(d.exits(exitBadInput, d.launchSweep("import", source.Path)), want)
		d.expect(`SELECT count(*) FROM sweeps`, "[[0]]")
		if left := d.matching("sweep.db-*"); left != nil {
			t.Errorf("%s left %v", damage, left)
		}
	}
}

func TestTheNextImportClearsUpAfterOneThatWasKilled(t *testing.T) {
	source := newDesk(t, "s.toml", savingSweep)
	source.sweep("start", "s.toml")
	uid := source.Value(`SELECT uid FROM run`).(string)
	// This is what a kill leaves between moving the files and committing.
	d := newDesk(t)
	for _, folder := range []string{"import-aaaaaaaaaa", uid} {
		testkit.Check(t, os.MkdirAll(filepath.Join(d.Path+"-runs", folder), 0o700))
	}
	d.write("sweep.db-runs/import-aaaaaaaaaa/moved", uid)
	d.importUnchanged(source)
	d.expect(`SELECT uid FROM run`, fmt.Sprint(source.Rows(`SELECT uid FROM run`)))
	if left := d.matching("sweep.db-runs/import-*"); left != nil {
		t.Errorf("%v is left", left)
	}
}

func expectStudies(d *desk) {
	d.expectContains(d.sweep("import", "study.db"), "left out 2 trials")
	d.expectContains(d.sweep("import", "study.db"), "Imported 0 runs; already here: 11")
	d.expect(`SELECT name, metric, goal FROM sweeps`, "[[bowl value minimize] [two accuracy maximize]]")
	d.expect(`SELECT status, steps FROM runs WHERE id <= 4`, "[[completed 4] [pruned 2] [failed 3] [diverged 5]]")
	d.expect(`SELECT tags FROM runs WHERE id = 1`,
		`[[{"folds":"[1, 2]","host":"laptop","project":"demo","trial":"0"}]]`)
	d.expect(`SELECT count(*) FROM runs WHERE abs(final ->> 'value' - pow(params ->> 'x' - 1, 2)) < 1e-12`, "[[5]]")
	d.expect(`SELECT count(*) FROM runs WHERE final ->> 'latency' = params ->> 'size'`, "[[3]]")
	d.expect(`SELECT count(*) FROM runs WHERE params ->> 'kind' NOT IN ('a', 'b', 'None', 1)`, "[[0]]")
}

func TestImportOfACapturedOptunaFile(t *testing.T) {
	d := newDesk(t)
	d.copyIn(capturedStudy, "study.db")
	before := d.read("study.db")
	expectStudies(d)
	if d.read("study.db") != before || d.matching("study.db-*") != nil {
		t.Error("the source has changed")
	}
}

func TestImportFromRealOptuna(t *testing.T) {
	testkit.Need(t, "python", "-c", "import optuna")
	d := newDesk(t)
	d.copyIn("testdata/optuna/write.py", "write.py")
	d.exits(0, d.launch("python", "write.py", "study.db"))
	expectStudies(d)
	d.exits(0, d.launch("python", "-c", `import optuna
optuna.load_study(study_name="bowl", storage="sqlite:///study.db").tell(8, 0.01)`))
	output := d.sweep("import", "study.db", "--study", "bowl", "--metric", "another_name")
	d.expectContains(output, "Imported 1 run; already here: 8")
	d.expect(`SELECT sweep, final ->> 'value' FROM runs WHERE id = 12`, "[[bowl 0.01]]")
}

func TestImportOfATensorBoardFolder(t *testing.T) {
	d := newDesk(t)
	logs := filepath.Join(d.folder, "logs")
	testkit.Check(t, os.CopyFS(logs, os.DirFS("../../internal/capture/tensorboard/testdata")))
	d.expectContains(d.sweep("import", "logs/keras/logs", "--sweep", "keras"), "Imported 1 run.")
	d.expect(`SELECT count(DISTINCT name) FROM metrics WHERE name LIKE '%epoch_loss'`, "[[2]]") // train and validation
	d.expectContains(d.sweep("import", "logs"), "Imported 4 runs; already here: 1")
	testkit.Check(t, os.Rename(logs, logs+"-moved"))
	if output := d.sweep("import", "logs-moved"); strings.Contains(output, "New sweep") {
		t.Error(output)
	}
	d.expect(`SELECT sweep, status, count(*) FROM runs GROUP BY 1, 2`, "[[keras completed 1] [logs completed 4]]")
}

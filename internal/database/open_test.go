package database_test

import (
	"bytes"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/internal/support/input"
	"github.com/sweep/sweep/internal/support/testkit"
)

const small = "task = 'logistic'\nepochs = 2\nseeds = 2\nparams.lr = [0.01, 0.1]"

func smallLab(t *testing.T) *testkit.Lab { return testkit.NewLab(t).Start(small, &train.Runner{}, 1) }

func alter(t *testing.T, path, statement string) {
	t.Helper()
	db, err := sql.Open("sqlite3", path)
	testkit.Check(t, err)
	_, err = db.Exec(statement)
	testkit.Check(t, errors.Join(err, db.Close()))
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	testkit.Check(t, err)
	return content
}

// copyAlone returns a lab with a copy of the database file, without its log.
func copyAlone(t *testing.T, path string) *testkit.Lab {
	lab := testkit.NewLab(t)
	testkit.Check(t, os.WriteFile(lab.Path, read(t, path), 0o600))
	return lab
}

func namesIn(t *testing.T, folder string) string {
	entries, err := os.ReadDir(folder)
	testkit.Check(t, err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return strings.Join(names, " ")
}

func TestOtherFilesAreRefusedAndLeftUntouched(t *testing.T) {
	for want, prepare := range map[string]func(lab *testkit.Lab){
		"another program's": func(lab *testkit.Lab) { alter(t, lab.Path, `CREATE TABLE runs (x)`) },
		"SQLite database": func(lab *testkit.Lab) {
			alter(t, lab.Path, `PRAGMA journal_mode = WAL; CREATE TABLE notes (x)`)
		},
		"from a newer": func(lab *testkit.Lab) {
			alter(t, lab.Start(small, &train.Runner{}, 1).Path, `PRAGMA user_version = 99`)
		},
		"not a database": func(lab *testkit.Lab) {
			testkit.Check(t, os.WriteFile(lab.Path, []byte(strings.Repeat("a,b\n", 500)), 0o600))
		},
		"is damaged": func(lab *testkit.Lab) {
			testkit.Check(t, os.Truncate(lab.Start(small, &train.Runner{}, 1).Path, 40000))
		},
	} {
		lab := testkit.NewLab(t)
		prepare(lab)
		before := read(t, lab.Path)
		_, writeErr := database.Open(t.Context(), lab.Path)
		_, readErr := database.Read(t.Context(), lab.Path)
		for _, err := range []error{writeErr, readErr} {
			if !input.IsError(err) || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
		}
		if files := namesIn(t, filepath.Dir(lab.Path)); !bytes.Equal(before, read(t, lab.Path)) || files != "sweep.db" {
			t.Errorf("%s: the file changed, or the folder holds %s", want, files)
		}
	}
}

func TestDamageInTheMiddleIsFoundBeforeWriting(t *testing.T) {
	const page = 16384
	lab := smallLab(t)
	file := read(t, lab.Path)
	copy(file[len(file)/2/page*page:], bytes.Repeat([]byte{0xff}, page))
	testkit.Check(t, os.WriteFile(lab.Path, file, 0o600))
	if _, err := database.Open(t.Context(), lab.Path); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("got %v", err)
	}
}

func TestAnyPathWorks(t *testing.T) {
	const name = "a b?mode=ro#c%41é.db"
	folder := t.TempDir()
	lab := &testkit.Lab{TB: t, Path: filepath.Join(folder, name)}
	lab.Start(small, &train.Runner{}, 1).Expect(`SELECT count(*) FROM runs`, "[[4]]")
	if files := namesIn(t, folder); files != name {
		t.Errorf("the folder holds %s", files)
	}
}

func TestAClosedDatabaseTakesNothing(t *testing.T) {
	db, run := tracked(testkit.NewLab(t))
	testkit.Check(t, db.Close())
	_, trackErr := db.Track("late", nil)
	event := record.Event{Run: run, Tags: map[string]string{"a": "b"}}
	for i, err := range []error{db.Record(event), db.Write(event), db.Sync(), trackErr} {
		if !errors.Is(err, database.ErrClosed) {
			t.Errorf("call %d: %v", i, err)
		}
	}
}

// After a power cut SQLite would discard the log of a file that is still empty.
func TestSyncFillsANewFile(t *testing.T) {
	lab := testkit.NewLab(t)
	db, _ := tracked(lab)
	testkit.Check(t, db.Sync())
	copyAlone(t, lab.Path).Expect(`SELECT count(*) FROM runs`, "[[1]]")
}

func TestPointsReachTheFileItselfWhileItStaysOpen(t *testing.T) {
	lab := testkit.NewLab(t)
	db, run := tracked(lab)
	testkit.Check(t, db.Sync())
	testkit.Check(t, db.Record(at(run, 1, "loss", 0.625)))
	const patience = 600 // it only keeps a broken test from hanging
	for try := 0; !bytes.Contains(read(t, lab.Path), []byte{0x3f, 0xe4, 0, 0, 0, 0, 0, 0}); try++ {
		if try == patience {
			t.Fatal("the point never arrived")
		}
		time.Sleep(100 * time.Millisecond)
	}
	testkit.Check(t, db.Sync()) // waits for the checkpoint to end
	copyAlone(t, lab.Path).Expect(`SELECT step, loss FROM history`, "[[1 0.625]]")
}

func TestQueriesCannotWrite(t *testing.T) {
	lab := smallLab(t)
	other := filepath.Join(filepath.Dir(lab.Path), "other.db")
	for _, query := range []string{
		`DELETE FROM history`, `DELETE FROM step`, `UPDATE runs SET lr = 1`, `ATTACH '` + other + `' AS o`,
		`VACUUM INTO '` + other + `'`, `VACUUM`, `CREATE TEMP TABLE t (x)`, `PRAGMA query_only = OFF`,
		`PRAGMA user_version = 5`, `SELECT 1; DELETE FROM run`, `WITH x AS (SELECT 1) DELETE FROM run`,
		`SELECT "typo" FROM runs`, ` -- `,
	} {
		if err := lab.Reader().Query(t.Context(), &database.Result{}, query); !input.IsError(err) {
			t.Errorf("%s: %v", query, err)
		}
	}
	lab.Expect(`SELECT count(*) FROM history`, "[[8]]")
	if _, err := os.Stat(other); err == nil {
		t.Error("a file was written")
	}
}

func TestFunctionsAndQuoting(t *testing.T) {
	smallLab(t).Expect(`
		SELECT sqrt(4), ln(exp(2)), log10(1000), pow(2, 3), sqrt(-1), pow(NULL, 0),
			median("value"), stddev(value), stddev(NULL), 'a;"b"' -- ;
		FROM json_each('[1, 2, null, 6, 7.0]');`,
		`[[2 2 3 8 <nil> <nil> 4 2.943920288775949 <nil> a;"b"]]`)
}

func TestOneRunsHistoryUsesAnIndex(t *testing.T) {
	lab := smallLab(t)
	for _, query := range []string{
		`SELECT * FROM history WHERE run_id = 1`,
		`SELECT * FROM metrics WHERE run_id = 1`,
		`SELECT * FROM runs r JOIN metrics m ON m.run_id = r.id WHERE r.id = 1`,
		`SELECT * FROM runs r JOIN history h ON h.run_id = r.id WHERE r.id = 1`,
	} {
		plan := ""
		for _, row := range lab.Rows(`EXPLAIN QUERY PLAN ` + query) {
			plan += row[3].(string) + "\n"
		}
		scans := strings.Contains(plan, "SCAN step") || strings.Contains(plan, "SCAN point")
		if scans || !strings.Contains(plan, "run_id=?") {
			t.Errorf("%s:\n%s", query, plan)
		}
	}
}

package store_test

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

const small = "task = 'logistic'\nepochs = 2\nseeds = 2\nparams.lr = [0.01, 0.1]"

func alter(t *testing.T, path, statement string) {
	db, err := sql.Open("sqlite3", path)
	testkit.Check(t, err)
	_, err = db.Exec(statement)
	testkit.Check(t, errors.Join(err, db.Close()))
}

func TestOtherFilesAreRefusedAndLeftUntouched(t *testing.T) {
	ours := func(path string) {
		(&testkit.Lab{TB: t, Path: path}).Start(small, &train.Runner{}, 1)
	}
	for want, prepare := range map[string]func(path string){
		"another program's": func(path string) { alter(t, path, `CREATE TABLE runs (x)`) },
		"SQLite database":   func(path string) { alter(t, path, `PRAGMA journal_mode = WAL; CREATE TABLE notes (x)`) },
		"from a newer":      func(path string) { ours(path); alter(t, path, `PRAGMA user_version = 99`) },
		"not a database":    func(path string) { _ = os.WriteFile(path, []byte(strings.Repeat("a,b\n", 500)), 0o600) },
		"is damaged":        func(path string) { ours(path); _ = os.Truncate(path, 40000) },
	} {
		path := filepath.Join(t.TempDir(), "x.db")
		prepare(path)
		before, _ := os.ReadFile(path)
		_, writeErr := store.Open(t.Context(), path)
		_, readErr := store.Read(t.Context(), path)
		for _, err := range []error{writeErr, readErr} {
			if _, isInput := errors.AsType[sweep.InputError](err); !isInput || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
		}
		after, _ := os.ReadFile(path)
		if files, _ := os.ReadDir(filepath.Dir(path)); !bytes.Equal(before, after) || len(files) != 1 {
			t.Errorf("%s: the file changed, or there are %d", want, len(files))
		}
	}
}

func TestDamageInTheMiddleIsFoundBeforeWriting(t *testing.T) {
	lab := testkit.NewLab(t).Start(small, &train.Runner{}, 1)
	file, _ := os.ReadFile(lab.Path)
	copy(file[len(file)/2/16384*16384:], bytes.Repeat([]byte{0xff}, 16384))
	testkit.Check(t, os.WriteFile(lab.Path, file, 0o600))
	if _, err := store.Open(t.Context(), lab.Path); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("got %v", err)
	}
}

// Each format's fixture was written by the release that had it, and never changes.
func TestEveryFormatOpensWhole(t *testing.T) {
	lab := testkit.NewLab(t)
	fixture, err := os.ReadFile("testdata/format-1.db")
	testkit.Check(t, errors.Join(err, os.WriteFile(lab.Path, fixture, 0o600)))
	const summary = `SELECT (SELECT group_concat(name || ' ' || status ORDER BY name) FROM sweeps), (SELECT count(*) FROM configs), (SELECT count(*) FROM history),
		(SELECT count(*) FROM metrics), (SELECT group_concat(DISTINCT status ORDER BY status) FROM runs), (SELECT round(min(val_loss), 6) FROM runs WHERE sweep = 'builtin')`
	const want = "[builtin completed,program failed,tracked completed 7 29 84 completed,diverged,failed,pruned 0.084579]"
	if got := fmt.Sprint(lab.Rows(summary)[0]); got != want {
		t.Errorf("got %s", got)
	}
	if lab.Start(small, &train.Runner{}, 1).Value(`SELECT count(*) FROM runs WHERE sweep = 'test' AND status = 'completed'`) != int64(4) {
		t.Error("it cannot be added to")
	}
}

func TestAnyPathWorks(t *testing.T) {
	folder := t.TempDir()
	lab := (&testkit.Lab{TB: t, Path: filepath.Join(folder, "a b?mode=ro#c%41é.db")}).Start(small, &train.Runner{}, 1)
	if files, _ := os.ReadDir(folder); len(files) != 1 || files[0].Name() != filepath.Base(lab.Path) || lab.Value(`SELECT count(*) FROM runs`) != int64(4) {
		t.Errorf("the folder holds %v", files)
	}
}

func TestQueriesCannotWrite(t *testing.T) {
	lab := testkit.NewLab(t).Start(small, &train.Runner{}, 1)
	other := filepath.Join(filepath.Dir(lab.Path), "other.db")
	for _, query := range []string{
		`DELETE FROM history`, `UPDATE runs SET lr = 1`, `ATTACH '` + other + `' AS o`, `VACUUM INTO '` + other + `'`, `VACUUM`, `CREATE TEMP TABLE t (x)`,
		`PRAGMA query_only = OFF`, `PRAGMA user_version = 5`, `SELECT 1; DELETE FROM run`, `WITH x AS (SELECT 1) DELETE FROM run`, `SELECT "typo" FROM runs`, ` -- `,
	} {
		err := lab.Reader().Query(t.Context(), &store.Result{}, query)
		if _, isInput := errors.AsType[sweep.InputError](err); !isInput {
			t.Errorf("%s: %v", query, err)
		}
	}
	if _, err := os.Stat(other); err == nil || lab.Value(`SELECT count(*) FROM history`) != int64(8) {
		t.Error("something was written")
	}
}

func TestFunctionsAndQuoting(t *testing.T) {
	got := testkit.NewLab(t).Start(small, &train.Runner{}, 1).Rows(`
		SELECT sqrt(4), ln(exp(2)), log10(1000), pow(2, 3), sqrt(-1), pow(NULL, 0), median("value"), stddev(value), stddev(NULL), 'a;"b"' -- ;
		FROM json_each('[1, 2, null, 6, 7.0]');`)
	if want := `[[2 2 3 8 <nil> <nil> 4 2.943920288775949 <nil> a;"b"]]`; fmt.Sprint(got) != want {
		t.Errorf("got %v", got)
	}
}

func TestOneRunsHistoryUsesAnIndex(t *testing.T) {
	lab := testkit.NewLab(t).Start(small, &train.Runner{}, 1)
	for _, query := range []string{
		`SELECT * FROM history WHERE run_id = 1`, `SELECT * FROM metrics WHERE run_id = 1`, `SELECT * FROM runs r JOIN metrics m ON m.run_id = r.id WHERE r.id = 1`,
	} {
		if plan := fmt.Sprint(lab.Rows(`EXPLAIN QUERY PLAN ` + query)); strings.Contains(plan, "SCAN history") || strings.Contains(plan, "SCAN point") || !strings.Contains(plan, "run_id=?") {
			t.Errorf("%s: %s", query, plan)
		}
	}
}

func TestLaterPointsReplaceEarlierOnesAndARestartDropsAll(t *testing.T) {
	lab := testkit.NewLab(t)
	db, run := tracked(lab)
	defer db.Close()
	at := func(step int64, pairs ...any) (event sweep.Event) {
		for i := 0; i < len(pairs); i += 2 {
			event.Series = append(event.Series, sweep.Series{Name: pairs[i].(string), Steps: []int64{step}, Values: []float64{pairs[i+1].(float64)}})
		}
		event.Run = run
		return event
	}
	testkit.Check(t, db.Write(at(9, "loss", 9.0, "f1", 9.0), sweep.Event{Run: run, Started: time.Now()},
		at(1, "loss", 1.0), at(1, "loss", 2.0, "val_loss", 3.0), at(1, "loss", 4.0, "f1", 5.0), at(1, "f1", 6.0),
		at(2, "loss", math.NaN()), at(3, "loss", math.NaN()), at(3, "loss", 7.0), at(4, "loss", 8.0), at(4, "loss", math.NaN())))
	if got := fmt.Sprint(lab.Rows(`SELECT name, step, value FROM metrics ORDER BY 1, 2`)); got != "[[f1 1 6] [loss 1 4] [loss 2 <nil>] [loss 3 7] [loss 4 <nil>] [val_loss 1 3]]" {
		t.Errorf("got %s", got)
	}
}

func TestSeedsAddedInAnyOrderRankTogether(t *testing.T) {
	lab := testkit.NewLab(t)
	for _, step := range []string{"seeds = [9]\nparams.lr = 0.1", "seeds = [9, 4]\nparams.lr = 0.1", "seeds = [4, 9, 1]\nparams.lr = [0.1, 0.2]"} {
		lab.Start("task = 'logistic'\nepochs = 1\n"+step, &train.Runner{}, 1)
	}
	problems, err := lab.Reader().Problems(t.Context(), store.Filter{})
	testkit.Check(t, err)
	for _, metric := range []string{"val_loss", "val_accuracy"} {
		groups, err := lab.Reader().Groups(t.Context(), store.Ranking{Problem: problems[0], Metric: metric}, 0)
		if err != nil || len(groups) != 1 || groups[0].Seeds != "1,4,9" || groups[0].Total != 2 {
			t.Errorf("%s: %d groups, the first of seeds %s: %v", metric, len(groups), groups[0].Seeds, err)
		}
	}
}

func TestANewMetricOnlyRanksAgain(t *testing.T) {
	lab := testkit.NewLab(t).Start(small, &train.Runner{}, 1)
	before := fmt.Sprint(lab.Rows(`SELECT id, started_at FROM runs`))
	lab.Start("metric = 'val_accuracy'\n"+small, &train.Runner{}, 1)
	if fmt.Sprint(lab.Rows(`SELECT id, started_at FROM runs`)) != before || lab.Value(`SELECT metric || goal FROM sweeps`) != "val_accuracymaximize" ||
		lab.Value(`SELECT min(score) > 0.8 FROM config`) != int64(1) {
		t.Errorf("%v", lab.Rows(`SELECT * FROM config`))
	}
}

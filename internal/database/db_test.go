package database

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

func TestANetworkFileSystemGetsNoWriteAheadLog(t *testing.T) {
	path := filepath.Join(t.TempDir(), "sweep.db")
	for _, want := range []string{"wal", "delete", "wal"} {
		db, err := open(t.Context(), path, want == "delete")
		must(t, err)
		mode, err := db.conn.first(`PRAGMA journal_mode`)
		must(t, err)
		if mode.text(0) != want {
			t.Errorf("got %s, want %s", mode.text(0), want)
		}
		must(t, db.Sync())
		must(t, db.Close())
	}
}

func TestNothingOfATransactionIsKeptAfterTheDiskFills(t *testing.T) {
	db, err := Open(t.Context(), filepath.Join(t.TempDir(), "sweep.db"))
	must(t, err)
	defer db.Close()
	must(t, db.conn.script(`PRAGMA max_page_count = 60`))
	rows := db.bulk(`INSERT INTO code VALUES ROWS`, 2)
	err = db.transact(func() error {
		must(t, db.conn.exec(`INSERT INTO code VALUES ('written', '')`))
		must(t, rows.add("waiting", ""))
		return db.conn.exec(`INSERT OR FAIL INTO code VALUES ('large', zeroblob(2000000))`)
	})
	must(t, db.transact(rows.flush))
	if kept, _ := column[string](db.conn, `SELECT hash FROM code`); !hasCode(err, codeFull) || kept != nil {
		t.Errorf("got %v, and kept %v", err, kept)
	}
}

func TestKeysAndChecksAreOn(t *testing.T) {
	db, err := Open(t.Context(), filepath.Join(t.TempDir(), "sweep.db"))
	must(t, err)
	defer db.Close()
	sweep, err := db.Track("by hand", nil)
	must(t, err)
	_, err = db.TrackRun(sweep, nil, nil)
	must(t, err)
	for _, statement := range []string{
		`INSERT INTO point VALUES (99, 'f1', 1, 1, NULL)`,
		`UPDATE run SET config_id = 99`,
		`DELETE FROM problem`,
		`UPDATE run SET status = 'completed'`,
		`UPDATE run SET purpose = 'other'`,
		`UPDATE sweep SET objectives = '[]'`,
	} {
		if db.transact(func() error { return db.conn.exec(statement) }) == nil {
			t.Errorf("%s was accepted", statement)
		}
	}
}

func TestEveryFormatHasOneSchema(t *testing.T) {
	schemas, err := fs.Glob(migrations, "migrations/*schema.sql")
	must(t, err)
	if len(schemas) != currentFormat || len(scriptsFrom(0)) != 1 {
		t.Errorf("the schemas are %v, and a new database runs %v", schemas, scriptsFrom(0))
	}
}

func TestLinksLeadToTheRealFile(t *testing.T) {
	folder, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	must(t, os.MkdirAll(filepath.Join(folder, "a", "deep"), 0o777))
	must(t, os.Symlink("a/deep", filepath.Join(folder, "shortcut")))
	must(t, os.Symlink("../missing.db", filepath.Join(folder, "a", "deep", "link.db")))
	must(t, os.Symlink("shortcut/link.db", filepath.Join(folder, "sweep.db")))
	got, err := realPath(filepath.Join(folder, "sweep.db"))
	if want := filepath.Join(folder, "a", "missing.db"); got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestAUIDCannotLeadOutOfTheRunsFolder(t *testing.T) {
	files := Files{Root: "root"}
	for _, uid := range []string{"", "/", "../..", "a/..", "a/../../b", `..\..\a`} {
		inside, err := filepath.Rel("root", files.Folder(uid))
		if err != nil || !filepath.IsLocal(inside) || filepath.Dir(inside) == "." {
			t.Errorf("%q leads to %s", uid, files.Folder(uid))
		}
	}
}

package store

import (
	"errors"
	"path/filepath"
	"testing"
)

func TestANetworkFileSystemGetsNoWriteAheadLog(t *testing.T) {
	path := filepath.Join(t.TempDir(), "sweep.db")
	for _, want := range []string{"wal", "delete", "wal"} {
		db, err := open(t.Context(), path, want == "delete")
		if err != nil {
			t.Fatal(err)
		}
		var mode string
		if err := db.conn.one(`PRAGMA journal_mode`, nil, &mode); err != nil || mode != want || db.Sync() != nil || db.Close() != nil {
			t.Errorf("got %s, %v; want %s", mode, err, want)
		}
	}
}

func TestNothingOfATransactionIsKeptAfterTheDiskFills(t *testing.T) {
	db, err := Open(t.Context(), filepath.Join(t.TempDir(), "sweep.db"))
	if err != nil || db.conn.exec(`PRAGMA max_page_count = 40`) != nil {
		t.Fatal(err)
	}
	defer db.Close()
	err = db.transact(func() error {
		return errors.Join(db.run(`INSERT OR FAIL INTO code VALUES ('large', zeroblob(1000000))`), db.run(`INSERT INTO code VALUES ('small', '')`))
	})
	if kept, _ := column[string](db.conn, `SELECT hash FROM code`); !hasCode(err, codeFull) || kept != nil {
		t.Errorf("got %v, and kept %v", err, kept)
	}
}

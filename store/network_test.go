package store

import (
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

package paths

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
)

func TestRemovingOneByOneSparesWhatALinkLeadsTo(t *testing.T) {
	folder := t.TempDir()
	err := os.CopyFS(folder, fstest.MapFS{
		"run/a/b/model": {},
		"run/data":      {Mode: fs.ModeSymlink, Data: []byte("../data")},
		"data/table":    {},
	})
	if err != nil {
		t.Fatal(err)
	}
	if err := removeOneByOne(filepath.Join(folder, "run")); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Lstat(filepath.Join(folder, "run")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the folder is left: %v", err)
	}
	if _, err := os.Stat(filepath.Join(folder, "data/table")); err != nil {
		t.Error(err)
	}
}

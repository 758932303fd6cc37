package store

import (
	"path/filepath"
	"strconv"
)

// Files says where programs' runs keep their files.
type Files struct{ Root string }

// Folder returns the folder for a run's own files.
func (f Files) Folder(run int64) string { return filepath.Join(f.Root, strconv.FormatInt(run, 10)) }

// Log returns the file that holds a run's output.
func (f Files) Log(run int64) string { return f.Folder(run) + ".log" }

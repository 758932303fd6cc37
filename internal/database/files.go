package database

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/sweep/sweep/internal/support/paths"
)

// Files says where programs' runs keep their files.
type Files struct{ Root string }

func filesOf(databasePath string) Files { return Files{Root: databasePath + "-runs"} }

// Folder returns the folder for the files of the run with a uid.
func (f Files) Folder(uid string) string {
	token, id, _ := strings.Cut(uid, "/")
	return filepath.Join(f.Root, safeName(token), safeName(id))
}

// Log returns the file that holds a run's output.
func (f Files) Log(uid string) string { return f.Folder(uid) + ".log" }

// safeName keeps a database from elsewhere from naming a folder outside its own.
func safeName(name string) string {
	isOdd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if name == "" || strings.ContainsFunc(name, isOdd) {
		return "_"
	}
	return name
}

// makeRoot creates the folder of the runs' files, open to those who can read the database and to no one else.
func (db *DB) makeRoot() error {
	info, err := os.Stat(db.Path())
	if err != nil {
		return err
	}
	readable := info.Mode().Perm() & 0o444
	searchable := readable >> 2
	return os.MkdirAll(db.Root, info.Mode().Perm()|searchable)
}

// SharedFolder returns the folder for files that belong to the database, and to no one run.
func (db *DB) SharedFolder() (string, error) {
	if err := db.makeRoot(); err != nil {
		return "", err
	}
	var folder string
	err := db.look(func() error {
		identity, err := db.conn.first(`SELECT coalesce((SELECT token FROM identity), '')`)
		if err == nil {
			folder = filepath.Join(db.Root, safeName(identity.text(0)))
		}
		return err
	})
	return folder, err
}

// RemoveShared deletes something from the shared folder, and the folders that this leaves empty.
func (db *DB) RemoveShared(name string) error {
	if !exists(db.Root) {
		return nil
	}
	shared, err := db.SharedFolder()
	if err != nil {
		return err
	}
	err = paths.RemoveAll(filepath.Join(shared, name))
	removeIfEmpty(shared)
	removeIfEmpty(db.Root)
	return err
}

// removeIfEmpty leaves a link to a folder alone.
func removeIfEmpty(folder string) {
	if info, err := os.Lstat(folder); err == nil && info.IsDir() {
		_ = os.Remove(folder) // it fails unless the folder is empty
	}
}

// remove deletes the runs' folders and output, and the folders that this leaves empty.
func (f Files) remove(uids []string) error {
	if !exists(f.Root) {
		return nil
	}
	var errs []error
	parents := map[string]bool{}
	for _, uid := range uids {
		folder := f.Folder(uid)
		parent := filepath.Dir(folder)
		if _, known := parents[parent]; !known {
			parents[parent] = exists(parent)
		}
		if parents[parent] {
			errs = append(errs, paths.RemoveAll(folder), paths.RemoveAll(f.Log(uid)), paths.RemoveAll(f.Aside(uid)))
		}
	}
	for parent := range parents {
		_ = os.Remove(parent) // only if it is empty
	}
	return errors.Join(errs...)
}

// maxListedFiles bounds the time that a run's end keeps other writers waiting.
const maxListedFiles = 100_000

// listFiles stores what a run's folder holds.
func (db *DB) listFiles(run int64, uid string) error {
	if err := db.conn.exec(`DELETE FROM file WHERE run_id = ?`, run); err != nil {
		return err
	}
	rows := db.bulk(`INSERT INTO file VALUES ROWS`, 3)
	listed := 0
	err := fs.WalkDir(os.DirFS(db.Folder(uid)), ".", func(path string, entry fs.DirEntry, unreadable error) error {
		if unreadable != nil || entry.IsDir() {
			return nil
		}
		info, gone := entry.Info()
		if gone != nil {
			return nil
		}
		if listed == maxListedFiles {
			return fs.SkipAll
		}
		listed++
		return rows.add(run, path, info.Size())
	})
	if err != nil {
		return err
	}
	return rows.flush()
}

package database

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"

	"github.com/sweep/sweep/internal/support/paths"
)

// realPath follows links, also to a file that does not exist yet. Locks, logs and the runs' files lie beside the
// database, so every name for it must lead to the same place.
func realPath(path string) (string, error) {
	const maxLinks = 40
	for range maxLinks {
		folder, name := filepath.Split(path)
		folder, err := realFolder(folder)
		if err != nil {
			return filepath.Abs(path) // opening it will say what is missing
		}
		path = filepath.Join(folder, name)
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = folder + string(filepath.Separator) + target
		}
		path = target
	}
	return path, nil
}

// realFolder does not clean the path first, since ".." after a link leads to the parent of the link's target.
func realFolder(folder string) (string, error) {
	if runtime.GOOS == "windows" { // which does clean it, and where \data and D:data are not in the current folder
		return paths.Real(cmp.Or(folder, "."))
	}
	if !filepath.IsAbs(folder) {
		current, err := os.Getwd()
		if err != nil {
			return "", err
		}
		folder = current + string(filepath.Separator) + folder
	}
	return filepath.EvalSymlinks(folder)
}

// storedPath is how a sweep file's path is kept. It lets a folder be moved with its database and sweep files in it.
func (c *conn) storedPath(path string) string {
	folder, name := filepath.Split(path)
	if resolved, err := realFolder(folder); err == nil {
		path = filepath.Join(resolved, name)
	} else if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if inside, err := filepath.Rel(filepath.Dir(c.path), path); err == nil && filepath.IsLocal(inside) {
		return filepath.ToSlash(inside)
	}
	return path
}

// resolvePath reverses storedPath.
func (c *conn) resolvePath(stored string) string {
	if stored == "" || filepath.IsAbs(stored) {
		return stored
	}
	return filepath.Join(filepath.Dir(c.path), stored)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// fileSize is 0 for a file that does not exist.
func fileSize(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// createPrivate creates a database file that only its owner can read, if there is none, since users share machines.
// In a folder that its group may write to, the group gets what the umask gives. SQLite's logs take the file's mode.
func createPrivate(path string) {
	mode := os.FileMode(0o600)
	if folder, err := os.Stat(filepath.Dir(path)); err == nil && folder.Mode()&0o022 == 0o020 {
		mode = 0o660
	}
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, mode); err == nil { // otherwise SQLite says what is wrong
		_ = file.Close() // nothing was written
	}
}

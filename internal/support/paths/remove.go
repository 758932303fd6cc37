package paths

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

// RemoveAll is os.RemoveAll, also under Wine 8, which lacks the call that Go removes a folder's files with.
func RemoveAll(path string) error {
	err := os.RemoveAll(path)
	if err != nil && runtime.GOOS == "windows" && removeOneByOne(path) == nil {
		return nil
	}
	return err
}

// removeOneByOne follows no links.
func removeOneByOne(root string) error {
	var found []string
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		found = append(found, path)
		return err
	})
	for _, path := range slices.Backward(found) { // a folder after what is in it
		err = errors.Join(err, os.Remove(path))
	}
	return err
}

// Package paths holds what package filepath lacks.
package paths

import "path/filepath"

// Real returns the absolute path, without links, of something that exists.
func Real(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

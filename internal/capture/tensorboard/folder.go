package tensorboard

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sweep/sweep/internal/capture/curves"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/paths"
)

// ReadFolder returns the scalars of all event files in and below a folder as the series of one run, sorted by name.
// The path may also be that of one event file. The series that a damaged file feeds have a Doubt, and a file that
// cannot be read at all is an error.
func ReadFolder(path string) ([]record.Series, error) {
	root, err := paths.Real(path) // as the hook and /proc spell it
	if err != nil {
		return nil, err
	}
	var points []point
	damage := map[*eventFile]error{}
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !isEventFile(entry.Name()) || !isRegular(path) {
			return err
		}
		file := newEventFile(path, 0)
		found, err := file.read(0)
		if err != nil && len(found) == 0 {
			return fmt.Errorf("%s: %w", path, err)
		}
		if err != nil {
			damage[file] = err
		}
		points = append(points, found...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	logged := history{}
	logged.add(points)
	for file, err := range damage {
		logged.distrust(file, unreadable(file, err))
	}
	var reporter curves.Reporter
	return reporter.Changes(logged.names(true)), nil
}

func unreadable(file *eventFile, err error) string {
	return fmt.Sprintf("%s cannot be read to its end: %v", file.path, err)
}

// isRegular follows links. Opening a pipe could block for ever.
func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

package program

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// outputs moves what one run writes into the shared folder to its own. Left there, it would be overwritten by the next
// run, or taken for that run's checkpoint.
type outputs struct {
	patterns    []string
	shared, own string
	announce    func(text string)

	before  map[string]fileState
	folders map[string]bool // those that were there before
}

func newOutputs(in *Invocation, shared string, announce func(string)) *outputs {
	o := &outputs{shared: shared, own: in.folder, announce: announce}
	for _, pattern := range in.spec.Outputs {
		o.patterns = append(o.patterns, path.Clean(filepath.ToSlash(in.fill(pattern))))
	}
	return o
}

// list returns the files and folders within a root that the patterns name.
func (o *outputs) list(root string) (files map[string]fileState, folders map[string]bool) {
	files = map[string]fileState{}
	folders = map[string]bool{}
	tree := os.DirFS(root)
	note := func(name string, entry fs.DirEntry, unreadable error) error {
		switch {
		case unreadable != nil:
		case root == o.shared && belongsToSweep(filepath.Join(root, name), o.own):
			return skip(entry)
		case entry.IsDir():
			folders[name] = true
		default:
			files[name] = stateOf(entry)
		}
		return nil
	}
	for _, pattern := range o.patterns {
		matches, _ := fs.Glob(tree, pattern) // a value may have made the pattern invalid, and then nothing is found
		for _, match := range matches {
			_ = fs.WalkDir(tree, match, note) // note returns no error
		}
	}
	return files, folders
}

// prepare notes what is there already. A run that starts again gets its files back, so that it can resume.
func (o *outputs) prepare() error {
	o.before, o.folders = o.list(o.shared)
	if len(o.before) > 0 {
		first := slices.Min(slices.Collect(maps.Keys(o.before)))
		o.announce(fmt.Sprintf("%s is among the outputs, but was there before the run. It stays until a run "+
			"overwrites it; move it away if the program would resume from it.", first))
	}
	earlier, _ := o.list(o.own)
	for name := range earlier {
		if _, isTaken := o.before[name]; isTaken {
			continue
		}
		if err := move(filepath.Join(o.own, name), filepath.Join(o.shared, name)); err != nil {
			return err
		}
	}
	return nil
}

// collect takes the files that are new or have changed, and removes the new folders that this leaves empty.
func (o *outputs) collect() (count int, err error) {
	files, folders := o.list(o.shared)
	for name, state := range files {
		if before, existed := o.before[name]; existed && before == state {
			continue
		}
		if err := move(filepath.Join(o.shared, name), filepath.Join(o.own, name)); err != nil {
			return count, fmt.Errorf("cannot keep a run's output: %w", err)
		}
		count++
	}
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(folders))) {
		if !o.folders[name] {
			_ = os.Remove(filepath.Join(o.shared, name)) // only if it is empty
		}
	}
	return count, nil
}

// move copies where the two paths are on different file systems.
func move(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	if os.Rename(from, to) == nil {
		return nil
	}
	if err := copyFile(from, to); err != nil {
		return err
	}
	return os.Remove(from)
}

func copyFile(from, to string) error {
	if target, err := os.Readlink(from); err == nil {
		return os.Symlink(target, to)
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Close())
}

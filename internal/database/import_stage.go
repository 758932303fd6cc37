package database

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/paths"
)

// A stage is a folder in which an import gathers files, which it moves into place just before it commits.
// Before that it lists their uids, so that the next import can clear up after one that was killed.
type stage struct {
	db      *DB
	folder  string
	source  Files
	staged  map[int64]bool // by the source's run
	leftOut int
}

const (
	stagePrefix = "import-"
	movedList   = "moved"

	// Imported files are for their new owner alone.
	stagedFolderMode = 0o700
	stagedFileMode   = 0o600
)

func (db *DB) newStage(source Files) (*stage, error) {
	s := &stage{db: db, folder: filepath.Join(db.Root, stagePrefix+db.token), source: source, staged: map[int64]bool{}}
	return s, db.change(func() error {
		if err := db.own(); err != nil {
			return err
		}
		if err := db.clearDeadStages(); err != nil {
			return err
		}
		return os.MkdirAll(s.folder, stagedFolderMode)
	})
}

func (db *DB) clearDeadStages() error {
	entries, _ := os.ReadDir(db.Root) // there may be no such folder yet
	for _, entry := range entries {
		token, isStage := strings.CutPrefix(entry.Name(), stagePrefix)
		if !isStage || token == db.token || !isUnlocked(db.conn.lockPath(token)) {
			continue
		}
		dead := stage{db: db, folder: filepath.Join(db.Root, entry.Name())}
		if err := dead.clear(); err != nil {
			return err
		}
	}
	return nil
}

// clear deletes the stage, and those listed folders that belong to no run: the new ones if the import has failed, and
// otherwise the ones that they replace. It runs inside a transaction, so no run starts meanwhile.
func (s *stage) clear() error {
	list, _ := os.ReadFile(filepath.Join(s.folder, movedList)) // nothing may have been moved
	if uids := strings.Fields(string(list)); len(uids) > 0 {
		orphans, err := column[string](s.db.conn, `SELECT value FROM json_each(?)
			EXCEPT SELECT uid FROM main.run WHERE started_at IS NOT NULL`, jsonOf(uids))
		if err != nil {
			return err
		}
		if err := s.db.remove(orphans); err != nil {
			return err
		}
	}
	err := paths.RemoveAll(s.folder)
	removeIfEmpty(s.db.Root)
	return err
}

func (s *stage) hasSourceFiles() bool { return s.source.Root != "" && exists(s.source.Root) }

// filesOf returns where a run of the source has its files on the stage.
func (s *stage) filesOf(run *listedRun) (folder, log string) {
	files := Files{Root: s.folder}
	uid := fmt.Sprint("runs/", run.id)
	return files.Folder(uid), files.Log(uid)
}

// copy stages the runs that are not yet.
func (s *stage) copy(ctx context.Context, runs []*listedRun) error {
	if !s.hasSourceFiles() {
		return nil
	}
	root, err := os.OpenRoot(s.source.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, run := range runs {
		if s.staged[run.id] || !run.hasFolder() {
			continue
		}
		s.staged[run.id] = true
		if err := s.copyRun(ctx, root, run); err != nil {
			return fmt.Errorf("cannot copy the files of the source's run %d: %w", run.id, err)
		}
	}
	return nil
}

func (s *stage) copyRun(ctx context.Context, root *os.Root, run *listedRun) error {
	folder, log := s.filesOf(run)
	if err := os.MkdirAll(filepath.Dir(folder), stagedFolderMode); err != nil {
		return err
	}
	var relative Files
	for from, to := range map[string]string{relative.Folder(run.uid): folder, relative.Log(run.uid): log} {
		info, err := root.Lstat(from)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			continue
		case err != nil:
		case info.IsDir():
			err = s.copyFolder(ctx, root, from, to)
		case info.Mode().IsRegular():
			err = copyFile(root, from, to)
		default:
			s.leftOut++
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *stage) copyFolder(ctx context.Context, parent *os.Root, name, to string) error {
	root, err := parent.OpenRoot(name)
	if err != nil {
		return err
	}
	defer root.Close()
	return fs.WalkDir(root.FS(), ".", func(path string, entry fs.DirEntry, err error) error {
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		target := filepath.Join(to, path)
		switch {
		case entry.IsDir():
			return os.Mkdir(target, stagedFolderMode)
		case entry.Type().IsRegular():
			return copyFile(root, path, target)
		case entry.Type() == fs.ModeSymlink && leadsInside(root, path):
			link, err := root.Readlink(path)
			if err != nil {
				return err
			}
			return os.Symlink(link, target)
		}
		s.leftOut++
		return nil
	})
}

// leadsInside reports whether a link leads to something in the root, and by no way outside it.
func leadsInside(root *os.Root, link string) bool {
	_, err := root.Stat(link)
	return err == nil
}

// copyFile keeps the time of the last change, by which programs find their latest checkpoint.
func copyFile(root *os.Root, name, target string) error {
	from, err := root.Open(name)
	if err != nil {
		return err
	}
	defer from.Close()
	info, err := from.Stat()
	if err != nil {
		return err
	}
	to, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, stagedFileMode|info.Mode()&stagedFolderMode)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close(), os.Chtimes(target, info.ModTime(), info.ModTime()))
}

// moveIn gives the runs their files.
func (s *stage) moveIn(copies []runCopy) error {
	copies = slices.DeleteFunc(slices.Clone(copies), func(c runCopy) bool { return !c.from.hasFolder() })
	var uids []string
	for _, c := range copies {
		uids = append(uids, c.uid)
		if c.from.twin != nil {
			uids = append(uids, c.from.twin.uid)
		}
	}
	list := []byte(strings.Join(uids, "\n"))
	if err := os.WriteFile(filepath.Join(s.folder, movedList), list, stagedFileMode); err != nil {
		return err
	}
	for _, c := range copies {
		folder, log := s.filesOf(c.from)
		if err := errors.Join(moveIfThere(folder, s.db.Folder(c.uid)), moveIfThere(log, s.db.Log(c.uid))); err != nil {
			return err
		}
		if c.from.hasEnded() {
			if err := s.db.listFiles(c.id, c.uid); err != nil {
				return err
			}
		}
	}
	return nil
}

func moveIfThere(from, to string) error {
	if !exists(from) {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(to), stagedFolderMode); err != nil {
		return err
	}
	return os.Rename(from, to)
}

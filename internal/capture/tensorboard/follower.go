package tensorboard

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sweep/sweep/internal/capture"
	"github.com/sweep/sweep/internal/capture/curves"
	"github.com/sweep/sweep/internal/capture/inject"
	"github.com/sweep/sweep/internal/support/paths"
)

// An entry is a line of the journal: what one of the run's processes does with an event file.
type entry struct {
	Kind string
	// Path is bytes because a path need not be UTF-8.
	Path []byte
	// Ranks holds the process's rank variables, as NAME=VALUE.
	Ranks []string
	// Event is set for each scalar of a relayed file.
	Event []byte
}

// The kinds of entry.
const (
	created  = "created"  // the file is new
	reopened = "reopened" // it was there before this process opened it
	copied   = "copied"   // it is a copy of another file
	relayed  = "relayed"  // its scalars come through the journal
)

// A follower reads the event files of one start of a run.
type follower struct {
	run     capture.Run
	started time.Time
	journal *inject.Journal
	census  *census
	// hooked is set once the hook has told of a file, and adopted once a search has found one that it had not.
	hooked, adopted atomic.Bool

	mutex        sync.Mutex
	files        map[string]*eventFile
	order        []*eventFile
	relayedNames map[string]bool
	ownFolder    tree
	nextSearch   time.Time
	logged       history
	reporter     curves.Reporter
}

func (f *follower) poll() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.read(false) {
		f.report(false)
	}
}

// finish reports what is left, once the run's processes have ended.
func (f *follower) finish() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.read(true)
	if failure := f.journal.Close(); failure != "" {
		reason := "some of TensorBoard's scalars could not be captured: " + failure
		f.run.Announce(reason)
		f.logged.distrust(nil, reason)
	}
	f.report(true)
}

func (f *follower) report(over bool) {
	if changes := f.reporter.Changes(f.logged.names(over)); len(changes) > 0 {
		f.run.Sink.Report(changes...)
	}
}

// read takes in what is new, and tells whether there was anything.
func (f *follower) read(over bool) bool {
	points := f.readJournal()
	if over || time.Now().After(f.nextSearch) {
		f.searchOwnFolder()
	}
	var fromFiles []point
	damage := map[*eventFile]error{}
	for _, file := range f.order {
		if file.ignored {
			continue
		}
		found, err := file.read(unixSeconds(f.started))
		fromFiles = append(fromFiles, found...)
		// The hook tells of a file just before it is made.
		isAwaited := errors.Is(err, fs.ErrNotExist) && file.offset == 0 && !over
		if err != nil && !isAwaited {
			damage[file] = err
		}
	}
	if len(fromFiles) > 0 {
		// A file that a search found may have been relayed since the journal was read.
		points = append(points, f.readJournal()...)
		points = append(points, slices.DeleteFunc(fromFiles, func(p point) bool { return p.file.relayed })...)
	}
	f.logged.add(points)
	for file, err := range damage {
		f.giveUp(file, err)
	}
	return len(points) > 0 || len(damage) > 0
}

func (f *follower) readJournal() []point {
	var points []point
	inject.Read(f.journal, func(e entry) {
		f.hooked.Store(true)
		rank := rankIn(e.Ranks)
		file, isNew := f.take(string(e.Path), rank)
		switch e.Kind {
		case created:
			file.ignored = file.ignored || !isEventFile(file.path)
		case copied:
			file.ignored = true
		case reopened:
			if isNew {
				file.ignored = true
				f.run.Announce("a TensorBoard event file is left out: the run writes to it, but did not create it")
			}
		case relayed:
			file.ignored = true
			file.relayed = true
			f.relayedNames[filepath.Base(file.path)] = true
			// A process knows its rank only while it is part of its group.
			file.rank = max(file.rank, rank)
			// The library itself has just encoded it.
			if relayedEvent, err := parseEvent(e.Event); err == nil {
				points = file.appendPoints(points, relayedEvent)
			}
		}
	})
	return points
}

// take returns the run's file at a path, and whether it was unknown.
func (f *follower) take(path string, rank int) (*eventFile, bool) {
	if file, known := f.files[path]; known {
		return file, false
	}
	file := newEventFile(path, rank)
	file.ignored = f.relayedNames[filepath.Base(path)] // it is a copy
	f.files[path] = file
	f.order = append(f.order, file)
	f.census.add(path, true)
	return file, true
}

// adopt takes a file that a search has found to be the run's.
func (f *follower) adopt(path string, rank int) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if _, isNew := f.take(path, rank); isNew {
		f.adopted.Store(true)
	}
}

func (f *follower) searchOwnFolder() {
	began := time.Now()
	f.ownFolder.root = f.run.Folder
	for _, found := range f.ownFolder.search(context.Background()) {
		path, pathErr := paths.Real(found)
		folder, folderErr := paths.Real(f.run.Folder)
		if pathErr != nil || folderErr != nil || f.files[path] != nil {
			continue
		}
		isCopy := f.census.hasOriginal(path, folder)
		_, pid := parseName(path)
		w, _ := writerOf(pid) // if it has ended, it counts as rank 0
		file, _ := f.take(path, w.rank)
		file.ignored = file.ignored || isCopy
	}
	f.nextSearch = time.Now().Add(restFactor * time.Since(began))
}

// giveUp stops reading a file, and says why.
func (f *follower) giveUp(file *eventFile, err error) {
	if file.ignored {
		return
	}
	file.ignored = true
	if errors.Is(err, errEarlier) {
		// The files of the run's earlier starts need no remark.
		if info, err := os.Stat(file.path); err == nil && info.ModTime().After(f.started) {
			f.run.Announce("a TensorBoard event file is left out: " + errEarlier.Error())
		}
		return
	}
	f.run.Announce(unreadable(file, err))
	f.logged.distrust(file, unreadable(file, err))
}

func unixSeconds(t time.Time) float64 { return t.Sub(time.Unix(0, 0)).Seconds() }

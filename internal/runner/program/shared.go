package program

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/sweep/sweep/internal/support/words"
)

// A fileState changes when a file is written.
type fileState struct{ size, modified int64 }

func stateOf(entry fs.DirEntry) fileState {
	info, err := entry.Info()
	if err != nil {
		return fileState{}
	}
	return fileState{size: info.Size(), modified: info.ModTime().UnixNano()}
}

func skip(entry fs.DirEntry) error {
	if entry.IsDir() {
		return fs.SkipDir
	}
	return nil
}

// belongsToSweep recognizes the database and all that lies beside it under its name, given any run's folder.
func belongsToSweep(path, runFolder string) bool {
	database := strings.TrimSuffix(filepath.Dir(filepath.Dir(runFolder)), "-runs")
	return path == database || strings.HasPrefix(path, database+"-")
}

// Looking through a folder takes time, and what the first runs write tells what all do.
const (
	watchedRuns    = 5
	watchedEntries = 5000 // the nearest
	watchedPerDir  = 500
)

var (
	// unwatchedFolders hold caches, and the files of libraries that keep runs apart themselves.
	unwatchedFolders = []string{"__pycache__", "node_modules", "venv", "wandb", "mlruns"}
	// unwatchedEndings are those of logs, where the sweep's own output may go, and of files that people edit.
	unwatchedEndings = slices.Concat(scriptEndings, []string{".log", ".out", ".err", ".toml", ".md"})
)

// An overwriteWatch finds the files in the shared folder that one run after another writes.
type overwriteWatch struct {
	mutex   sync.Mutex
	states  map[string]fileState // at the last look
	writes  map[string]int       // the number of looks that found each file changed
	running int
	ended   int
	overlap bool // runs have gone at once
	isOver  bool
}

func (w *overwriteWatch) begin(shared, runFolder string) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.running++
	w.overlap = w.overlap || w.running > 1
	if w.states == nil {
		w.states = lookThrough(shared, runFolder)
		w.writes = map[string]int{}
	}
}

// end returns advice for the user, at most once, or else "".
func (w *overwriteWatch) end(shared, runFolder string) string {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.running--
	w.ended++
	if w.isOver {
		return ""
	}
	states := lookThrough(shared, runFolder)
	for name, state := range states {
		if w.states[name] != state {
			w.writes[name]++
		}
	}
	w.states = states
	names := w.overwritten()
	w.isOver = names != nil || w.ended >= watchedRuns+w.running
	if names == nil {
		return ""
	}
	remedy := "Have the program write into {run_dir}, which is each run's own"
	if !w.overlap {
		remedy = fmt.Sprintf("Add outputs = [%q] to keep each run's, or write into {run_dir}", names[0])
	}
	return "Several runs write " + words.List(names) + ", so what is left may not be the winner's. " + remedy + "."
}

func (w *overwriteWatch) overwritten() []string {
	ofKind := map[string]int{}
	for name := range w.writes {
		ofKind[filepath.Ext(name)]++
	}
	var names []string
	for name, writes := range w.writes {
		// Where runs overlap, one run's own file may change between two looks. But each run then has such a file.
		mayBeOneRuns := w.overlap && ofKind[filepath.Ext(name)] >= w.ended
		if writes > 1 && !mayBeOneRuns {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// lookThrough goes level by level, so that a large data set does not hide the files beside it.
func lookThrough(shared, runFolder string) map[string]fileState {
	states := map[string]fileState{}
	queue := []string{"."}
	for seen := 0; len(queue) > 0 && seen < watchedEntries; queue = queue[1:] {
		entries := someEntries(filepath.Join(shared, queue[0]))
		seen += len(entries)
		for _, entry := range entries {
			name := filepath.Join(queue[0], entry.Name())
			switch {
			case isUnwatched(entry) || belongsToSweep(filepath.Join(shared, name), runFolder):
			case entry.IsDir():
				queue = append(queue, name)
			default:
				states[filepath.ToSlash(name)] = stateOf(entry)
			}
		}
	}
	return states
}

func someEntries(folder string) []fs.DirEntry {
	dir, err := os.Open(folder)
	if err != nil {
		return nil
	}
	defer dir.Close()
	entries, _ := dir.ReadDir(watchedPerDir) // what could be read will do
	return entries
}

func isUnwatched(entry fs.DirEntry) bool {
	name := entry.Name()
	if entry.IsDir() {
		return name[0] == '.' || slices.Contains(unwatchedFolders, name)
	}
	return name[0] == '.' || slices.Contains(unwatchedEndings, filepath.Ext(name)) || isOurOutput(entry)
}

func isOurOutput(entry fs.DirEntry) bool {
	file, _ := entry.Info() // nil is the same as no other file
	return slices.ContainsFunc(ourOutputs(), func(output fs.FileInfo) bool { return os.SameFile(file, output) })
}

var ourOutputs = sync.OnceValue(func() []fs.FileInfo {
	stdout, _ := os.Stdout.Stat()
	stderr, _ := os.Stderr.Stat()
	return []fs.FileInfo{stdout, stderr}
})

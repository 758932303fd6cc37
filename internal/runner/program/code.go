package program

import (
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sweep/sweep/internal/record"
)

// A CodeWatcher follows a program's code: the script that its command names and, in a git repository,
// the tracked files with the same ending.
type CodeWatcher struct {
	folder, script string

	mutex    sync.Mutex
	origin   record.Origin
	askedGit time.Time
	files    []string
	stamps   map[string]stamp
}

// A stamp spares reading a file that has not changed.
type stamp struct {
	size     int64
	modified time.Time
	hash     string
}

// NewCodeWatcher returns the watcher for a command that runs in the folder.
func NewCodeWatcher(folder string, command []string) *CodeWatcher {
	host, _ := os.Hostname() // empty is as good as any guess
	return &CodeWatcher{
		folder: folder,
		script: findScript(folder, command),
		origin: record.Origin{Host: host},
		stamps: map[string]stamp{},
	}
}

var scriptEndings = []string{
	".py", ".sh", ".bash", ".r", ".jl", ".js", ".mjs", ".ts", ".rb", ".pl", ".lua", ".go", ".m", ".ipynb",
}

// findScript prefers a known ending, then a Python module, then a program in the folder, then the first argument.
// It returns "" if none of those is a file.
func findScript(folder string, command []string) string {
	var known, modules, others []string
	for i, word := range command {
		isLocalProgram := i == 0 && !filepath.IsAbs(word) && strings.Contains(word, "/")
		isInterpreted := i == 1 && !strings.Contains(command[0], "/")
		switch {
		case slices.Contains(scriptEndings, strings.ToLower(filepath.Ext(word))):
			known = append(known, word)
		case i > 0 && command[i-1] == "-m":
			module := strings.ReplaceAll(word, ".", "/")
			modules = append(modules, module+".py", module+"/__main__.py", "src/"+module+".py")
		case isLocalProgram || isInterpreted:
			others = append(others, word)
		}
	}
	for _, name := range slices.Concat(known, modules, others) {
		if info, err := os.Stat(inFolder(folder, name)); err == nil && info.Mode().IsRegular() {
			return filepath.ToSlash(filepath.Clean(name))
		}
	}
	return ""
}

func inFolder(folder, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(folder, name)
}

// Origin describes a run that is launched now.
func (w *CodeWatcher) Origin(argv []string) *record.Origin {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	changed := w.stampFiles()
	// Asking git takes longer than a short run, so its answer stands for a second unless the code changes.
	if changed || time.Since(w.askedGit) > time.Second {
		w.askGit()
		w.stampFiles()
		w.hashCode()
	}
	origin := w.origin
	origin.Command = argv
	return &origin
}

func (w *CodeWatcher) git(args ...string) string {
	command := exec.Command("git", append([]string{"--no-optional-locks"}, args...)...)
	command.Dir = w.folder
	output, _ := command.Output() // without git or a repository there is nothing to say
	return string(output)
}

func (w *CodeWatcher) askGit() {
	w.origin.Commit = strings.TrimSpace(w.git("rev-parse", "--verify", "--quiet", "HEAD"))
	w.origin.Dirty = w.origin.Commit != "" && w.git("status", "--porcelain", "--untracked-files=no") != ""
	w.files = []string{w.script}
	if ending := filepath.Ext(w.script); ending != "" {
		tracked := w.git("ls-files", "-z", "--", ":/*"+ending)
		w.files = append(w.files, strings.Split(tracked, "\x00")...)
	}
	w.askedGit = time.Now()
}

func (w *CodeWatcher) stampFiles() (changed bool) {
	for _, name := range w.files {
		path := inFolder(w.folder, name)
		var now stamp
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			now = stamp{size: info.Size(), modified: info.ModTime()}
		}
		if known := w.stamps[name]; known.size != now.size || !known.modified.Equal(now.modified) {
			now.hash = hashFile(path)
			w.stamps[name] = now
			changed = true
		}
	}
	return changed
}

// hashFile returns "" for a file that cannot be read.
func hashFile(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return ""
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

func (w *CodeWatcher) hashCode() {
	files := map[string]string{}
	for _, name := range w.files {
		if hash := w.stamps[name].hash; hash != "" {
			files[name] = hash
		}
	}
	if w.origin.Code == nil || !maps.Equal(files, w.origin.Code.Files) {
		hash := sha256.Sum256(fmt.Append(nil, files))
		w.origin.Code = &record.Code{Hash: fmt.Sprintf("%.8x", hash), Files: files}
	}
}

// Changed returns the files in which any of the others differs from the code.
func Changed(code *record.Code, others []record.Code) []string {
	changed := map[string]bool{}
	for _, other := range others {
		for _, files := range []map[string]string{code.Files, other.Files} {
			for name := range files {
				if code.Files[name] != other.Files[name] {
					changed[name] = true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(changed))
}

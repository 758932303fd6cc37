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
	"github.com/sweep/sweep/internal/support/lists"
	"github.com/sweep/sweep/internal/support/secret"
	"github.com/sweep/sweep/internal/sweepfile"
)

// A CodeWatcher follows a program's code: the files that its command reaches, their config files and,
// in a git repository, the tracked files with the same endings as the former.
type CodeWatcher struct {
	folder, script string
	command        []string
	config         string            // the file, if the sweep has one
	settings       map[string]string // hashes by name

	mutex    sync.Mutex
	origin   record.Origin
	askedGit time.Time
	reached  []string
	configs  []string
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
		folder:   folder,
		script:   findScript(folder, command),
		command:  command,
		settings: map[string]string{},
		origin:   record.Origin{Host: host},
		stamps:   map[string]stamp{},
	}
}

// The keys of a sweep file that change what a program does count as files of its code, under these names.
const (
	argsSetting   = "the key args"
	configSetting = "the key config"
	envSetting    = "the key env"
)

// newSpecWatcher also follows what the sweep file says of the command.
func newSpecWatcher(folder string, spec *sweepfile.Spec) *CodeWatcher {
	w := NewCodeWatcher(folder, spec.Command)
	table := spec.Table()
	if len(spec.Env) > 0 {
		table["env"] = maskedEnv(spec.Env)
	}
	for key, name := range map[string]string{"args": argsSetting, "config": configSetting, "env": envSetting} {
		if table[key] != nil {
			w.settings[name] = hashOf(table[key])
		}
	}
	if spec.Config != "" {
		w.config = spec.Config
		if strings.HasPrefix(w.config, "~") {
			w.config = spec.Resolve(w.config)
		}
	}
	return w
}

// maskedEnv keeps a new token from counting as new code.
func maskedEnv(env map[string]string) map[string]string {
	masked := map[string]string{}
	for name, value := range env {
		masked[name] = secret.Named(name, value)
	}
	return masked
}

func hashOf(value any) string { return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, value))) }

// Origin describes a run that is launched now.
func (w *CodeWatcher) Origin(argv []string) *record.Origin {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	changed := w.stampFiles()
	if changed || w.reached == nil {
		w.reached = append([]string{w.script}, reachedFiles(w.folder, w.script, w.command)...)
		w.configs = configFiles(w.folder, w.command, w.reached)
	}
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
	w.files = slices.Concat(w.reached, w.configs, []string{w.config})
	var patterns []string
	for _, name := range w.reached {
		if ending := filepath.Ext(name); ending != "" {
			patterns = append(patterns, ":/*"+ending)
		}
	}
	if patterns != nil {
		tracked := w.git(slices.Concat([]string{"ls-files", "-z", "--"}, lists.Distinct(patterns))...)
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
	files := maps.Clone(w.settings)
	for _, name := range w.files {
		if hash := w.stamps[name].hash; hash != "" {
			files[name] = hash
		}
	}
	if w.origin.Code == nil || !maps.Equal(files, w.origin.Code.Files) {
		w.origin.Code = &record.Code{Hash: hashOf(files), Files: files}
	}
}

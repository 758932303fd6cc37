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

	"github.com/sweep/sweep/sweep"
)

// A Source watches a program's code: the script that its command names and, in a git repository,
// the tracked files with the same ending.
type Source struct {
	folder, script string

	mutex  sync.Mutex
	origin sweep.Origin
	asked  time.Time // git
	files  []string
	stamps map[string]stamp
}

// A stamp spares reading a file that has not changed.
type stamp struct {
	size     int64
	modified time.Time
	hash     string
}

// NewSource returns the source of a command that runs in the folder.
func NewSource(folder string, command []string) *Source {
	s := &Source{folder: folder, stamps: map[string]stamp{}}
	s.origin.Host, _ = os.Hostname() // empty is as good as any guess
	s.script = s.findScript(command)
	return s
}

var scriptEndings = []string{".py", ".sh", ".bash", ".r", ".jl", ".js", ".mjs", ".ts", ".rb", ".pl", ".lua", ".go", ".m", ".ipynb"}

// findScript prefers a known ending, then a Python module, then a program in the folder, then the first argument.
func (s *Source) findScript(command []string) string {
	var known, modules, others []string
	for i, word := range command {
		switch module := strings.ReplaceAll(word, ".", "/"); {
		case slices.Contains(scriptEndings, strings.ToLower(filepath.Ext(word))):
			known = append(known, word)
		case i > 0 && command[i-1] == "-m":
			modules = append(modules, module+".py", module+"/__main__.py", "src/"+module+".py")
		case i == 0 && !filepath.IsAbs(word) && strings.Contains(word, "/"), i == 1 && !strings.Contains(command[0], "/"):
			others = append(others, word)
		}
	}
	for _, name := range slices.Concat(known, modules, others) {
		if info, err := os.Stat(s.path(name)); err == nil && info.Mode().IsRegular() {
			return filepath.ToSlash(filepath.Clean(name))
		}
	}
	return ""
}

func (s *Source) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.folder, name)
}

// Origin describes a run that is launched now.
func (s *Source) Origin(argv []string) *sweep.Origin {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	// Asking git takes longer than a short run, so its answer stands for a second unless the code changes.
	if s.stampFiles() || time.Since(s.asked) > time.Second {
		s.askGit()
		s.stampFiles()
		s.hashCode()
	}
	origin := s.origin
	origin.Command = argv
	return &origin
}

func (s *Source) git(args ...string) string {
	command := exec.Command("git", append([]string{"--no-optional-locks"}, args...)...)
	command.Dir = s.folder
	output, _ := command.Output() // without git or a repository there is nothing to say
	return string(output)
}

func (s *Source) askGit() {
	s.origin.Commit = strings.TrimSpace(s.git("rev-parse", "--verify", "--quiet", "HEAD"))
	s.origin.Dirty = s.origin.Commit != "" && s.git("status", "--porcelain", "--untracked-files=no") != ""
	s.files = []string{s.script}
	if ending := filepath.Ext(s.script); ending != "" {
		s.files = append(s.files, strings.Split(s.git("ls-files", "-z", "--", ":/*"+ending), "\x00")...)
	}
	s.asked = time.Now()
}

func (s *Source) stampFiles() (changed bool) {
	for _, name := range s.files {
		now := stamp{}
		if info, err := os.Stat(s.path(name)); err == nil && info.Mode().IsRegular() {
			now = stamp{size: info.Size(), modified: info.ModTime()}
		}
		if known := s.stamps[name]; known.size != now.size || !known.modified.Equal(now.modified) {
			now.hash = hashFile(s.path(name))
			s.stamps[name], changed = now, true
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

func (s *Source) hashCode() {
	files := map[string]string{}
	for _, name := range s.files {
		if hash := s.stamps[name].hash; hash != "" {
			files[name] = hash
		}
	}
	if s.origin.Code == nil || !maps.Equal(files, s.origin.Code.Files) {
		s.origin.Code = &sweep.Code{Hash: fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, files))), Files: files}
	}
}

// Changed returns the files in which any of the others differs from the code.
func Changed(code *sweep.Code, others []sweep.Code) []string {
	var names []string
	for _, other := range others {
		for _, name := range slices.Concat(slices.Collect(maps.Keys(code.Files)), slices.Collect(maps.Keys(other.Files))) {
			if code.Files[name] != other.Files[name] {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

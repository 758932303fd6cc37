// Package inject puts hooks into every Python that a run starts, and follows what they tell.
//
// The hooks are a sitecustomize module in a private folder on PYTHONPATH. Each is idle unless its own variable names a
// journal, which is a file of JSON lines in the same folder.
package inject

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/sweep/sweep/internal/support/paths"
)

//go:embed python/*.py
var modules embed.FS

// installed is the one copy of the hooks that all sources share, so that PYTHONPATH needs one entry.
var installed struct {
	sync.Mutex
	folder   string
	users    map[*Hooks]bool
	journals int
}

// Hooks is one source's use of the hooks. The zero value is ready.
type Hooks struct {
	_ byte // values of no size may share an address
}

// Attach returns a new journal, and what to add to env so that the hook that reads variable writes to it.
func (h *Hooks) Attach(variable string, env []string) (*Journal, []string, error) {
	installed.Lock()
	defer installed.Unlock()
	if err := install(); err != nil {
		return nil, nil, fmt.Errorf("cannot write the hooks for Python (TMPDIR says where they go): %w", err)
	}
	installed.users[h] = true
	installed.journals++
	path := filepath.Join(installed.folder, "journal-"+strconv.Itoa(installed.journals))
	journal := &Journal{Marker: variable + "=" + path, path: path}
	return journal, []string{journal.Marker, "PYTHONPATH=" + pythonPath(env)}, nil
}

// Close removes the hooks, unless another source still uses them.
func (h *Hooks) Close() error {
	installed.Lock()
	defer installed.Unlock()
	delete(installed.users, h)
	if len(installed.users) > 0 {
		return nil
	}
	folder := installed.folder
	installed.folder = ""
	return paths.RemoveAll(folder)
}

// moduleFolder is apart from the journals, because Python lists a folder of its path again whenever it has changed.
func moduleFolder() string { return filepath.Join(installed.folder, "python") }

// install writes the hooks if they are not there. In a long sweep, the system may clear out temporary files.
func install() error {
	if installed.users == nil {
		installed.users = map[*Hooks]bool{}
	}
	if installed.folder != "" {
		if _, err := os.Stat(filepath.Join(moduleFolder(), "sitecustomize.py")); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp(parent, "sweep-hooks-")
	if err != nil {
		return err
	}
	if err := os.CopyFS(folder, modules); err != nil {
		return errors.Join(err, paths.RemoveAll(folder))
	}
	installed.folder = folder
	return nil
}

// pythonPath puts the hooks before the program's own PYTHONPATH.
func pythonPath(env []string) string {
	own := os.Getenv("PYTHONPATH")
	for _, entry := range env {
		if value, ok := strings.CutPrefix(entry, "PYTHONPATH="); ok {
			own = value
		}
	}
	folders := filepath.SplitList(own)
	if !slices.Contains(folders, moduleFolder()) {
		folders = slices.Insert(folders, 0, moduleFolder())
	}
	return strings.Join(folders, string(os.PathListSeparator))
}

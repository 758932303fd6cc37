package tensorboard

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A census lists the event files that have turned up while runs were attached. The zero value is ready.
type census struct {
	mutex sync.Mutex
	// paths is indexed by the file's name.
	paths map[string][]string
	// owned is true for the paths that a run has taken.
	owned map[string]bool
}

func (c *census) add(path string, owned bool) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.paths == nil {
		c.paths = map[string][]string{}
		c.owned = map[string]bool{}
	}
	wasOwned, known := c.owned[path]
	if !known {
		name := filepath.Base(path)
		c.paths[name] = append(c.paths[name], path)
	}
	c.owned[path] = owned || wasOwned
}

func (c *census) isOwned(path string) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.owned[path]
}

// hasOriginal tells whether a file in a run's own folder has a namesake outside the folders of runs.
// It is then a copy, perhaps of another run's file.
func (c *census) hasOriginal(path, ownFolder string) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return slices.ContainsFunc(c.paths[filepath.Base(path)], func(other string) bool {
		return !isWithin(other, ownFolder) && !isRunFolderTwin(other, path, ownFolder)
	})
}

// isRunFolderTwin tells whether other is to a sibling of ownFolder what path is to ownFolder. Runs that start in one
// second give their files the same name, if the writer puts no process id in it.
func isRunFolderTwin(other, path, ownFolder string) bool {
	otherFolder, samePlace := strings.CutSuffix(other, strings.TrimPrefix(path, ownFolder))
	return samePlace && filepath.Dir(otherFolder) == filepath.Dir(ownFolder)
}

func isWithin(path, folder string) bool {
	return strings.HasPrefix(path, folder+string(filepath.Separator))
}

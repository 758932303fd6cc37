package tensorboard

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	// maxFolders bounds the search of one tree. The folders nearest to its root come first.
	maxFolders = 50_000
	// This many other files in a row mark a folder below the root as a data set, whose listing then ends.
	dataSetEntries = 512
	// A folder's time may be this coarse, so an equal time proves nothing about a folder that changed so lately.
	timeResolution = 2 * time.Second
)

// A tree finds the event files below a root. It lists a folder again only if that has changed.
type tree struct {
	root     string
	listings map[string]listing
}

type listing struct {
	changed        time.Time
	settled        bool
	folders, files []string
}

// search returns the event files in the folders that are new or may have changed. It gives up when ctx ends.
func (t *tree) search(ctx context.Context) []string {
	if t.listings == nil {
		t.listings = map[string]listing{}
	}
	var files []string
	queue := []string{t.root}
	for i := 0; i < min(len(queue), maxFolders) && ctx.Err() == nil; i++ {
		folder := queue[i]
		info, err := os.Stat(folder)
		if err != nil {
			delete(t.listings, folder)
			continue
		}
		found := t.listings[folder]
		if !found.settled || !found.changed.Equal(info.ModTime()) {
			settled := time.Since(info.ModTime()).Abs() > timeResolution
			found = t.list(ctx, folder)
			found.changed = info.ModTime()
			found.settled = settled && ctx.Err() == nil
			files = append(files, found.files...)
			found.files = nil
			t.listings[folder] = found
		}
		queue = append(queue, found.folders...)
	}
	return files
}

func (t *tree) list(ctx context.Context, folder string) listing {
	var found listing
	file, err := os.Open(folder)
	if err != nil {
		return found
	}
	defer file.Close()
	for ctx.Err() == nil {
		entries, err := file.ReadDir(dataSetEntries)
		isDataSet := folder != t.root
		for _, entry := range entries {
			switch {
			case entry.IsDir() && mayHoldLogs(entry.Name()):
				found.folders = append(found.folders, filepath.Join(folder, entry.Name()))
				isDataSet = false
			case entry.Type().IsRegular() && isEventFile(entry.Name()):
				found.files = append(found.files, filepath.Join(folder, entry.Name()))
				isDataSet = false
			}
		}
		if err != nil || isDataSet {
			break
		}
	}
	return found
}

func mayHoldLogs(name string) bool {
	switch name {
	case "site-packages", "node_modules", "__pycache__":
		return false
	}
	return !strings.HasPrefix(name, ".")
}

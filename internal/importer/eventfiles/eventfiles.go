// Package eventfiles finds the runs in a folder of TensorBoard's event files.
package eventfiles

import (
	"io/fs"
	"maps"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/sweep/sweep/internal/capture/tensorboard"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/input"
	"github.com/sweep/sweep/param"
)

// folderParam names the tag that holds a run's folder. That is also its one parameter where no others are known.
const folderParam = "run"

// Read returns the runs in a folder, as a sweep of tracked runs that is named after it.
func Read(folder string) (database.ForeignSweep, error) {
	root, err := filepath.Abs(folder)
	if err != nil {
		return database.ForeignSweep{}, err
	}
	sweep := database.ForeignSweep{
		Key: "tensorboard " + root, Name: filepath.Base(root),
		Method: database.TrackMethod, Objectives: objective.Default(),
	}
	found, err := findRuns(os.DirFS(root))
	if err != nil {
		return sweep, input.Errorf("%s: %w", folder, err)
	}
	for _, name := range slices.Sorted(maps.Keys(found)) {
		run, err := readRun(root, name, found[name])
		if err != nil {
			return sweep, input.Error{Err: err}
		}
		if len(run.Series) > 0 {
			sweep.Runs = append(sweep.Runs, run)
		}
	}
	if len(sweep.Runs) == 0 {
		return sweep, input.Errorf("%s holds no TensorBoard event file with scalars", folder)
	}
	return sweep, nil
}

// findRuns returns the names of the event files of each run, by its folder.
func findRuns(files fs.FS) (map[string][]string, error) {
	byFolder := map[string][]string{}
	err := fs.WalkDir(files, ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.Contains(entry.Name(), "tfevents") {
			folder := withoutSplit(path.Dir(file))
			byFolder[folder] = append(byFolder[folder], entry.Name())
		}
		return err
	})
	// What lies below a run's folder is part of the run, as with PyTorch's add_scalars.
	runs := map[string][]string{}
	for folder, names := range byFolder {
		outermost := folder
		for parent := folder; parent != "."; {
			parent = path.Dir(parent)
			if byFolder[parent] != nil {
				outermost = parent
			}
		}
		runs[outermost] = append(runs[outermost], names...)
	}
	return runs, err
}

// withoutSplit leaves out a last folder such as train or validation, of which Keras writes one each for a run.
func withoutSplit(folder string) string {
	if objective.SplitOfWord(strings.ToLower(path.Base(folder))) != "" {
		return path.Dir(folder)
	}
	return folder
}

func readRun(root, name string, eventFiles []string) (database.ForeignRun, error) {
	folder := filepath.Join(root, name)
	series, err := tensorboard.ReadFolder(folder)
	if err != nil {
		return database.ForeignRun{}, err
	}
	if name == "." {
		name = filepath.Base(root)
	}
	params := savedParams(folder)
	if len(params) == 0 {
		params = param.Values{folderParam: name}
	}
	first, last := timeSpan(series)
	return database.ForeignRun{
		// An event file's name holds its time, host and process. So the key outlasts a move, and further files.
		Key:     "tensorboard " + filepath.Base(folder) + " " + slices.Min(eventFiles),
		Params:  params,
		Tags:    map[string]string{folderParam: name},
		Series:  series,
		Started: first,
		End:     record.End{Outcome: record.Finished, Time: last, Seconds: last.Sub(first).Seconds()},
	}, nil
}

// timeSpan returns the times of the first point and the last.
func timeSpan(all []record.Series) (first, last time.Time) {
	for _, series := range all {
		for _, seconds := range series.Times {
			if math.IsNaN(seconds) {
				continue
			}
			at := time.UnixMilli(int64(seconds * 1000))
			if first.IsZero() || at.Before(first) {
				first = at
			}
			if at.After(last) {
				last = at
			}
		}
	}
	return first, last
}

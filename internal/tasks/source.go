package tasks

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/tasks/table"
	"github.com/sweep/sweep/param"
)

// A Source says where rows come from: a file, or else a built-in data set.
type Source struct {
	File    string
	Options table.Options

	Builtin  string       // by default the task's own
	Settings param.Values // of the built-in data set

	Validation, Test Holdout
	Unscaled         bool // numbers are inputs as they are
	WantsRanking     bool // the RankingMetrics are recorded even if neither class is rare

	fileTable *table.Table // once read, kept for a sweep's further tasks
}

// A Holdout is a share of the rows, or a file of further rows.
type Holdout struct {
	Share float64
	File  string
}

// FindBuiltin returns the built-in data set that the source gives the task.
func (s *Source) FindBuiltin(task *Task) (Builtin, error) {
	name := cmp.Or(s.Builtin, task.Data)
	var names []string
	for _, builtin := range Builtins {
		if strings.EqualFold(builtin.Name, name) {
			return builtin, nil
		}
		names = append(names, builtin.Name)
	}
	return Builtin{}, words.Unknown("built-in data set", name, names)
}

// load returns the source's rows, and the name that messages give them.
func (s *Source) load(task *Task) (name string, rows *table.Table, err error) {
	if s.File != "" {
		rows, err = s.readFiles()
		return filepath.Base(s.File), rows, err
	}
	builtin, err := s.FindBuiltin(task)
	if err != nil {
		return "", nil, err
	}
	settings, err := param.Resolve(builtin.Settings, s.Settings)
	if err != nil {
		return "", nil, err
	}
	rows, err = builtin.build(task, settings)
	return builtin.Name, rows, err
}

// readFiles reads the main file, then any validation file, then any test file.
func (s *Source) readFiles() (*table.Table, error) {
	if s.fileTable != nil {
		return s.fileTable, nil
	}
	names := []string{s.File}
	for _, holdout := range []Holdout{s.Validation, s.Test} {
		if holdout.File != "" {
			names = append(names, holdout.File)
		}
	}
	open := func(name string) (fs.File, error) { return os.Open(name) }
	var err error
	s.fileTable, err = table.Read(open, s.Options, names...)
	return s.fileTable, err
}

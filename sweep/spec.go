package sweep

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/sweep/sweep/param"
)

// Limits, set well above real use.
const (
	MaxRuns      = 5_000_000
	MaxFileBytes = 1 << 20
	maxSeeds     = 10_000
	maxBranches  = 10_000
	maxParams    = 1000
)

// A Spec is a sweep file.
type Spec struct {
	Path, Text string

	Name       string
	Tasks      []string // a program has one, as a label
	Method     string
	Trials     int
	SearchSeed int64
	Seeds      []int64
	Metric     string // "" stands for val_loss, or loss if no run has one
	Maximize   bool
	Prune      *Prune
	Data       Data

	Command []string
	Pattern *regexp.Regexp
	Timeout time.Duration
	GPUs    []string
	Slurm   Slurm

	root    *section
	entries []*entry // those of [params], then those of each [when] table
}

// Data is the [data] table. Paths are as the file gives them; see Spec.Resolve.
type Data struct {
	Builtin, File, Target         string
	Validation, Test              Holdout
	Features, Ignore, Categorical []string
	Missing                       []string
	NoHeader                      bool
	Encoding, Decimal             string
	Settings                      param.Values // of a built-in data set
}

// A Holdout is a share of the rows, or a file.
type Holdout struct {
	Share float64
	File  string
}

// Slurm is the [slurm] table.
type Slurm struct {
	Options []string // for sbatch, as --name=value
	Setup   []string // shell lines
}

// An InputError is a mistake in what the user gave.
type InputError struct{ Err error }

func (e InputError) Error() string { return e.Err.Error() }
func (e InputError) Unwrap() error { return e.Err }

// Load reads a sweep file.
func Load(path string) (*Spec, error) {
	file, err := os.Open(path)
	if err != nil {
		if _, other := os.Stat(path + ".toml"); other == nil {
			err = fmt.Errorf("%w; did you mean %s.toml?", err, path)
		}
		return nil, InputError{err}
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
	if err != nil {
		return nil, InputError{err}
	}
	return Parse(path, string(text))
}

// Has reports whether the file sets a key, such as "data", "file".
func (s *Spec) Has(key ...string) bool {
	_, ok := s.root.file.lines[pathKey(key)]
	return ok
}

// Blame returns err as a mistake on the line of a key, or of the nearest table around it.
func (s *Spec) Blame(err error, key ...string) error { return s.root.file.blame(err, key) }

// Resolve returns a path from the file as it reads from the current folder.
func (s *Spec) Resolve(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(s.Path), path)
}

// Goal returns "minimize" or "maximize".
func (s *Spec) Goal() string {
	if s.Maximize {
		return "maximize"
	}
	return "minimize"
}

// Maximizes reports whether a goal, or else the metric's name, asks for the largest value.
func Maximizes(metric, goal string) (bool, error) {
	if goal != "" {
		parsed, err := goalKey.Parse(goal)
		return parsed == "maximize", err
	}
	name := strings.ToLower(metric)
	switch {
	case name == "" || strings.Contains(name, "loss") || strings.Contains(name, "error") || strings.Contains(name, "rmse"):
		return false, nil
	case strings.Contains(name, "acc"):
		return true, nil
	}
	return false, fmt.Errorf("the metric %q needs a goal: minimize or maximize", metric)
}

var goalKey = param.Def{Name: "goal", Choices: []param.Choice{{Name: "minimize"}, {Name: "maximize"}}}

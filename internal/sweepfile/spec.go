// Package sweepfile reads a sweep file, and builds from it the space of each task.
package sweepfile

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/support/input"
)

// Limits, set well above real use.
const (
	MaxRuns      = 5_000_000
	MaxFileBytes = 1 << 20
	maxSeeds     = 10_000
	maxBranches  = 10_000
	maxParams    = 1000
)

// Grid is the default search method, and the only one that takes no trials.
const Grid = "grid"

// A Spec is a sweep file.
type Spec struct {
	Path, Text string

	Name       string
	Tasks      []string // a program has one, as a label
	Method     string
	Trials     int
	SearchSeed int64
	Seeds      []int64
	Objectives objective.List
	Prune      *Prune
	AutoPrune  bool // prune = true; Prune is then nil
	Budget     Budget
	Data       Data
	// Entries holds the parameters: those of [params], and then those of each [when] table.
	Entries []*Entry
	// Listed holds the parameters of each [[configs]] table.
	Listed [][]*Entry
	// Confirm is set if a start ends with a race. ConfirmRuns is then the most runs to spend, or 0 for the default.
	Confirm     bool
	ConfirmRuns int

	Program
	Slurm Slurm

	root *table
}

// Prune is the [prune] table: successive halving. Configs are compared after First reports of the metric,
// then after Eta times as many, and so on. Each time the best 1/Eta go on.
type Prune struct{ First, Eta int }

// Load reads a sweep file.
func Load(path string) (*Spec, error) {
	file, err := os.Open(path)
	if err != nil {
		if _, otherErr := os.Stat(path + ".toml"); otherErr == nil {
			err = fmt.Errorf("%w; did you mean %s.toml?", err, path)
		}
		return nil, input.Error{Err: err}
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, MaxFileBytes+1))
	if err != nil {
		return nil, input.Error{Err: err}
	}
	return Parse(path, string(text))
}

// Has reports whether the file sets a key, such as "data", "file".
func (s *Spec) Has(key ...string) bool {
	_, ok := s.root.document.positions[joinKey(key)]
	return ok
}

// CheckSeeded reports a program that is given no seed, so that it cannot be run on fresh ones.
func (s *Spec) CheckSeeded() error {
	if s.Command == nil || s.Has("seeds") {
		return nil
	}
	const problem = "the file sets no seeds, so the program is given none, and cannot be confirmed on fresh ones; "
	const remedy = "set seeds = 1 or more, and have the program take --seed"
	if IsYAML(s.Path) {
		return input.Errorf("%s: %swrite it as TOML with `sweep init --from`, %s", s.Path, problem, remedy)
	}
	return s.Blame(errors.New(problem+remedy), "command")
}

// IsYAML tells a W&B sweep file by its name.
func IsYAML(path string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(path)))
}

// DataTable returns a copy of the [data] table as it was written, or nil.
func (s *Spec) DataTable() map[string]any {
	written, _ := s.root.values["data"].(map[string]any)
	table := maps.Clone(written)
	for key, value := range table {
		if list, ok := value.([]any); ok {
			table[key] = slices.Clone(list)
		}
	}
	return table
}

// Blame returns err as a mistake on the line of a key, or of the nearest table around it.
func (s *Spec) Blame(err error, key ...string) error {
	return s.root.document.blame(err, key)
}

// BlameParameter returns err as a mistake on the first line that gives values to a built-in parameter.
func (s *Spec) BlameParameter(err error, name string) error {
	for _, entry := range s.AllEntries() {
		if strings.EqualFold(entry.Name, name) {
			return s.Blame(err, entry.key...)
		}
	}
	return s.Blame(err, "params")
}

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

// ReadingSeparator stands between the pattern and the metrics in a Reading.
const ReadingSeparator = "\x1f"

// Reading names all in the file that decides how a program's output is read.
func (s *Spec) Reading() string {
	pattern := ""
	if s.Pattern != nil {
		pattern = s.Pattern.String()
	}
	return pattern + ReadingSeparator + strings.Join(s.Objectives.Metrics(), ReadingSeparator)
}

// Pruning names all in the file that decides which runs are pruned. It is "" if none is.
func (s *Spec) Pruning() string {
	if s.AutoPrune {
		return fmt.Sprint(true, s.Objectives)
	}
	if s.Prune == nil {
		return ""
	}
	return fmt.Sprint(*s.Prune, s.Objectives)
}

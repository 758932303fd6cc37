package answer

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/param"
)

// settings are the keys of a sweep file that come before its parameters.
type settings struct {
	Task    string          `toml:"task"`
	Command []string        `toml:"command,omitempty"`
	Pattern string          `toml:"pattern,omitempty"`
	Capture []record.Source `toml:"capture,omitempty"`
	Seeds   []int64         `toml:"seeds,omitempty"`
	Metric  string          `toml:"metric"`
	Goal    objective.Goal  `toml:"goal"`
	At      string          `toml:"at,omitempty"`

	Data map[string]any `toml:"data,omitempty"`
}

// SweepFile writes a sweep file for just one config. Data paths are absolute, so it works from any folder.
func SweepFile(b *analysis.Block, e analysis.Entry) (string, error) {
	spec := analysis.SpecOf(e.Problem)
	if spec == nil {
		return "", errors.New("tracked runs have no sweep file; `sweep show RUN` prints their command")
	}
	text, err := toml.Marshal(settingsOf(b, e, spec))
	if err != nil {
		return "", err
	}
	return comments(b, e, spec) + string(text) + paramsTable(b.Values(e.Index)), nil
}

func comments(b *analysis.Block, e analysis.Entry, spec *sweepfile.Spec) string {
	// As literals, names cannot end the comment with a line break.
	name := scalar.Literal(e.Problem.Sweep)
	metric := strings.Trim(scalar.Literal(b.Metric), `"`)
	text := fmt.Sprintf("# The best config of the sweep %s: %s %s.\n", name, metric, Short(e.Value))
	if spec.Command != nil {
		folder := scalar.Literal(filepath.Dir(spec.Path))
		text += fmt.Sprintf("# The command runs in this file's folder, so keep it in %s.\n", folder)
	}
	return text
}

func settingsOf(b *analysis.Block, e analysis.Entry, spec *sweepfile.Spec) settings {
	s := settings{Task: b.Task, Command: spec.Command, Capture: spec.Capture, Metric: b.Metric, Goal: b.Goal}
	if b.AtBest {
		s.At = string(analysis.Best)
	}
	if spec.Pattern != nil {
		s.Pattern = spec.Pattern.String()
	}
	if b.Data != "" {
		s.Data = dataTable(spec)
	}
	if spec.Has("seeds") || b.Data != "" {
		for _, score := range e.Scores {
			s.Seeds = append(s.Seeds, score.Seed)
		}
	}
	return s
}

// dataTable returns the file's [data] table, with paths that hold in any folder.
func dataTable(spec *sweepfile.Spec) map[string]any {
	table := spec.DataTable()
	paths := map[string]string{"file": spec.Data.File, "validation": spec.Data.Validation.File, "test": spec.Data.Test.File}
	for key, path := range paths {
		if path != "" {
			table[key] = spec.Resolve(path)
		}
	}
	return table
}

func paramsTable(values param.Values) string {
	text := "\n[params]\n"
	for _, name := range values.Names() {
		text += sweepfile.KeyText(name) + " = " + scalar.Literal(values[name]) + "\n"
	}
	return text
}

package answer

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/sweep/sweep/internal/analysis"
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
	Metric  any             `toml:"metric"`
	Goal    any             `toml:"goal"`
	At      string          `toml:"at,omitempty"`
	Require []string        `toml:"require,omitempty"`

	Data map[string]any `toml:"data,omitempty"`
}

// SweepFile writes a sweep file for just the leaders. Data paths are absolute, so it works from any folder.
func SweepFile(s analysis.Standings) (string, error) {
	winner := s.Leaders[0]
	spec := analysis.SpecOf(winner.Problem)
	if spec == nil {
		return "", errors.New("tracked runs have no sweep file; `sweep show RUN` prints their command")
	}
	head, err := toml.Marshal(settingsOf(s.Block, winner, spec))
	if err != nil {
		return "", err
	}
	program, err := toml.Marshal(spec.Table())
	if err != nil {
		return "", err
	}
	heading := "[params]"
	if len(s.Leaders) > 1 {
		heading = "[[configs]]"
	}
	var text strings.Builder
	text.WriteString(comments(s, spec))
	text.Write(head)
	text.Write(program)
	for _, e := range s.Leaders {
		other := analysis.SpecOf(e.Problem)
		if other == nil || !runAlike(other, spec) {
			return "", errors.New("these configs ran with different commands, so no one file holds them; " +
				"lower --top, or choose with --sweep")
		}
		text.WriteString(paramsTable(heading, other.Spelled(s.Block.Values(e.Index))))
	}
	return text.String(), nil
}

func runAlike(a, b *sweepfile.Spec) bool {
	return slices.Equal(a.Command, b.Command) && reflect.DeepEqual(a.Table(), b.Table())
}

func comments(s analysis.Standings, spec *sweepfile.Spec) string {
	winner := s.Leaders[0]
	// As literals, names cannot end the comment with a line break.
	name := scalar.Literal(winner.Problem.Sweep)
	metric := strings.Trim(scalar.Literal(s.Block.Metric), `"`)
	value := Short(winner.Value)
	if e := s.Estimate(); e != nil {
		value = fmt.Sprintf("%s on %d fresh seeds (95%% interval %s)", Short(e.Mean), e.Seeds, interval(*e))
	}
	text := fmt.Sprintf("# The best config of the sweep %s: %s %s.\n", name, metric, value)
	if s.Block.HasFront() {
		text = fmt.Sprintf("# %d of the %d configs on the Pareto front of the sweep %s.\n",
			len(s.Leaders), s.FrontSize, name)
	} else if len(s.Leaders) > 1 {
		text += "# The next best follow it, in order.\n"
	}
	if spec.Command != nil {
		folder := scalar.Literal(filepath.Dir(spec.Path))
		text += fmt.Sprintf("# The command runs in this file's folder, so keep it in %s.\n", folder)
	}
	return text
}

func settingsOf(b *analysis.Block, e analysis.Entry, spec *sweepfile.Spec) settings {
	s := settings{Task: b.Task, Command: spec.Command, Capture: spec.Capture, Metric: b.Metric, Goal: b.Goal}
	if b.HasFront() {
		s.Metric = b.Objectives.Optimized().Metrics()
		s.Goal = b.Objectives.Optimized().Goals()
	}
	s.Require = b.Objectives.Conditions()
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
	paths := map[string]string{
		"file": spec.Data.File, "validation": spec.Data.Validation.File, "test": spec.Data.Test.File,
	}
	for key, path := range paths {
		if path != "" {
			table[key] = spec.Resolve(path)
		}
	}
	return table
}

func paramsTable(heading string, values param.Values) string {
	text := "\n" + heading + "\n"
	for _, name := range values.Names() {
		text += sweepfile.KeyText(name) + " = " + sweepfile.ValueText(values[name]) + "\n"
	}
	return text
}

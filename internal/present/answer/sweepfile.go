package answer

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/sweep"
)

// settings are the keys of a sweep file that come before its parameters.
type settings struct {
	Task    string   `toml:"task"`
	Command []string `toml:"command,omitempty"`
	Pattern string   `toml:"pattern,omitempty"`
	Seeds   []int64  `toml:"seeds,omitempty"`
	Metric  string   `toml:"metric"`
	Goal    string   `toml:"goal"`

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

func comments(b *analysis.Block, e analysis.Entry, spec *sweep.Spec) string {
	// As literals, names cannot end the comment with a line break.
	name := scalar.Literal(e.Problem.Sweep)
	metric := strings.Trim(scalar.Literal(b.Metric), `"`)
	text := fmt.Sprintf("# The best config of the sweep %s: %s %s.\n", name, metric, Short(e.Value))
	if b.AtBest {
		text += "# That is the mean of each run's best value, which `sweep best --at best` shows again.\n"
	}
	if spec.Command != nil {
		folder := scalar.Literal(filepath.Dir(spec.Path))
		text += fmt.Sprintf("# The command runs in this file's folder, so keep it in %s.\n", folder)
	}
	return text
}

func settingsOf(b *analysis.Block, e analysis.Entry, spec *sweep.Spec) settings {
	s := settings{Task: b.Task, Command: spec.Command, Metric: b.Metric, Goal: "minimize"}
	if b.Maximize {
		s.Goal = "maximize"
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

// dataTable returns the keys that the file has under [data].
func dataTable(spec *sweep.Spec) map[string]any {
	data := spec.Data
	all := map[string]any{
		"builtin":     data.Builtin,
		"file":        spec.Resolve(data.File),
		"target":      data.Target,
		"validation":  holdout(spec, data.Validation),
		"test":        holdout(spec, data.Test),
		"features":    data.Features,
		"ignore":      data.Ignore,
		"categorical": data.Categorical,
		"missing":     data.Missing,
		"header":      !data.NoHeader,
		"encoding":    data.Encoding,
		"decimal":     data.Decimal,
	}
	table := map[string]any{}
	for key, value := range all {
		if spec.Has("data", key) {
			table[key] = value
		}
	}
	for key, value := range data.Settings {
		table[key] = value
	}
	return table
}

func holdout(spec *sweep.Spec, h sweep.Holdout) any {
	if h.File != "" {
		return spec.Resolve(h.File)
	}
	return h.Share
}

var bareKey = words.Pattern(`^[\w-]+$`)

func paramsTable(values param.Values) string {
	text := "\n[params]\n"
	for _, name := range values.Names() {
		key := name
		if !bareKey().MatchString(name) {
			key = scalar.Literal(name)
		}
		text += key + " = " + scalar.Literal(values[name]) + "\n"
	}
	return text
}

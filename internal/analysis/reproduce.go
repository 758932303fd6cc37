package analysis

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/sweep/sweep/internal/pick"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/sweep"
)

// SweepFile writes a sweep file for just this config. Data paths are absolute, so it works from any folder.
func (b *Block) SweepFile(e Entry) (string, error) {
	spec := specOf(e.Problem)
	if spec == nil {
		return "", errors.New("tracked runs have no sweep file; `sweep show RUN` prints their command")
	}
	file := struct {
		Task    string   `toml:"task"`
		Command []string `toml:"command,omitempty"`
		Pattern string   `toml:"pattern,omitempty"`
		Seeds   []int64  `toml:"seeds,omitempty"`
		Metric  string   `toml:"metric"`
		Goal    string   `toml:"goal"`

		Data map[string]any `toml:"data,omitempty"`
	}{Task: b.Task, Command: spec.Command, Metric: b.Metric, Goal: pick.If(b.Maximize, "maximize", "minimize")}
	if spec.Pattern != nil {
		file.Pattern = spec.Pattern.String()
	}
	if b.Data != "" {
		file.Data = dataTable(spec)
	}
	for _, score := range e.Scores {
		if spec.Has("seeds") || b.Data != "" {
			file.Seeds = append(file.Seeds, score.Seed)
		}
	}
	text, err := toml.Marshal(file)
	out := fmt.Appendf(nil, "# The best config of the sweep %s: %s %s.\n", scalar.Literal(e.Problem.Sweep), strings.Trim(scalar.Literal(b.Metric), `"`), Short(e.Value))
	if b.AtBest {
		out = append(out, "# That is the mean of each run's best value, which `sweep best --at best` shows again.\n"...)
	}
	if spec.Command != nil {
		out = fmt.Appendf(out, "# The command runs in this file's folder, so keep it in %s.\n", scalar.Literal(filepath.Dir(spec.Path)))
	}
	out = append(append(out, text...), "\n[params]\n"...)
	values := param.FromJSON(e.Params)
	for _, name := range values.Names() {
		key := name
		if !bareKey().MatchString(name) {
			key = scalar.Literal(name)
		}
		out = fmt.Appendf(out, "%s = %s\n", key, scalar.Literal(values[name]))
	}
	return string(out), err
}

var bareKey = words.Pattern(`^[\w-]+$`)

func dataTable(spec *sweep.Spec) map[string]any {
	d, table := spec.Data, map[string]any{}
	holdout := func(h sweep.Holdout) any {
		if h.File != "" {
			return spec.Resolve(h.File)
		}
		return h.Share
	}
	for key, value := range map[string]any{
		"builtin": d.Builtin, "file": spec.Resolve(d.File), "target": d.Target, "validation": holdout(d.Validation), "test": holdout(d.Test),
		"features": d.Features, "ignore": d.Ignore, "categorical": d.Categorical, "missing": d.Missing,
		"header": !d.NoHeader, "encoding": d.Encoding, "decimal": d.Decimal,
	} {
		if spec.Has("data", key) {
			table[key] = value
		}
	}
	for key, value := range d.Settings {
		table[key] = value
	}
	return table
}

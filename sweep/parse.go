package sweep

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sweep/sweep/internal/pick"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/param"
)

// Parse reads the text of a sweep file. The path gives the default name, and the folder that other paths start from.
func Parse(path, text string) (*Spec, error) {
	if len(text) > MaxFileBytes {
		return nil, InputError{fmt.Errorf("%s: the sweep file is larger than the limit of %d MiB", path, MaxFileBytes>>20)}
	}
	root, err := readTOML(path, text)
	if err != nil {
		return nil, err
	}
	root.allow("name", "task", "method", "trials", "search_seed", "seeds", "epochs", "metric", "goal",
		"params", "when", "data", "prune", "command", "pattern", "timeout", "gpus", "slurm")
	s := &Spec{Path: path, Text: text, root: root}
	s.Name = cmp.Or(strings.TrimSpace(root.text("name")), strings.TrimSuffix(filepath.Base(path), ".toml"))
	root.notEmpty("task")
	s.Tasks = distinct(root.texts("task"))
	s.Metric = strings.TrimSpace(root.text("metric"))
	s.Maximize, err = Maximizes(s.Metric, root.text("goal"))
	root.fail(pick.If(root.has("goal"), "goal", "metric"), err)

	s.parseSearch(root)
	s.parseSeeds(root)
	s.parseProgram(root)
	s.parseEntries(root)
	s.parseData(root.table("data"))
	s.parseSlurm(root.table("slurm"))
	if root.file.err != nil {
		return nil, root.file.err
	}
	return s, nil
}

var seedRange = param.Integers(0, 1<<53-1)

func (s *Spec) parseSearch(root *section) {
	key := param.Def{Name: "method", Default: "grid"}
	for _, m := range Methods {
		key.Choices = append(key.Choices, param.Choice{Name: m.Name})
	}
	s.Method = root.value(key).(string)
	s.Trials = int(root.number("trials", param.Integers(1, MaxRuns), 0))
	s.SearchSeed = int64(root.number("search_seed", seedRange, 0))
	switch {
	case s.Method != "grid" && !root.has("trials"):
		root.failf("method", "the method %s needs trials, the number of configs to draw", s.Method)
	case s.Method == "grid" && root.has("trials"):
		root.failf("trials", `a grid runs every combination, so trials does not apply; remove it, or set method = "random"`)
	}
	if root.has("prune") {
		prune := root.table("prune")
		prune.allow("first", "eta")
		s.Prune = &Prune{int(prune.number("first", param.Integers(1, 1e9), 3)), int(prune.number("eta", param.Integers(2, 100), 3))}
	}
}

func (s *Spec) parseSeeds(root *section) {
	if _, listed := root.values["seeds"].([]any); !listed {
		for seed := range int64(root.number("seeds", param.Integers(1, maxSeeds), 1)) {
			s.Seeds = append(s.Seeds, seed)
		}
		return
	}
	root.notEmpty("seeds")
	for _, value := range root.list("seeds") {
		seed, err := param.Def{Name: "a seed", Numbers: seedRange}.Parse(value)
		if root.fail("seeds", err); err == nil {
			s.Seeds = append(s.Seeds, int64(seed.(float64)))
		}
	}
	slices.Sort(s.Seeds)
	if s.Seeds = slices.Compact(s.Seeds); len(s.Seeds) > maxSeeds {
		root.failf("seeds", "seeds lists more than the limit of %d", maxSeeds)
	}
}

func (s *Spec) parseProgram(root *section) {
	if !root.has("command") {
		for _, key := range []string{"pattern", "timeout", "gpus"} {
			if root.has(key) {
				root.failf(key, "%s applies only to a command", key)
			}
		}
		return
	}
	root.notEmpty("command")
	s.Command, s.GPUs = root.texts("command"), distinct(root.texts("gpus"))
	if line := strings.Join(s.Command, ""); len(s.Command) == 1 && strings.Contains(line, " ") && !strings.ContainsAny(strings.Fields(line + " .")[0], `/\`) {
		root.failf("command", `command runs without a shell, so list its words: ["%s"]`, strings.Join(strings.Fields(line), `", "`))
	}
	if _, listed := root.values["gpus"].([]any); root.has("gpus") && (!listed || len(s.GPUs) == 0) {
		root.failf("gpus", "gpus must list the devices, as in gpus = [0, 1]")
	}
	if root.has("timeout") {
		text := strings.ReplaceAll(root.text("timeout"), " ", "")
		if _, err := strconv.ParseFloat(text, 64); err == nil {
			text += "s"
		}
		var err error
		if s.Timeout, err = time.ParseDuration(text); err != nil || s.Timeout <= 0 {
			root.failf("timeout", `timeout must be a number of seconds, or a time such as "90m" or "2h"`)
		}
	}
	if root.has("pattern") {
		var err error
		s.Pattern, err = regexp.Compile(root.text("pattern"))
		if root.fail("pattern", err); err == nil && s.Pattern.NumSubexp() == 0 {
			root.failf("pattern", `pattern needs a group around each number, as in 'error is (?P<val_loss>\S+)'`)
		}
	}
	switch {
	case len(s.Tasks) > 1:
		root.failf("task", "with a command, task is one label")
	case root.has("epochs"):
		root.failf("epochs", "a command gets only what is under [params]; move epochs there")
	case root.has("data"):
		root.failf("data", "[data] applies only to built-in tasks; a command reads its own")
	}
}

func (s *Spec) parseData(data *section) {
	fileKeys := []string{"target", "ignore", "categorical", "missing", "header", "encoding", "decimal"}
	settings := []string{"features", "rows", "classes", "condition", "noise"}
	data.allow(slices.Concat([]string{"builtin", "file", "validation", "test"}, fileKeys, settings)...)
	d := &s.Data
	d.Builtin, d.File, d.Target = data.text("builtin"), data.text("file"), data.text("target")
	d.Validation, d.Test = holdout(data, "validation", 0.2), holdout(data, "test", 0)
	if d.Validation.Share+d.Test.Share >= 1 {
		data.failf("test", "validation and test leave no rows to train on")
	}
	if d.File == "" {
		for _, key := range fileKeys {
			if data.has(key) {
				data.failf(key, "%s applies only to a file", key)
			}
		}
		if d.Validation.File != "" || d.Test.File != "" {
			data.failf("file", "a validation or test file needs a file to train on")
		}
		d.Settings = param.Values{}
		for _, key := range settings {
			if data.has(key) {
				d.Settings[key] = data.scalar(key, data.values[key])
			}
		}
		return
	}
	for _, key := range append(settings[1:], "builtin") {
		if data.has(key) {
			data.failf(key, "%s applies only to built-in data, and a file is given", key)
		}
	}
	if d.Target == "" {
		data.failf("file", "a file needs a target, the column to predict")
	}
	data.notEmpty("features")
	d.Features, d.Ignore, d.Categorical = data.texts("features"), data.texts("ignore"), data.texts("categorical")
	d.Missing, d.NoHeader, d.Encoding = data.texts("missing"), !data.truth("header", true), data.text("encoding")
	d.Decimal = data.value(param.Def{Name: "decimal", Default: "", Choices: []param.Choice{{Name: "."}, {Name: ","}}}).(string)
}

func holdout(data *section, key string, share float64) Holdout {
	if name, ok := data.values[key].(string); ok && scalar.FromText(strings.TrimSpace(name)) == strings.TrimSpace(name) && name != "" {
		return Holdout{File: name}
	}
	return Holdout{Share: data.number(key, param.Fraction, share)}
}

func (s *Spec) parseSlurm(slurm *section) {
	flags := [][2]string{
		{"partition", "partition"}, {"account", "account"}, {"time", "time"},
		{"cpus", "cpus-per-task"}, {"memory", "mem"}, {"gpus", "gpus-per-node"},
	}
	slurm.allow("partition", "account", "time", "cpus", "memory", "gpus", "setup", "options")
	for _, flag := range flags {
		if slurm.has(flag[0]) {
			s.Slurm.Options = append(s.Slurm.Options, "--"+flag[1]+"="+slurm.text(flag[0]))
		}
	}
	for _, option := range slurm.texts("options") {
		if !strings.HasPrefix(option, "--") {
			slurm.failf("options", `each option is one long sbatch flag, as in "--qos=high", not %q`, option)
		}
		s.Slurm.Options = append(s.Slurm.Options, option)
	}
	s.Slurm.Setup = slurm.texts("setup")
}

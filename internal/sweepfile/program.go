package sweepfile

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/lists"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/secret"
	"github.com/sweep/sweep/internal/support/words"
)

// Program holds the keys that are about a command.
type Program struct {
	Command []string
	Pattern *regexp.Regexp
	Timeout time.Duration
	GPUs    []string
	// Capture lists the sources that are read. It is nil if the file leaves that open.
	Capture []record.Source

	// Args is how parameters are appended to the command.
	Args ArgStyle
	// Config is the file of which each run gets a copy with its parameters, or "".
	Config string
	Env    map[string]string
	// Outputs holds patterns for what a run writes into the shared folder.
	Outputs []string
}

// An ArgStyle is a way to pass a parameter.
type ArgStyle string

// The styles. The default is JoinedFlags, or NoArgs where a config file carries the parameters.
const (
	JoinedFlags   ArgStyle = "--name=value"
	SeparateFlags ArgStyle = "--name value"
	Assignments   ArgStyle = "name=value"
	NoArgs        ArgStyle = "none"
)

func (p *Program) defaultArgs() ArgStyle {
	if p.Config != "" {
		return NoArgs
	}
	return JoinedFlags
}

// Table returns those of the keys args, config, env and outputs that differ from their defaults, as TOML values.
func (p *Program) Table() map[string]any {
	table := map[string]any{}
	if p.Command != nil && p.Args != p.defaultArgs() {
		table["args"] = string(p.Args)
	}
	if p.Config != "" {
		table["config"] = p.Config
	}
	if len(p.Env) > 0 {
		table["env"] = maps.Clone(p.Env)
	}
	if len(p.Outputs) > 0 {
		table["outputs"] = slices.Clone(p.Outputs)
	}
	return table
}

// templates returns the texts in which placeholders are filled in for the program.
func (p *Program) templates() []string {
	return slices.Concat(p.Command, slices.Sorted(maps.Values(p.Env)))
}

// Places reports whether the command or env has a placeholder for the name.
func (p *Program) Places(name string) bool {
	return slices.ContainsFunc(p.templates(), func(text string) bool { return strings.Contains(text, "{"+name+"}") })
}

// programKeys are those that need a command.
var programKeys = []string{"pattern", "timeout", "gpus", "capture", "args", "config", "env", "outputs"}

func (s *Spec) parseProgram(root *table) {
	if !root.has("command") {
		root.refuse("applies only to a command", programKeys...)
		return
	}
	s.Command = parseCommand(root)
	s.GPUs = parseGPUs(root)
	s.Timeout = parseDuration(root, "timeout")
	s.Pattern = parsePattern(root)
	s.Capture = parseCapture(root)
	s.Env = parseEnv(root.table("env"))
	s.Outputs = parseOutputs(root)
	s.Config = root.text("config")
	style := root.word("args", string(JoinedFlags), string(SeparateFlags), string(Assignments), string(NoArgs))
	s.Args = cmp.Or(ArgStyle(style), s.defaultArgs())
	switch {
	case s.Config != "" && !s.Places("config") && !s.Places("run_dir"):
		root.failf("config", "each run gets its own copy of %s, so the program must be told where: "+
			"put {config} in command or env", s.Config)
	case len(s.Tasks) > 1:
		root.failf("task", "with a command, task is one label")
	case root.has("epochs"):
		root.failf("epochs", "a command gets only what is under [params]; move epochs there")
	case root.has("updates"):
		root.failf("updates", "a command gets only what is under [params]; move updates there")
	case root.has("data"):
		root.failf("data", "[data] applies only to built-in tasks; a command reads its own")
	}
}

func parseCommand(root *table) []string {
	root.notEmpty("command")
	command := root.texts("command")
	if len(command) != 1 {
		return command
	}
	// A space may also be part of a program's path.
	fields := strings.Fields(command[0])
	if len(fields) > 1 && !strings.ContainsAny(fields[0], `/\`) {
		listed := strings.Join(secret.Command(fields), `", "`)
		root.failf("command", `command runs without a shell, so list its words: ["%s"]`, listed)
	}
	return command
}

func parseEnv(table *table) map[string]string {
	env := map[string]string{}
	for _, name := range table.keys() {
		env[name] = table.text(name)
		if x, isFloat := table.values[name].(float64); isFloat && isWhole(x) {
			env[name] = scalar.Literal(scalar.Decimal(x))
		}
		if name == "" || strings.ContainsAny(name, "=\x00") || strings.Contains(env[name], "\x00") {
			table.failf(name, "%q cannot be an environment variable", name)
		}
	}
	return env
}

func parseOutputs(root *table) []string {
	outputs := root.texts("outputs")
	for _, output := range outputs {
		_, err := path.Match(output, "")
		switch {
		case err != nil:
			root.failf("outputs", "%s is not a valid pattern", output)
		case !filepath.IsLocal(output) || filepath.Clean(output) == ".":
			root.failf("outputs", "outputs names files and folders within the sweep file's folder, and not %q", output)
		}
	}
	return outputs
}

func parseGPUs(root *table) []string {
	gpus := lists.Distinct(root.texts("gpus"))
	if root.has("gpus") && (!root.isList("gpus") || len(gpus) == 0) {
		root.failf("gpus", "gpus must list the devices, as in gpus = [0, 1]")
	}
	return gpus
}

func parseDuration(t *table, key string) time.Duration {
	if !t.has(key) {
		return 0
	}
	duration, err := durationOf(t.text(key))
	if err != nil || duration <= 0 {
		t.failf(key, `%s must be a number of seconds, or a time such as "90m", "2h" or "1d12h"`, key)
	}
	return duration
}

// durationOf adds days and bare seconds to what Go reads.
func durationOf(text string) (time.Duration, error) {
	text = strings.ToLower(strings.ReplaceAll(text, " ", ""))
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	days, rest, hasDays := strings.Cut(text, "d")
	if !hasDays {
		return time.ParseDuration(text)
	}
	count, err := strconv.ParseFloat(days, 64)
	if err != nil {
		return 0, err
	}
	const hoursInDay = 24
	return time.ParseDuration(strconv.FormatFloat(count*hoursInDay, 'f', -1, 64) + "h" + rest)
}

func parsePattern(root *table) *regexp.Regexp {
	if !root.has("pattern") {
		return nil
	}
	pattern, err := regexp.Compile(root.text("pattern"))
	if err != nil {
		root.fail("pattern", err)
	} else if pattern.NumSubexp() == 0 {
		root.failf("pattern", `pattern needs a group around each number, as in 'error is (?P<val_loss>\S+)'`)
	}
	return pattern
}

func parseCapture(root *table) []record.Source {
	if !root.has("capture") {
		return nil
	}
	root.notEmpty("capture")
	sources, err := ParseSources(root.texts("capture"))
	root.fail("capture", err)
	return sources
}

// ParseSources reads the names of sources, in any letter case.
func ParseSources(names []string) ([]record.Source, error) {
	var known []string
	for _, source := range record.Sources {
		known = append(known, string(source))
	}
	var sources []record.Source
	for _, name := range names {
		lower := strings.ToLower(strings.TrimSpace(name))
		if !slices.Contains(known, lower) {
			return nil, words.Unknown("source", name, known)
		}
		sources = append(sources, record.Source(lower))
	}
	return sources, nil
}

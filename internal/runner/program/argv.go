package program

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/param"
)

var (
	placeholder = words.Pattern(`\{[^{}]+\}`)
	flagWord    = words.Pattern(`^\{(--?([\w.-]+))\}$`)
)

// An Invocation is the way in which one run's parameters reach its program.
type Invocation struct {
	Argv []string
	Env  []string // from the file's env, as NAME=VALUE

	spec   *sweepfile.Spec
	folder string       // the run's own
	given  param.Values // the parameters as they are spelled, with the seed if the file sets seeds
	values param.Values // all that a placeholder may name
	placed map[string]bool
}

// Invoke returns the invocation of a run that has the folder. What no placeholder names is appended as args says.
func Invoke(spec *sweepfile.Spec, params param.Values, seed int64, folder string) *Invocation {
	in := &Invocation{spec: spec, folder: folder, given: spec.Spelled(params), placed: map[string]bool{}}
	in.values = param.Values{"seed": seed, "run_dir": folder}
	if spec.Config != "" {
		in.values["config"] = in.configPath()
	}
	maps.Copy(in.values, in.given)
	for _, word := range spec.Command {
		in.Argv = append(in.Argv, in.expand(word)...)
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Env)) {
		in.Env = append(in.Env, name+"="+in.place(spec.Env[name]))
	}
	names := params.Names()
	if spec.Has("seeds") {
		in.given["seed"] = seed
		names = append(names, "seed")
	}
	for _, name := range names {
		if !in.placed[name] {
			in.Argv = append(in.Argv, in.appended(name)...)
		}
	}
	return in
}

// configPath is that of the run's copy. It lies in the run's folder as the original does in the shared one.
func (in *Invocation) configPath() string {
	if filepath.IsLocal(in.spec.Config) && !strings.HasPrefix(in.spec.Config, "~") {
		return filepath.Join(in.folder, in.spec.Config)
	}
	return filepath.Join(in.folder, filepath.Base(in.spec.Config))
}

// expand returns what a word of the command becomes. A list that has a word to itself gives one for each item.
func (in *Invocation) expand(word string) []string {
	if match := flagWord().FindStringSubmatch(word); match != nil {
		for _, name := range []string{match[2], strings.ReplaceAll(match[2], "-", "_")} {
			if name == "seed" || in.isParameter(name) {
				return in.optionalFlag(match[1], name)
			}
		}
	}
	if word != "" && placeholder().FindString(word) == word {
		name := word[1 : len(word)-1]
		if list, isList := in.values[name].(scalar.List); isList {
			in.placed[name] = true
			return itemWords(list)
		}
	}
	return []string{in.place(word)}
}

// isParameter reports whether this config or any other of the sweep has the name.
func (in *Invocation) isParameter(name string) bool {
	isNamed := func(entry *sweepfile.Entry) bool { return entry.Name == name }
	return in.given[name] != nil || slices.ContainsFunc(in.spec.AllEntries(), isNamed)
}

// optionalFlag returns what a word such as {--depth} becomes: nothing for false or no value, and the flag for true.
func (in *Invocation) optionalFlag(flag, name string) []string {
	in.placed[name] = true
	switch value := in.values[name]; value {
	case nil, false:
		return nil
	case true:
		return []string{flag}
	default:
		isShort := !strings.HasPrefix(flag, "--")
		return flagWords(flag, value, isShort || in.spec.Args == sweepfile.SeparateFlags)
	}
}

// place fills in the placeholders, and notes their names as passed.
func (in *Invocation) place(text string) string {
	for _, match := range placeholder().FindAllString(text, -1) {
		name, _ := in.readPlaceholder(match)
		in.placed[name] = true
	}
	return in.fill(text)
}

// fill leaves braces around anything but a known name as they are.
func (in *Invocation) fill(text string) string {
	return placeholder().ReplaceAllStringFunc(text, func(match string) string {
		name, spell := in.readPlaceholder(match)
		if value := in.values[name]; value != nil {
			return spell(value)
		}
		return match
	})
}

func (in *Invocation) appended(name string) []string {
	value := in.values[name]
	switch in.spec.Args {
	case sweepfile.NoArgs:
		return nil
	case sweepfile.Assignments:
		return []string{name + "=" + scalar.Text(value)}
	default:
		return flagWords("--"+name, value, in.spec.Args == sweepfile.SeparateFlags)
	}
}

func flagWords(flag string, value any, separate bool) []string {
	if list, isList := value.(scalar.List); isList {
		return append([]string{flag}, itemWords(list)...)
	}
	if separate {
		return []string{flag, scalar.Text(value)}
	}
	return []string{flag + "=" + scalar.Text(value)}
}

func itemWords(list scalar.List) []string {
	var texts []string
	for _, item := range list.Items() {
		texts = append(texts, scalar.Text(item))
	}
	return texts
}

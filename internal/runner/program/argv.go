package program

import (
	"maps"
	"strings"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/param"
)

var (
	placeholder = words.Pattern(`\{[^{}]+\}`)
	switchWord  = words.Pattern(`^\{(--?([\w.-]+))\}$`)
)

// Argv returns the command for one run. A parameter that it does not place as {name} is appended as --name=value.
func Argv(spec *sweepfile.Spec, params param.Values, seed int64) []string {
	values := param.Values{"seed": seed}
	maps.Copy(values, params)
	placed := map[string]bool{}
	fill := func(match string) string {
		name := match[1 : len(match)-1]
		if values[name] == nil {
			return match
		}
		placed[name] = true
		return scalar.Text(values[name])
	}
	var argv []string
	for _, word := range spec.Command {
		flag, name := switchOf(word, params)
		if name == "" {
			argv = append(argv, placeholder().ReplaceAllStringFunc(word, fill))
			continue
		}
		placed[name] = true
		if params.Bool(name) {
			argv = append(argv, flag)
		}
	}
	names := params.Names()
	if spec.Has("seeds") {
		names = append(names, "seed")
	}
	for _, name := range names {
		if !placed[name] {
			argv = append(argv, "--"+name+"="+scalar.Text(values[name]))
		}
	}
	return argv
}

// switchOf reads a word such as {--amp}. That is the flag where the parameter amp is true, and nothing where it is false.
func switchOf(word string, params param.Values) (flag, name string) {
	match := switchWord().FindStringSubmatch(word)
	if match == nil {
		return "", ""
	}
	for _, name := range []string{match[2], strings.ReplaceAll(match[2], "-", "_")} {
		if _, isTruth := params[name].(bool); isTruth {
			return match[1], name
		}
	}
	return "", ""
}

package wandbfile

import (
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/sweepfile"
)

// An argsMacro puts the parameters into the command.
type argsMacro struct {
	prefix   string
	separate bool // a name and its value are two words
	switches bool // a truth value is a flag, or none
	// style appends a plain value in the same way. It is empty if none does.
	style sweepfile.ArgStyle
}

var argsMacros = map[string]argsMacro{
	"${args}":                  {prefix: "--", style: sweepfile.JoinedFlags},
	"${args_no_boolean_flags}": {prefix: "--", switches: true, style: sweepfile.JoinedFlags},
	"${args_no_equals}":        {prefix: "--", separate: true, style: sweepfile.SeparateFlags},
	"${args_no_hyphens}":       {style: sweepfile.Assignments},
	"${args_append_hydra}":     {prefix: "+"},
	"${args_override_hydra}":   {prefix: "++"},
}

const (
	envMacro         = "${env}"
	interpreterMacro = "${interpreter}"
	programMacro     = "${program}"
	jsonMacro        = "${args_json}"
	jsonFileMacro    = "${args_json_file}"

	jsonFile = "{run_dir}/args.json"
)

var (
	defaultCommand = []string{envMacro, interpreterMacro, programMacro, "${args}"}

	wholeMacro  = words.Pattern(`^\$\{\w+\}$`)
	envvarMacro = words.Pattern(`\$\{envvar:(\w+)\}`)
)

func (t *translator) writeCommand(parameters []*parameter) {
	given := t.root.get("command")
	macros := slices.Clone(defaultCommand)
	if !given.isNull() {
		macros = commandWords(given)
	} else {
		given = t.root.get("program")
	}
	var command []string
	style := sweepfile.NoArgs
	for i, word := range macros {
		macro, isArgs := argsMacros[word]
		switch {
		case isArgs && i == len(macros)-1 && macro.style != "":
			style = macro.style
			command = append(command, macro.words(slices.DeleteFunc(slices.Clone(parameters), (*parameter).isPlain))...)
		case isArgs:
			command = append(command, macro.words(parameters)...)
		default:
			command = append(command, t.expand(given, word, parameters))
		}
	}
	command = withoutIdleEnv(command)
	if slices.Contains(macros, jsonFileMacro) {
		writeFile := []string{"sh", "-c", `printf %s "$1" > "$2" && shift 2 && exec "$@"`, "sh"}
		command = slices.Concat(writeFile, []string{object(parameters, "json"), jsonFile}, command)
	}
	t.write(given, "command = "+textsLiteral(command))
	if style != sweepfile.JoinedFlags {
		t.write(given, "args = "+scalar.Literal(string(style)))
	}
}

// withoutIdleEnv drops env from the start of a command, unless it is given a variable or a flag.
func withoutIdleEnv(command []string) []string {
	if len(command) < 2 || command[0] != "env" || strings.Contains(command[1], "=") {
		return command
	}
	if strings.HasPrefix(command[1], "-") {
		return command
	}
	return command[1:]
}

func commandWords(command *node) []string {
	if !command.isList() {
		command.failf("command must be a list of words")
	}
	var all []string
	for _, item := range command.children {
		word := item.text()
		if value, isTruth := item.truth(); isTruth {
			word = scalar.Python(value)
		}
		all = append(all, word)
	}
	return all
}

// expand returns what a word of the command stands for.
func (t *translator) expand(command *node, word string, parameters []*parameter) string {
	switch word {
	case envMacro:
		return "env"
	case interpreterMacro:
		return "python"
	case programMacro:
		if !t.root.has("program") {
			command.failf("the file names no program; add a line such as program: train.py")
		}
		return t.root.get("program").text()
	case jsonMacro:
		return object(parameters, "json")
	case jsonFileMacro:
		return jsonFile
	}
	place := command
	if i := slices.IndexFunc(command.children, func(item *node) bool { return item.yaml.Value == word }); i >= 0 {
		place = command.children[i]
	}
	if wholeMacro().MatchString(word) {
		known := []string{envMacro, interpreterMacro, programMacro, jsonMacro, jsonFileMacro}
		place.failf("%w", words.Unknown("macro", word, append(known, slices.Sorted(maps.Keys(argsMacros))...)))
	}
	return envvarMacro().ReplaceAllStringFunc(word, func(macro string) string {
		value, isSet := os.LookupEnv(envvarMacro().FindStringSubmatch(macro)[1])
		if !isSet {
			place.failf("%s names a variable that is not set", macro)
		}
		return value
	})
}

// isPlain reports whether the parameter can be appended to the command as that of any sweep file is.
func (p *parameter) isPlain() bool {
	return p.nested == nil && !slices.ContainsFunc(p.listed, func(value *node) bool { return !value.isPlain() })
}

// words passes the parameters as W&B's agent does, which spells values as Python, and nested ones as a dict.
func (m argsMacro) words(parameters []*parameter) []string {
	var all []string
	for _, p := range parameters {
		value := p.placeholder("python")
		switch {
		case m.switches && slices.ContainsFunc(p.listed, (*node).isTruth):
			if slices.ContainsFunc(p.listed, func(value *node) bool { return value.isNull() || value.isList() }) {
				p.failf("${args_no_boolean_flags} cannot pass %s, which mixes truth values with null or lists", p.name)
			}
			all = append(all, "{--"+p.name+"}")
		case m.separate:
			all = append(all, m.prefix+p.name, value)
		default:
			all = append(all, m.prefix+p.name+"="+value)
		}
	}
	return all
}

// placeholder stands for the parameter's value in a spelling: python, repr or json.
func (p *parameter) placeholder(spelling string) string {
	isText := func(value *node) bool { return value.yaml.ShortTag() != "!!int" && value.yaml.ShortTag() != "!!float" }
	switch {
	case p.nested != nil && spelling == "python":
		return object(p.nested, "repr")
	case p.nested != nil:
		return object(p.nested, spelling)
	case p.isPlain() && (spelling == "python" || !slices.ContainsFunc(p.listed, isText)):
		return "{" + p.name + "}"
	}
	return "{" + p.name + ":" + spelling + "}"
}

// object writes the parameters as a Python dict or as JSON, with a placeholder for each value.
func object(parameters []*parameter, spelling string) string {
	var fields []string
	for _, p := range parameters {
		key := scalar.Literal(p.key)
		if spelling == "repr" {
			key = scalar.Repr(p.key)
		}
		fields = append(fields, key+": "+p.placeholder(spelling))
	}
	return "{" + strings.Join(fields, ", ") + "}"
}

func textsLiteral(texts []string) string {
	literals := make([]string, len(texts))
	for i, text := range texts {
		literals[i] = scalar.Literal(text)
	}
	return "[" + strings.Join(literals, ", ") + "]"
}

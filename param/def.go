// Package param declares hyperparameters and holds their values.
package param

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
)

// A Def declares one parameter: its default, its valid values and its help text.
type Def struct {
	Name    string
	Help    string
	Default any      // a number, string or bool; with a bool, only true and false are valid
	Numbers Interval // the valid numbers, if any
	Choices []Choice // the valid words, if any
}

// A Choice is a word that a parameter can take, with the further parameters that then apply.
type Choice struct {
	Name   string
	Help   string
	Params []Def
}

// Words returns the names of the choices.
func (d Def) Words() []string {
	names := make([]string, len(d.Choices))
	for i, choice := range d.Choices {
		names[i] = choice.Name
	}
	return names
}

// Opens returns the further parameters that apply when this one has the value.
func (d Def) Opens(value any) []Def {
	for _, choice := range d.Choices {
		if choice.Name == value {
			return choice.Params
		}
	}
	return nil
}

func (d Def) isBool() bool {
	_, ok := d.Default.(bool)
	return ok
}

// Valid describes the valid values.
func (d Def) Valid() string {
	if d.isBool() {
		return "true or false"
	}
	if d.Numbers.isEmpty() {
		return strings.Join(d.Words(), ", ")
	}
	alternatives := append([]string{d.Numbers.String()}, d.Words()...)
	return strings.Join(alternatives, " or ")
}

// maxQuoted is the most characters of a bad value that an error repeats.
const maxQuoted = 60

// Parse checks a value and returns it in its one spelling. It reads what people type: "Adam", "1e-3", "True".
func (d Def) Parse(value any) (any, error) {
	text := strings.ToLower(strings.TrimSpace(scalar.Text(value)))
	if d.isBool() && (text == "true" || text == "false") {
		return text == "true", nil
	}
	if slices.Contains(d.Words(), text) {
		return text, nil
	}
	if x, err := strconv.ParseFloat(text, 64); err == nil && d.Numbers.Has(x) {
		return x + 0, nil // adding 0 turns -0 into 0
	}
	if len(d.Choices) > 0 && d.Numbers.isEmpty() {
		return nil, words.Unknown(d.Name, scalar.Text(value), d.Words())
	}
	return nil, fmt.Errorf("%s must be %s, not %s", d.Name, d.Valid(), words.Shorten(scalar.Literal(value), maxQuoted))
}

// Resolve checks the given values against defs and returns every value in force, defaults included.
func Resolve(defs []Def, given Values) (Values, error) {
	values := Values{}
	queue := slices.Clone(defs)
	for i := 0; i < len(queue); i++ {
		def := queue[i]
		value, err := def.valueIn(given)
		if err != nil {
			return nil, err
		}
		values[def.Name] = value
		queue = append(queue, def.Opens(value)...)
	}
	for _, name := range given.Names() {
		if values[name] == nil {
			return nil, words.Unknown("parameter", name, slices.Sorted(maps.Keys(values)))
		}
	}
	return values, nil
}

func (d Def) valueIn(given Values) (any, error) {
	if value, ok := given[d.Name]; ok {
		return d.Parse(value)
	}
	return d.Default, nil
}

// Flatten returns defs and every parameter that their choices open.
func Flatten(defs []Def) []Def { return appendFlat(nil, defs) }

func appendFlat(all, defs []Def) []Def {
	for _, def := range defs {
		all = append(all, def)
		for _, choice := range def.Choices {
			all = appendFlat(all, choice.Params)
		}
	}
	return all
}

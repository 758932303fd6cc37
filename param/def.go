// Package param declares hyperparameters and holds their values.
package param

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/sweep/sweep/internal/pick"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
)

// A Def declares one parameter: its default, its valid values and its help text.
type Def struct {
	Name    string
	Help    string
	Default any      // a float64, string or bool; with a bool, only true and false are valid
	Numbers Interval // the valid numbers, if any
	Choices []Choice // the valid words, if any
}

// A Choice is a word that a parameter can take, with the further parameters that then apply.
type Choice struct {
	Name   string
	Help   string
	Params []Def
}

// An Interval is a set of numbers. The zero value is empty.
type Interval struct {
	Min, Max         float64
	OpenMin, OpenMax bool
	Whole            bool
}

// Common intervals. Their upper end is about what float32 holds.
var (
	Any         = Interval{Min: -huge, Max: huge}
	NonNegative = Interval{Max: huge}
	Positive    = Interval{Max: huge, OpenMin: true}
	Fraction    = Interval{Max: 1, OpenMax: true}
)

const huge = 1e38

// Integers is the interval of whole numbers from low to high.
func Integers(low, high float64) Interval { return Interval{Min: low, Max: high, Whole: true} }

// Has reports whether x is in the interval.
func (in Interval) Has(x float64) bool {
	return in != Interval{} && (x > in.Min || x == in.Min && !in.OpenMin) && (x < in.Max || x == in.Max && !in.OpenMax) &&
		(!in.Whole || x == math.Trunc(x))
}

func (in Interval) String() string {
	if in.Whole {
		return fmt.Sprintf("a whole number from %s to %s", words.Number(int64(in.Min)), words.Number(int64(in.Max)))
	}
	var limits []string
	if in.Min > -huge {
		limits = append(limits, pick.If(in.OpenMin, " above ", " at least ")+scalar.Text(in.Min))
	}
	if in.Max < huge {
		limits = append(limits, pick.If(in.OpenMax, " below ", " at most ")+scalar.Text(in.Max))
	}
	return "a number" + strings.Join(limits, " and")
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

// Valid describes the valid values.
func (d Def) Valid() string {
	if _, ok := d.Default.(bool); ok {
		return "true or false"
	}
	if d.Numbers == (Interval{}) {
		return strings.Join(d.Words(), ", ")
	}
	return strings.Join(append([]string{d.Numbers.String()}, d.Words()...), " or ")
}

// Parse checks a value and returns it in its one spelling. It reads what people type: "Adam", "1e-3", "True".
func (d Def) Parse(value any) (any, error) {
	text := strings.ToLower(strings.TrimSpace(scalar.Text(value)))
	if _, ok := d.Default.(bool); ok && (text == "true" || text == "false") {
		return text == "true", nil
	}
	if slices.Contains(d.Words(), text) {
		return text, nil
	}
	if x, err := strconv.ParseFloat(text, 64); err == nil && d.Numbers.Has(x) {
		return x + 0, nil // -0 and 0 are one value
	}
	if len(d.Choices) > 0 && d.Numbers == (Interval{}) {
		return nil, words.Unknown(d.Name, scalar.Text(value), d.Words())
	}
	return nil, fmt.Errorf("%s must be %s, not %s", d.Name, d.Valid(), words.Shorten(scalar.Literal(value), 60))
}

// Resolve checks the given values against defs and returns every value in force, defaults included.
func Resolve(defs []Def, given Values) (Values, error) {
	values, defs := Values{}, slices.Clone(defs)
	for i := 0; i < len(defs); i++ {
		def := defs[i]
		values[def.Name] = def.Default
		if value, ok := given[def.Name]; ok {
			var err error
			if values[def.Name], err = def.Parse(value); err != nil {
				return nil, err
			}
		}
		defs = append(defs, def.Opens(values[def.Name])...)
	}
	for _, name := range given.Names() {
		if values[name] == nil {
			return nil, words.Unknown("parameter", name, slices.Sorted(maps.Keys(values)))
		}
	}
	return values, nil
}

// Flatten returns defs and every parameter that their choices open.
func Flatten(defs []Def) []Def {
	var all []Def
	for _, def := range defs {
		all = append(all, def)
		for _, choice := range def.Choices {
			all = append(all, Flatten(choice.Params)...)
		}
	}
	return all
}

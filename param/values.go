package param

import (
	"reflect"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/scalar"
)

// Values is one choice of parameters. A value is a number, a string, a bool, or a list from a sweep file.
// Numbers may be given in any of Go's types. Those that a sweep hands out are float64,
// or int64 where a float64 would lose digits.
type Values map[string]any

// Float returns a number, or 0 if the parameter is absent or no number.
func (v Values) Float(name string) float64 {
	if x, ok := v[name].(float64); ok {
		return x
	}
	value := reflect.ValueOf(v[name])
	switch {
	case value.CanInt():
		return float64(value.Int())
	case value.CanUint():
		return float64(value.Uint())
	case value.CanFloat():
		return value.Float()
	}
	return 0
}

// Int returns a whole number, or 0 if the parameter is absent or no number. A fraction is cut off.
func (v Values) Int(name string) int {
	value := reflect.ValueOf(v[name])
	switch {
	case value.CanInt():
		return int(value.Int())
	case value.CanUint():
		return int(value.Uint())
	case value.CanFloat():
		return int(value.Float())
	}
	return 0
}

// String returns a word, or "" if the parameter is absent or no word.
func (v Values) String(name string) string {
	word, _ := v[name].(string)
	return word
}

// Bool reports whether the parameter is true.
func (v Values) Bool(name string) bool { return v[name] == true }

// List returns the items of a list, or nil if the parameter is absent or no list. Numbers are as in Values.
func (v Values) List(name string) []any {
	list, isList := v[name].(scalar.List)
	if !isList {
		return nil
	}
	return itemsOf(list)
}

func itemsOf(list scalar.List) []any {
	items := list.Items()
	for i, item := range items {
		switch item := item.(type) {
		case scalar.List:
			items[i] = itemsOf(item)
		case scalar.Decimal:
			items[i] = float64(item)
		}
	}
	return items
}

// Names returns the parameters' names in order.
func (v Values) Names() []string { return v.appendNames(make([]string, 0, len(v))) }

func (v Values) appendNames(names []string) []string {
	for name := range v {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}

// JSON returns the values as an object in one fixed spelling, so equal values give equal text.
func (v Values) JSON() string {
	fields := make([]byte, 0, 256)
	names := make([]string, 0, 16) // of a fixed size, so both stay on the stack
	for _, name := range v.appendNames(names) {
		fields = scalar.AppendField(fields, name, v[name])
	}
	return scalar.Object(fields)
}

// FromJSON reverses Values.JSON.
func FromJSON(text string) Values {
	values := make(Values, strings.Count(text, `":`))
	for name, literal := range scalar.Fields(text) {
		values[name] = scalar.FromLiteral(literal)
	}
	return values
}

package sweepfile

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/param"
)

// This file remembers which whole numbers were typed with a decimal point. A config holds 1.0 as the number 1, so that
// it is searched, stored and matched as one. The point comes back when a program is given the value.

// A typedNumber is a whole number that the file gives for a parameter.
type typedNumber struct {
	name     string
	value    float64
	hasPoint bool
}

var listedIndex = words.Pattern(`^\d+\.`)

// parameterName returns the dotted name that a key gives a value to, or "" if the key is no parameter's.
func parameterName(key []string) string {
	switch strings.ToLower(key[0]) {
	case "params":
		return strings.Join(key[1:], ".")
	case "configs":
		return listedIndex().ReplaceAllString(strings.Join(key[1:], "."), "")
	case "when":
		return strings.Join(key, ".") // where the condition ends is known only later; see adoptSpelling
	}
	return ""
}

// noteNumbers notes the whole numbers in the value of a key, also within lists.
func (f *keyFinder) noteNumbers(name string, node *unstable.Node) {
	if node.Kind == unstable.Array {
		for items := node.Children(); items.Next(); {
			f.noteNumbers(name, items.Node())
		}
	}
	if node.Kind != unstable.Float && node.Kind != unstable.Integer {
		return
	}
	text := strings.ReplaceAll(string(node.Data), "_", "")
	x, err := strconv.ParseFloat(text, 64)
	if err == nil && isWhole(x) && math.Abs(x) < 1<<53 {
		hasPoint := strings.Contains(text, ".") && !strings.ContainsAny(text, "eE")
		f.numbers[typedNumber{name: name, value: x + 0, hasPoint: hasPoint}] = true
	}
}

// adoptSpelling files the numbers of an entry in a [when] table under the entry's own name too.
func (d *document) adoptSpelling(entry *Entry, values []any) {
	for _, value := range values {
		x, isNumber := value.(float64)
		if n, isInteger := value.(int64); isInteger {
			x = float64(n)
			isNumber = true
		}
		for _, hasPoint := range []bool{false, true} {
			if isNumber && d.numbers[typedNumber{name: parameterName(entry.key), value: x, hasPoint: hasPoint}] {
				d.numbers[typedNumber{name: entry.Name, value: x, hasPoint: hasPoint}] = true
			}
		}
	}
}

func (d *document) hasPoint(name string, x float64) bool {
	return d.numbers[typedNumber{name: name, value: x, hasPoint: true}]
}

// hasBothSpellings reports whether a parameter is given as 1 and also as 1.0.
func (d *document) hasBothSpellings(name string, x float64) bool {
	return d.hasPoint(name, x) && d.numbers[typedNumber{name: name, value: x}]
}

// parameterValue turns a TOML value of the parameter with the name into one of param.Values.
// Where a program gets both 1 and 1.0, the latter is held as text, so that they are two configs.
func (t *table) parameterValue(key, name string, value any) any {
	if items, isList := value.([]any); isList {
		return t.listValue(key, items)
	}
	if x, isFloat := value.(float64); isFloat && t.document.hasCommand && t.document.hasBothSpellings(name, x) {
		return scalar.Literal(scalar.Decimal(x + 0))
	}
	return t.scalar(key, value)
}

func (t *table) listValue(key string, items []any) scalar.List {
	values := make([]any, len(items))
	for i, item := range items {
		inner, isList := item.([]any)
		x, isFloat := item.(float64)
		switch {
		case isList:
			values[i] = t.listValue(key, inner)
		case isFloat && t.document.hasPoint(parameterName(t.fullKey(key)), x):
			values[i] = scalar.Decimal(x + 0)
		default:
			values[i] = t.scalar(key, item)
		}
	}
	return scalar.ListOf(values...)
}

// Spelled returns the parameters as a program gets them: with a scalar.Decimal for each whole number that the file
// types with a decimal point, itself or at the ends of its range.
func (s *Spec) Spelled(params param.Values) param.Values {
	spelled := maps.Clone(params)
	if s.Command == nil {
		return spelled
	}
	d := s.root.document
	for name, value := range params {
		x, isNumber := scalar.FromText(scalar.Text(value)).(float64)
		if !isNumber || !isWhole(x) {
			continue
		}
		_, isText := value.(string)
		keepsPoint := d.hasPoint(name, x) || s.hasDecimalRange(name)
		if d.hasBothSpellings(name, x) {
			keepsPoint = value == scalar.Literal(scalar.Decimal(x))
		} else if isText {
			continue
		}
		if keepsPoint {
			spelled[name] = scalar.Decimal(x)
		}
	}
	return spelled
}

func (s *Spec) hasDecimalRange(name string) bool {
	d := s.root.document
	for _, entry := range s.Entries {
		r := entry.Range
		if entry.Name != name || r == nil || r.Whole {
			continue
		}
		key := parameterName(entry.key)
		if d.hasPoint(key+".min", r.Min) || d.hasPoint(key+".max", r.Max) {
			return true
		}
	}
	return false
}

// Gives reports whether the file has a whole number for a parameter, in either spelling or within a range.
func (s *Spec) Gives(name string, value any) bool {
	x, isNumber := value.(float64)
	if !isNumber || !isWhole(x) {
		return false
	}
	d := s.root.document
	holds := func(entry *Entry) bool {
		_, ok := entry.ToUnit(value)
		return ok && entry.Name == name
	}
	isTyped := d.hasPoint(name, x) || d.numbers[typedNumber{name: name, value: x}]
	return isTyped || slices.ContainsFunc(s.Entries, holds)
}

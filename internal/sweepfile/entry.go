package sweepfile

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/lists"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/space"
)

// An Entry is one parameter as the file gives it, under [params] or in a [when] table.
type Entry struct {
	space.Axis
	When *Condition // nil under [params]

	key   []string
	table *table // that holds it
}

// A Condition is the heading [when.NAME.VALUE].
type Condition struct {
	Name, Value string

	key []string
}

func parseEntries(root *table) []*Entry {
	var entries []*Entry
	params := root.table("params")
	for _, length := range []string{"epochs", "updates"} {
		if root.has(length) {
			params.refuse("is given twice", length)
			entries = append(entries, newEntry(root, length, length, nil))
		}
	}
	entries = appendEntries(entries, params, "", nil)
	entries = appendConditional(entries, root.table("when"), "")
	for _, entry := range entries {
		entry.parseList()
	}
	return entries
}

// appendConditional adds the entries of the [when] tables whose keys start with the prefix.
func appendConditional(entries []*Entry, whens *table, prefix string) []*Entry {
	for _, key := range whens.keys() {
		name := prefix + key
		values := whens.table(key)
		if isOnlyAPrefix(name, entries) {
			entries = appendConditional(entries, values, name+".")
			continue
		}
		for _, value := range values.keys() {
			condition := &Condition{Name: name, Value: value, key: values.fullKey(value)}
			entries = appendEntries(entries, values.table(value), "", condition)
		}
	}
	return entries
}

// isOnlyAPrefix reports whether a name is no parameter, but the start of a dotted one.
func isOnlyAPrefix(name string, entries []*Entry) bool {
	isNamed := func(entry *Entry) bool { return entry.Name == name }
	isWithin := func(entry *Entry) bool { return strings.HasPrefix(entry.Name, name+".") }
	return slices.ContainsFunc(entries, isWithin) && !slices.ContainsFunc(entries, isNamed)
}

// appendEntries adds the parameters of a table, whose names start with the prefix.
func appendEntries(entries []*Entry, params *table, prefix string, when *Condition) []*Entry {
	for _, key := range params.keys() {
		name := prefix + key
		isSame := func(entry *Entry) bool { return entry.Name == name && entry.When == when }
		switch {
		case key == "" || len(entries) == maxParams:
			params.failf(key, "parameters need a name, and there is a limit of %d", maxParams)
			return entries
		case len(params.key) >= maxKeyDepth-1:
			params.failf(key, "a key has a limit of %d parts", maxKeyDepth-1)
		case params.holdsParameters(key):
			entries = appendEntries(entries, params.table(key), name+".", when)
		case slices.ContainsFunc(entries, isSame):
			params.failf(key, "%s is given twice", name)
		default:
			entries = append(entries, newEntry(params, key, name, when))
		}
	}
	return entries
}

// holdsParameters tells the first part of dotted names, which only a program takes, from a range.
func (t *table) holdsParameters(key string) bool {
	values, _ := t.values[key].(map[string]any)
	group := &table{values: values}
	for name := range values {
		isEnd := slices.Contains([]string{"min", "max", "low", "high"}, strings.ToLower(name))
		if isEnd && !group.isList(name) && !group.isTable(name) {
			return false
		}
	}
	return t.document.hasCommand && len(values) > 0
}

// newEntry leaves the values of a list to parseList.
func newEntry(params *table, key, name string, when *Condition) *Entry {
	entry := &Entry{Axis: space.List(name), When: when, key: params.fullKey(key), table: params}
	if params.isTable(key) {
		entry.Axis = space.Between(name, parseRange(params, key))
		return entry
	}
	params.notEmpty(key)
	params.document.adoptSpelling(entry, params.items(key))
	return entry
}

// parseList needs to know how all other entries spell their numbers.
func (e *Entry) parseList() {
	if e.Range != nil {
		return
	}
	key := e.key[len(e.key)-1]
	for _, item := range e.table.items(key) {
		e.Values = append(e.Values, e.table.parameterValue(key, e.Name, item))
	}
	e.Values = lists.Distinct(e.Values)
}

func parseRange(params *table, name string) space.Range {
	keys := params.table(name)
	if keys.has("low") || keys.has("high") {
		params.failf(name, "the ends of a range are called min and max")
	}
	keys.allow("min", "max", "log", "int", "count", "step")
	r := space.Range{
		Min:   keys.number("min", param.Any, 0),
		Max:   keys.number("max", param.Any, 0),
		Whole: keys.truth("int", false),
		Count: keys.number("count", param.Integers(1, MaxRuns), 0),
		Step:  keys.number("step", param.Positive, 0),
		Scale: parseScale(keys),
	}
	if !keys.has("min") || !keys.has("max") {
		params.failf(name, "the range of %s needs min and max", name)
	}
	if err := checkRange(r); err != nil {
		params.failf(name, "the range of %s %w", name, err)
	}
	return r
}

func parseScale(keys *table) space.Scale {
	switch {
	case strings.ReplaceAll(strings.ToLower(keys.text("log")), " ", "") == "1-x":
		return space.LogOfRest
	case keys.truth("log", false):
		return space.Log
	}
	return space.Linear
}

func isWhole(x float64) bool { return x == math.Trunc(x) }

func checkRange(r space.Range) error {
	switch {
	case r.Min > r.Max:
		return errors.New("has its min above its max")
	case r.Count > 0 && r.Step > 0:
		return errors.New("takes count or step, not both")
	case r.Count == 1 && r.Min < r.Max:
		return errors.New("includes both ends, so its count must be at least 2")
	case r.Scale == space.Log && r.Min <= 0:
		return errors.New("is logarithmic, so its min must be above 0")
	case r.Scale == space.LogOfRest && r.Max >= 1:
		return errors.New(`has log = "1-x", so its max must be below 1`)
	case r.Scale != space.Linear && r.Step > 0:
		return errors.New("is logarithmic, so it takes count and not step")
	case r.Whole && (!isWhole(r.Min) || !isWhole(r.Max) || !isWhole(r.Step) || max(-r.Min, r.Max) > 1e15):
		return errors.New("holds whole numbers, so its min, max and step must be whole, and within 1e15")
	}
	return nil
}

// declared returns the entry's axis with its values checked against def, and spelled as def spells them.
func (e *Entry) declared(def param.Def) (space.Axis, error) {
	if e.Range != nil {
		return declaredRange(*e.Range, def)
	}
	var values []any
	for _, given := range e.Values {
		value, err := def.Parse(given)
		if err != nil {
			return space.Axis{}, err
		}
		values = append(values, value)
	}
	return space.List(def.Name, lists.Distinct(values)...), nil
}

func declaredRange(r space.Range, def param.Def) (space.Axis, error) {
	isOfShares := def.Numbers.Shares && r.Max < 1
	r.Whole = r.Whole || (def.Numbers.Whole && !isOfShares)
	for _, end := range []float64{r.Min, r.Max} {
		if _, err := def.Parse(end); err != nil {
			return space.Axis{}, err
		}
	}
	if def.Numbers.Shares && !isOfShares && !isWhole(r.Min) {
		return space.Axis{}, fmt.Errorf("the range of %s starts with a share, so its max must be below 1", def.Name)
	}
	if err := checkRange(r); err != nil {
		return space.Axis{}, fmt.Errorf("the range of %s %w", def.Name, err)
	}
	return space.Between(def.Name, r), nil
}

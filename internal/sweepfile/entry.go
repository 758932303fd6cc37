package sweepfile

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/sweep/sweep/internal/support/lists"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/space"
)

// An Entry is one parameter as the file gives it, under [params] or in a [when] table.
type Entry struct {
	space.Axis
	When *Condition // nil under [params]

	key []string
}

// A Condition is the heading [when.NAME.VALUE].
type Condition struct {
	Name, Value string

	key []string
}

func parseEntries(root *table) []*Entry {
	var entries []*Entry
	params := root.table("params")
	if root.has("epochs") {
		params.refuse("is given twice", "epochs")
		entries = append(entries, &Entry{Axis: parseAxis(root, "epochs"), key: []string{"epochs"}})
	}
	entries = appendEntries(entries, params, nil)
	whens := root.table("when")
	for _, name := range whens.keys() {
		values := whens.table(name)
		for _, value := range values.keys() {
			condition := &Condition{Name: name, Value: value, key: values.fullKey(value)}
			entries = appendEntries(entries, values.table(value), condition)
		}
	}
	return entries
}

func appendEntries(entries []*Entry, params *table, when *Condition) []*Entry {
	for _, name := range params.keys() {
		if name == "" || len(entries) == maxParams {
			params.failf(name, "parameters need a name, and there is a limit of %d", maxParams)
			break
		}
		entries = append(entries, &Entry{Axis: parseAxis(params, name), When: when, key: params.fullKey(name)})
	}
	return entries
}

func parseAxis(params *table, name string) space.Axis {
	if params.isTable(name) {
		return space.Between(name, parseRange(params, name))
	}
	params.notEmpty(name)
	return space.List(name, lists.Distinct(params.list(name))...)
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
	r.Whole = r.Whole || def.Numbers.Whole
	for _, end := range []float64{r.Min, r.Max} {
		if _, err := def.Parse(end); err != nil {
			return space.Axis{}, err
		}
	}
	if err := checkRange(r); err != nil {
		return space.Axis{}, fmt.Errorf("the range of %s %w", def.Name, err)
	}
	return space.Between(def.Name, r), nil
}

package sweep

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/sweep/sweep/param"
)

// An entry is one parameter as the file gives it, under [params] or in a [when] table.
type entry struct {
	Axis
	when *condition // nil under [params]
	key  []string
}

type condition struct {
	name, value string
	key         []string
}

func (s *Spec) parseEntries(root *section) {
	params := root.table("params")
	if root.has("epochs") {
		if params.has("epochs") {
			params.failf("epochs", "epochs is given twice")
		}
		s.entries = append(s.entries, &entry{Axis: parseAxis(root, "epochs"), key: []string{"epochs"}})
	}
	add := func(table *section, when *condition) {
		for _, name := range table.keys() {
			if name == "" || len(s.entries) == maxParams {
				table.failf(name, "parameters need a name, and there is a limit of %d", maxParams)
				return
			}
			s.entries = append(s.entries, &entry{parseAxis(table, name), when, table.pathTo(name)})
		}
	}
	add(params, nil)
	whens := root.table("when")
	for _, name := range whens.keys() {
		values := whens.table(name)
		for _, value := range values.keys() {
			add(values.table(value), &condition{name, value, values.pathTo(value)})
		}
	}
}

func parseAxis(table *section, name string) Axis {
	if _, isRange := table.values[name].(map[string]any); !isRange {
		table.notEmpty(name)
		return Axis{Name: name, Values: distinct(table.list(name))}
	}
	keys := table.table(name)
	if keys.has("low") || keys.has("high") {
		table.failf(name, "the ends of a range are called min and max")
	}
	keys.allow("min", "max", "log", "int", "count", "step")
	r := &Range{
		Min: keys.number("min", param.Any, 0), Max: keys.number("max", param.Any, 0), Whole: keys.truth("int", false),
		Count: keys.number("count", param.Integers(1, MaxRuns), 0), Step: keys.number("step", param.Positive, 0),
	}
	if strings.ReplaceAll(strings.ToLower(keys.text("log")), " ", "") == "1-x" {
		r.Scale = LogOfRest
	} else if keys.truth("log", false) {
		r.Scale = Log
	}
	if !keys.has("min") || !keys.has("max") {
		table.failf(name, "the range of %s needs min and max", name)
	}
	if err := r.check(); err != nil {
		table.failf(name, "the range of %s %w", name, err)
	}
	return Axis{Name: name, Range: r}
}

func (r *Range) check() error {
	switch {
	case r.Min > r.Max:
		return errors.New("has its min above its max")
	case r.Count > 0 && r.Step > 0:
		return errors.New("takes count or step, not both")
	case r.Count == 1 && r.Min < r.Max:
		return errors.New("includes both ends, so its count must be at least 2")
	case r.Scale == Log && r.Min <= 0:
		return errors.New("is logarithmic, so its min must be above 0")
	case r.Scale == LogOfRest && r.Max >= 1:
		return errors.New(`has log = "1-x", so its max must be below 1`)
	case r.Scale != Linear && r.Step > 0:
		return errors.New("is logarithmic, so it takes count and not step")
	case r.Whole && (r.Min != math.Trunc(r.Min) || r.Max != math.Trunc(r.Max) || r.Step != math.Trunc(r.Step) || max(-r.Min, r.Max) > 1e15):
		return errors.New("holds whole numbers, so its min, max and step must be whole, and within 1e15")
	}
	return nil
}

// checked returns the entry's axis with its values checked against def, and spelled as def spells them.
func (e *entry) checked(def param.Def) (Axis, error) {
	axis := Axis{Name: def.Name}
	if e.Range == nil {
		for _, value := range e.Values {
			value, err := def.Parse(value)
			if err != nil {
				return axis, err
			}
			axis.Values = append(axis.Values, value)
		}
		axis.Values = distinct(axis.Values)
		return axis, nil
	}
	r := *e.Range
	r.Whole, axis.Range = r.Whole || def.Numbers.Whole, &r
	for _, end := range []float64{r.Min, r.Max} {
		if _, err := def.Parse(end); err != nil {
			return axis, err
		}
	}
	if err := r.check(); err != nil {
		return axis, fmt.Errorf("the range of %s %w", def.Name, err)
	}
	return axis, nil
}

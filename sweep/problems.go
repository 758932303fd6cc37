package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/param"
)

// A Task is what a runner says of one task before its space is built.
type Task struct {
	Name string
	// Params declares what the task takes. If it is nil, the task takes exactly what the file gives.
	Params   []param.Def
	Seedless bool
}

// Label returns the Task of a program or function.
func (s *Spec) Label() Task {
	if len(s.Tasks) > 0 {
		return Task{Name: s.Tasks[0]}
	}
	return Task{Name: s.Name}
}

// Problems builds each task's space, and checks that every parameter in the file applies to some config.
func (s *Spec) Problems(tasks ...Task) ([]*Problem, error) {
	var problems []*Problem
	var declared []string
	used, runs := map[*entry]bool{}, 0.0
	for _, task := range tasks {
		b := &builder{spec: s, task: task, used: used, checked: map[checkedKey]Axis{}}
		if err := b.build(); err != nil {
			return nil, err
		}
		p := &Problem{Task: task.Name, Space: &b.space, Seeds: s.Seeds}
		if task.Seedless {
			p.Seeds = []int64{0}
		}
		problems, runs = append(problems, p), runs+s.configCount(p)*float64(len(p.Seeds))
		for _, def := range param.Flatten(task.Params) {
			declared = append(declared, def.Name)
		}
	}
	for _, e := range s.entries {
		if !used[e] {
			return nil, s.whyUnused(e, distinct(declared))
		}
	}
	if runs > MaxRuns {
		count := fmt.Sprintf("%.3g", runs)
		if runs < 1e15 {
			count = words.Number(int64(runs))
		}
		return nil, s.Blame(fmt.Errorf("the sweep has %s runs, more than the limit of %s; use fewer values, or another method with trials",
			count, words.Number(MaxRuns)), "params")
	}
	return problems, nil
}

// configCount is an upper bound, since rounding may merge points of a range.
func (s *Spec) configCount(p *Problem) float64 {
	if s.Trials > 0 {
		return min(float64(s.Trials), p.Space.size())
	}
	return p.Space.size()
}

func (s *Spec) whyUnused(e *entry, declared []string) error {
	isDeclared := func(name string) bool { return declared == nil || slices.Contains(declared, strings.ToLower(name)) }
	switch {
	case e.when != nil && !isDeclared(e.when.name):
		return s.Blame(words.Unknown("parameter", e.when.name, declared), e.when.key...)
	case !isDeclared(e.Name) && slices.Contains(oftenMisplaced, e.Name):
		return s.Blame(fmt.Errorf("%s is not a parameter; move it above the first [table]", e.Name), e.key...)
	case !isDeclared(e.Name):
		return s.Blame(words.Unknown("parameter", e.Name, declared), e.key...)
	case e.when != nil:
		return s.Blame(fmt.Errorf("no config has %s = %s and takes %s", e.when.name, e.when.value, e.Name), e.key...)
	}
	return s.Blame(fmt.Errorf("no optimizer, schedule or task of this sweep takes %s; `sweep info` lists what each takes", e.Name), e.key...)
}

// A builder expands the file's entries into the branches of one task's space.
type builder struct {
	spec    *Spec
	task    Task
	space   Space
	order   []string // the deciding parameters, each after those that affect it
	used    map[*entry]bool
	checked map[checkedKey]Axis
}

type checkedKey struct {
	*entry
	valid param.Interval
}

// name folds the letter case of a declared parameter.
func (b *builder) name(given string) string {
	if b.task.Params != nil {
		return strings.ToLower(given)
	}
	return given
}

func (b *builder) build() error {
	if err := b.orderDeciders(); err != nil {
		return err
	}
	if err := b.expand(param.Values{}, b.task.Params, b.order, 1); err != nil {
		return err
	}
	b.space.group()
	return nil
}

func (b *builder) orderDeciders() error {
	affects, waiting := map[string][]string{}, []string{"optimizer"}
	for _, def := range param.Flatten(b.task.Params) {
		for _, choice := range def.Choices {
			for _, opened := range choice.Params {
				affects[def.Name], waiting = append(affects[def.Name], opened.Name), append(waiting, def.Name)
			}
		}
	}
	for _, e := range b.spec.entries {
		if e.when != nil {
			name := b.name(e.when.name)
			affects[name], waiting = append(affects[name], b.name(e.Name)), append(waiting, name)
		}
	}
	for waiting = distinct(waiting); len(waiting) > 0; {
		affected := map[string]bool{}
		for _, name := range waiting {
			for _, other := range affects[name] {
				affected[other] = true
			}
		}
		free := slices.IndexFunc(waiting, func(name string) bool { return !affected[name] })
		if free < 0 {
			return b.spec.Blame(fmt.Errorf("the [when] tables set their own keys (%s)", words.List(waiting)), "when")
		}
		b.order, waiting = append(b.order, waiting[free]), slices.Delete(waiting, free, free+1)
	}
	return nil
}

// expand tries each value of the next deciding parameter, and adds a branch when none is left.
func (b *builder) expand(fixed param.Values, defs []param.Def, deciders []string, chance float64) error {
	axes, err := b.axes(fixed, defs, len(deciders) == 0)
	if err != nil {
		return err
	}
	if len(deciders) == 0 {
		return b.addBranch(fixed, axes, chance)
	}
	i := slices.IndexFunc(axes, func(axis Axis) bool { return axis.Name == deciders[0] })
	if i < 0 || deciders[0] == "optimizer" && !axes[i].hasPoints() {
		return b.expand(fixed, defs, deciders[1:], chance)
	}
	axis, size := axes[i], axes[i].size()
	if size > maxBranches {
		return b.spec.Blame(fmt.Errorf("%s is the key of a [when] table, so it must list its values", axis.Name), "params", axis.Name)
	}
	for j := range int(size) {
		chosen, opened := maps.Clone(fixed), defs
		chosen[axis.Name] = axis.at(j)
		if k := slices.IndexFunc(defs, func(def param.Def) bool { return def.Name == axis.Name }); k >= 0 {
			opened = slices.Concat(defs, defs[k].Opens(chosen[axis.Name]))
		}
		if err := b.expand(chosen, opened, deciders[1:], chance/size); err != nil {
			return err
		}
	}
	return nil
}

// axes returns the parameters in force that are not fixed yet, in the file's order. The last entry for a name wins.
func (b *builder) axes(fixed param.Values, defs []param.Def, final bool) ([]Axis, error) {
	var axes []Axis
	places := map[string]int{}
	for _, e := range b.spec.entries {
		name := b.name(e.Name)
		def := slices.IndexFunc(defs, func(def param.Def) bool { return def.Name == name })
		if defs != nil && def < 0 {
			continue
		}
		if holds, err := b.holds(e.when, fixed, defs); err != nil {
			return nil, err
		} else if !holds {
			continue
		}
		if b.used[e] = true; fixed[name] != nil {
			continue
		}
		axis, err := b.check(e, defs, def)
		if err != nil {
			return nil, b.spec.Blame(err, e.key...)
		}
		if final && b.spec.Method == "grid" && !axis.hasPoints() {
			return nil, b.spec.Blame(fmt.Errorf("in a grid, the range of %s needs a count or a step", name), e.key...)
		}
		if places[name] == 0 {
			axes, places[name] = append(axes, axis), len(axes)+1
		}
		axes[places[name]-1] = axis
	}
	for _, def := range defs {
		if places[def.Name] == 0 && fixed[def.Name] == nil {
			axes = append(axes, Axis{Name: def.Name, Values: []any{def.Default}})
		}
	}
	return axes, nil
}

func (b *builder) check(e *entry, defs []param.Def, def int) (axis Axis, err error) {
	if def < 0 {
		return e.Axis, nil
	}
	key := checkedKey{e, defs[def].Numbers}
	if _, ok := b.checked[key]; !ok {
		b.checked[key], err = e.checked(defs[def])
	}
	return b.checked[key], err
}

func (b *builder) holds(when *condition, fixed param.Values, defs []param.Def) (bool, error) {
	if when == nil {
		return true, nil
	}
	name := b.name(when.name)
	for _, def := range defs {
		if def.Name == name {
			value, err := def.Parse(when.value)
			if err != nil {
				return false, b.spec.Blame(err, when.key...)
			}
			return fixed[name] == value, nil
		}
	}
	return fixed[name] == when.value || fixed[name] == scalar.FromText(when.value), nil
}

func (b *builder) addBranch(fixed param.Values, axes []Axis, chance float64) error {
	if len(b.space.branches) == maxBranches {
		return b.spec.Blame(errors.New("the keys of the [when] tables have more than the limit of "+words.Number(maxBranches)+" combinations"), "when")
	}
	added := &branch{fixed: fixed, chance: cmp.Or(chance, 1e-300)}
	for _, axis := range axes {
		if axis.size() == 1 {
			fixed[axis.Name] = axis.at(0)
		} else {
			added.axes = append(added.axes, axis)
		}
	}
	b.space.branches = append(b.space.branches, added)
	return nil
}

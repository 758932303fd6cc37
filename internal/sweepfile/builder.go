package sweepfile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/lists"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/space"
)

// A builder expands the file's entries into the branches of one task's space.
//
// A parent is a parameter whose value decides which others apply: the optimizer, the schedule, or the key of a
// [when] table. There is one branch for each combination of the parents' values.
type builder struct {
	spec  *Spec
	task  Task
	space space.Space

	used     map[*Entry]bool
	declared map[declaredKey]space.Axis // checking a long list again for each branch would be slow
}

type declaredKey struct {
	entry *Entry
	valid param.Interval
}

// A node is a branch in the making.
type node struct {
	fixed  param.Values // the parents so far
	defs   []param.Def  // the declarations in force; nil if the task declares nothing
	chance float64
}

func newBuilder(spec *Spec, task Task, used map[*Entry]bool) *builder {
	return &builder{spec: spec, task: task, used: used, declared: map[declaredKey]space.Axis{}}
}

func (b *builder) build() (*space.Space, error) {
	parents, err := b.orderedParents()
	if err != nil {
		return nil, err
	}
	if err := b.expand(node{fixed: param.Values{}, defs: b.task.Params, chance: 1}, parents); err != nil {
		return nil, err
	}
	for _, branches := range b.space.ByOptimizer() {
		total := 0.0
		for _, branch := range branches {
			total += branch.Chance
		}
		for _, branch := range branches {
			branch.Chance /= total
		}
	}
	return &b.space, nil
}

// name folds the letter case of a declared parameter.
func (b *builder) name(given string) string {
	if b.task.Params != nil {
		return strings.ToLower(given)
	}
	return given
}

// orderedParents returns each parent after those that it depends on.
func (b *builder) orderedParents() ([]string, error) {
	waiting := []string{"optimizer"}
	children := map[string][]string{}
	link := func(parent, child string) {
		waiting = append(waiting, parent)
		children[parent] = append(children[parent], child)
	}
	for _, def := range param.Flatten(b.task.Params) {
		for _, choice := range def.Choices {
			for _, opened := range choice.Params {
				link(def.Name, opened.Name)
			}
		}
	}
	for _, entry := range b.spec.Entries {
		if entry.When != nil {
			link(b.name(entry.When.Name), b.name(entry.Name))
		}
	}
	waiting = lists.Distinct(waiting)
	var ordered []string
	for len(waiting) > 0 {
		next := firstRoot(waiting, children)
		if next < 0 {
			err := fmt.Errorf("the [when] tables set their own keys (%s)", words.List(waiting))
			return nil, b.spec.Blame(err, "when")
		}
		ordered = append(ordered, waiting[next])
		waiting = slices.Delete(waiting, next, next+1)
	}
	return ordered, nil
}

// firstRoot returns the index of the first parent that is no child of any of them, or -1.
func firstRoot(parents []string, children map[string][]string) int {
	isChild := map[string]bool{}
	for _, parent := range parents {
		for _, child := range children[parent] {
			isChild[child] = true
		}
	}
	return slices.IndexFunc(parents, func(name string) bool { return !isChild[name] })
}

// expand tries each value of the next parent, and adds a branch when none is left.
func (b *builder) expand(n node, parents []string) error {
	axes, err := b.axes(n, len(parents) == 0)
	if err != nil {
		return err
	}
	if len(parents) == 0 {
		return b.addBranch(n, axes)
	}
	i := slices.IndexFunc(axes, func(axis space.Axis) bool { return axis.Name == parents[0] })
	if i < 0 || parents[0] == "optimizer" && !axes[i].HasPoints() {
		return b.expand(n, parents[1:])
	}
	axis := axes[i]
	if axis.Size() > maxBranches {
		err := fmt.Errorf("%s is the key of a [when] table, so it must list its values", axis.Name)
		return b.spec.Blame(err, "params", axis.Name)
	}
	for j := range int(axis.Size()) {
		if err := b.expand(n.child(axis, axis.At(j)), parents[1:]); err != nil {
			return err
		}
	}
	return nil
}

func (n node) child(parent space.Axis, value any) node {
	child := node{fixed: maps.Clone(n.fixed), defs: n.defs, chance: n.chance / parent.Size()}
	child.fixed[parent.Name] = value
	if def, ok := n.def(parent.Name); ok {
		child.defs = slices.Concat(n.defs, def.Opens(value))
	}
	return child
}

func (n node) def(name string) (param.Def, bool) {
	for _, def := range n.defs {
		if def.Name == name {
			return def, true
		}
	}
	return param.Def{}, false
}

// axes returns the parameters in force that are not fixed yet, in the file's order. The last entry for a name wins.
func (b *builder) axes(n node, isLeaf bool) ([]space.Axis, error) {
	var axes []space.Axis
	places := map[string]int{}
	for _, entry := range b.spec.Entries {
		name := b.name(entry.Name)
		applies, err := b.applies(entry, n)
		if err != nil {
			return nil, err
		}
		if applies {
			b.used[entry] = true
		}
		if !applies || n.fixed[name] != nil {
			continue
		}
		axis, err := b.axisOf(entry, n)
		if err == nil && isLeaf && b.spec.Method == Grid && !axis.HasPoints() {
			err = fmt.Errorf("in a grid, the range of %s needs a count or a step", name)
		}
		if err != nil {
			return nil, b.spec.Blame(err, entry.key...)
		}
		if place, known := places[name]; known {
			axes[place] = axis
		} else {
			places[name] = len(axes)
			axes = append(axes, axis)
		}
	}
	for _, def := range n.defs {
		if _, given := places[def.Name]; !given && n.fixed[def.Name] == nil {
			axes = append(axes, space.List(def.Name, def.Default))
		}
	}
	return axes, nil
}

// applies reports whether the node's configs take the entry's parameter, and meet its condition.
func (b *builder) applies(entry *Entry, n node) (bool, error) {
	if _, isDeclared := n.def(b.name(entry.Name)); n.defs != nil && !isDeclared {
		return false, nil
	}
	when := entry.When
	if when == nil {
		return true, nil
	}
	parent := b.name(when.Name)
	def, isDeclared := n.def(parent)
	if !isDeclared {
		return n.fixed[parent] == when.Value || n.fixed[parent] == scalar.FromText(when.Value), nil
	}
	value, err := def.Parse(when.Value)
	if err != nil {
		return false, b.spec.Blame(err, when.key...)
	}
	return n.fixed[parent] == value, nil
}

func (b *builder) axisOf(entry *Entry, n node) (space.Axis, error) {
	def, isDeclared := n.def(b.name(entry.Name))
	if !isDeclared {
		return entry.Axis, nil
	}
	key := declaredKey{entry: entry, valid: def.Numbers}
	if axis, ok := b.declared[key]; ok {
		return axis, nil
	}
	axis, err := entry.declared(def)
	b.declared[key] = axis
	return axis, err
}

func (b *builder) addBranch(n node, axes []space.Axis) error {
	if len(b.space.Branches) == maxBranches {
		limit := words.Number(maxBranches)
		err := fmt.Errorf("the keys of the [when] tables have more than the limit of %s combinations", limit)
		return b.spec.Blame(err, "when")
	}
	const leastChance = 1e-300 // for one that has underflowed
	branch := &space.Branch{Fixed: n.fixed, Chance: cmp.Or(n.chance, leastChance)}
	for _, axis := range axes {
		if axis.Size() == 1 {
			branch.Fixed[axis.Name] = axis.At(0)
		} else {
			branch.Axes = append(branch.Axes, axis)
		}
	}
	b.space.Branches = append(b.space.Branches, branch)
	return nil
}

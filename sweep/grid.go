package sweep

import (
	"cmp"
	"slices"

	"github.com/sweep/sweep/internal/support/scalar"
)

var gridMethod = Method{"grid", "every combination", func(space *Space, _ int64) search {
	return &grid{branches: space.branches, seen: seen{}}
}}

// A grid walks through finite branches in order. The last axis changes fastest.
type grid struct {
	branches []*branch
	fields   []*field // of the first branch, by name
	next     int
	seen     seen
}

// A field is one parameter of a grid. Spelling its value only when that changes is most of a grid's speed.
type field struct {
	Axis
	stride, size int // the value changes after stride configs, and there are size values
	index        int
	spelled      []byte
}

func fieldsOf(b *branch) (fields []*field) {
	stride := 1.0
	for _, axis := range slices.Backward(b.axes) {
		fields = append(fields, &field{Axis: axis, stride: int(min(stride, 1<<62)), size: int(min(axis.size(), 1<<62)), index: -1})
		stride *= axis.size()
	}
	for name, value := range b.fixed {
		fields = append(fields, &field{Axis: Axis{Name: name, Values: []any{value}}, stride: 1, size: 1, index: -1})
	}
	slices.SortFunc(fields, func(a, b *field) int { return cmp.Compare(a.Name, b.Name) })
	return fields
}

func (g *grid) Ask() *Config {
	for ; len(g.branches) > 0; g.branches, g.next = g.branches[1:], 0 {
		if g.next == 0 {
			g.fields = fieldsOf(g.branches[0])
		}
		for float64(g.next) < g.branches[0].size() {
			g.next++
			if config := g.seen.fresh(g.spell(g.next - 1)); config != nil {
				return config
			}
		}
	}
	return nil
}

func (g *grid) spell(config int) string {
	out := make([]byte, 0, 256)
	for _, f := range g.fields {
		if index := config / f.stride % f.size; index != f.index {
			f.index, f.spelled = index, scalar.AppendField(f.spelled[:0], f.Name, f.at(index))
		}
		out = append(out, f.spelled...)
	}
	return scalar.Object(out)
}

package table

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/sweep/sweep/internal/support/cores"
	"github.com/sweep/sweep/internal/support/words"
)

// match finds the table's columns in a file. The first file also decides what they are.
func (r *reader) match(l layout, sample [][]string) ([]source, error) {
	if len(l.names) > MaxColumns {
		return nil, fmt.Errorf("%s columns are more than the limit of %s", words.Number(len(l.names)), words.Number(MaxColumns))
	}
	places := map[string][]int{}
	for i, name := range l.names {
		places[fold(name)] = append(places[fold(name)], i)
	}
	if r.table == nil {
		if err := r.choose(l, sample, places); err != nil {
			return nil, err
		}
	} else {
		r.table.Ends = append(r.table.Ends, len(r.table.Targets))
	}
	var sources []source
	for _, c := range append([]*column{r.target}, r.features...) {
		found := places[c.key]
		if exact := slices.DeleteFunc(slices.Clone(found), func(i int) bool { return l.names[i] != c.Name }); len(exact) == 1 {
			found = exact
		}
		switch {
		case c.kind == leftOut:
			found = []int{0}
		case len(found) == 0:
			return nil, fmt.Errorf("the column %q of the main file is missing", c.Name)
		case len(found) > 1:
			return nil, fmt.Errorf("columns %d and %d are both named %q; rename one", found[0]+1, found[1]+1, c.Name)
		}
		sources = append(sources, source{c, found[0]})
	}
	r.chooseMarks(l, sample, sources)
	return sources, nil
}

func (r *reader) choose(l layout, sample [][]string, places map[string][]int) error {
	listed := map[string]map[string]bool{}
	for _, list := range []struct {
		key   string
		names []string
	}{{"target", []string{r.Target}}, {"features", r.Features}, {"ignore", r.Ignore}, {"categorical", r.Categorical}} {
		listed[list.key] = map[string]bool{}
		for _, name := range list.names {
			if places[fold(name)] == nil {
				return fmt.Errorf("%s: %w", list.key, words.Unknown("column", name, l.names))
			}
			listed[list.key][fold(name)] = true
		}
	}
	if listed["features"][fold(r.Target)] {
		return fmt.Errorf("features holds the target %q", r.Target)
	}
	var studied []source
	for i, name := range l.names {
		key := fold(name)
		c := &column{Column: Column{Name: name}, key: key, categorical: listed["categorical"][key]}
		c.wanted = c.categorical || listed["features"][key]
		switch {
		case name == r.Target || listed["target"][key] && !slices.Contains(l.names, r.Target):
			c.wanted, r.target = true, c
			studied = append(studied, source{c, i})
		case listed["ignore"][key] || len(r.Features) > 0 && !listed["features"][key] || name == "" && filled(sample[i]) == 0:
		case !c.wanted && blankName().MatchString(name):
			c.Name = cmp.Or(name, fmt.Sprint("column ", i+1))
			c.leaveOut("no name, so taken for an index")
			r.features = append(r.features, c)
		default:
			r.features, studied = append(r.features, c), append(studied, source{c, i})
		}
	}
	cores.Share(len(studied), time.Duration(len(sample[0]))*50*time.Nanosecond, func(from, to int) {
		for _, s := range studied[from:to] {
			s.study(sample[s.cell])
		}
	})
	r.target.Offset = 0 // targets stay in float64
	for _, c := range r.features {
		if c.kind == leftOut {
			r.unused = append(r.unused, c)
		}
	}
	r.features = slices.DeleteFunc(r.features, func(c *column) bool { return c.kind == leftOut })
	slices.SortFunc(r.features, func(a, b *column) int {
		return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.Name, b.Name))
	})
	r.table = New(make([]Column, len(r.features)), Column{})
	return nil
}

// chooseMarks gives each column the decimal mark that its own cells prove, or else the one that the others do.
func (r *reader) chooseMarks(l layout, sample [][]string, sources []source) {
	proven := map[byte]bool{}
	for _, s := range sources {
		s.mark = 0
		for i := 0; s.kind == numeric && s.mark == 0 && i < len(sample[s.cell]); i++ {
			s.mark = markOf(s.withoutUnit(sample[s.cell][i]))
		}
		proven[s.mark] = true
	}
	for _, s := range sources {
		switch s.fallbackMark = 0; {
		case r.Decimal != "":
			s.mark = r.Decimal[0]
		case proven[','] && !proven['.']:
			s.fallbackMark = ','
		case proven[',']:
		case proven['.'] || l.separator == ',':
			s.fallbackMark = '.'
		case l.separator != ';' && !slices.ContainsFunc(sample[s.cell], func(cell string) bool { return strings.Contains(cell, ",") }):
			s.fallbackMark = '.'
		}
	}
}

// leaveOutUseless judges the columns by the main file alone.
func (r *reader) leaveOutUseless() error {
	for i, c := range append([]*column{r.target}, r.features...) {
		if c.kind == text {
			if err := c.checkText(); err != nil {
				return err
			}
		}
		if c.wanted {
			continue
		}
		if reason := c.uselessness(len(r.table.Targets), func(row int) float32 { return r.table.Row(row)[i-1] }); reason != "" {
			c.leaveOut(reason)
		}
	}
	for _, c := range r.features {
		c.wanted = true // further files cannot take a column away
	}
	return nil
}

// finish drops the columns that were left out, and numbers the categories in sorted order.
func (r *reader) finish(name string) (*Table, error) {
	t := r.table
	var kept []int
	t.Features = nil
	for i, c := range r.features {
		if c.kind == leftOut {
			r.unused = append(r.unused, c)
			continue
		}
		if c.kind == text {
			r.recode(c, i)
		}
		kept, t.Features = append(kept, i), append(t.Features, c.Column)
	}
	if r.target.kind == text {
		sorted := r.target.sortCategories(false)
		for i, code := range t.Targets {
			t.Targets[i] = sorted(code)
		}
	}
	t.Target = r.target.Column
	for _, c := range r.unused {
		t.Notes = append(t.Notes, fmt.Sprintf("%s (%s)", c.Name, c.reason))
	}
	if r.untargeted > 0 {
		t.Notes = append(t.Notes, words.Count(r.untargeted, "row")+" without a target")
	}
	if len(kept) == 0 {
		return nil, fmt.Errorf("%s: no column is left to learn from (left out: %s); name some under features", name, cmp.Or(words.List(t.Notes), "all"))
	}
	t.keepColumns(kept)
	return t, nil
}

func (r *reader) recode(c *column, index int) {
	sawMissing := false
	for row := range r.table.Targets {
		sawMissing = sawMissing || math.IsNaN(float64(r.table.Row(row)[index]))
	}
	sorted := c.sortCategories(sawMissing)
	for row := range r.table.Targets {
		cell := &r.table.Row(row)[index]
		*cell = float32(sorted(float64(*cell)))
	}
}

func (t *Table) keepColumns(kept []int) {
	if len(kept) == t.stride {
		return
	}
	for b, block := range t.blocks {
		t.blocks[b] = block[:0]
		for row := range slices.Chunk(block, t.stride) {
			for _, i := range kept {
				t.blocks[b] = append(t.blocks[b], row[i])
			}
		}
	}
	t.stride = len(kept)
}

package analysis

import (
	"cmp"
	"slices"
	"sync"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/param"
)

// A column holds one parameter of all a block's configs as JSON literals. Nothing in it is parsed or sorted,
// which would take longer than all the rest of a ranking.
type column struct {
	name     string
	codes    []int32  // by config: an index of literals
	literals []string // once there are mostKnown, one may be listed twice
	known    map[string]int32
	varies   bool
	param    func() *Param
}

const (
	// absent is the code in a config that lacks the parameter.
	absent = 0
	// mostKnown is the number of literals from which looking for repeats is not worth it: they are random draws.
	mostKnown = 2048
)

func newColumn(name string, configs int) *column {
	c := &column{
		name:     name,
		codes:    make([]int32, configs),
		literals: []string{absent: ""},
		known:    map[string]int32{},
	}
	c.param = sync.OnceValue(c.parse)
	return c
}

func (c *column) hasMany() bool { return len(c.known) == mostKnown }

func (c *column) codeOf(literal string) int32 {
	code := int32(len(c.literals))
	if !c.hasMany() {
		if earlier, ok := c.known[literal]; ok {
			return earlier
		}
		c.known[literal] = code
	}
	c.literals = append(c.literals, literal)
	return code
}

// value returns the parameter of the i-th config, or nil. The column may be nil too.
func (c *column) value(i int) any {
	if c == nil || c.codes[i] == absent {
		return nil
	}
	return scalar.FromLiteral(c.literals[c.codes[i]])
}

// same reports whether two configs agree in the parameter.
func (c *column) same(i, j int) bool {
	if c.codes[i] == c.codes[j] {
		return true
	}
	return c.hasMany() && c.literals[c.codes[i]] == c.literals[c.codes[j]]
}

// readColumns finds every parameter: the optimizer, then the rate, then the rest by name.
func (b *Block) readColumns() []*column {
	byName := spread(b.Configs)
	var columns []*column
	for _, c := range byName {
		c.varies = b.varies(c, byName["optimizer"])
		columns = append(columns, c)
	}
	slices.SortFunc(columns, func(c, d *column) int {
		return cmp.Or(cmp.Compare(precedence(c.name), precedence(d.name)), cmp.Compare(c.name, d.name))
	})
	return columns
}

func precedence(name string) int {
	leading := []string{"optimizer", "lr", "learning_rate"}
	if place := slices.Index(leading, name); place >= 0 {
		return place
	}
	return len(leading)
}

// varies reports whether configs differ in a parameter. A default that differs between optimizers, such as that
// of eps, does not count.
func (b *Block) varies(c, optimizer *column) bool {
	several := len(c.known) > 1
	if !b.builtIn {
		return several || slices.Contains(c.codes, absent)
	}
	if isLength := c.name == "epochs" || c.name == "updates"; isLength && slices.Contains(c.codes, absent) {
		return true // some configs count the one, and some the other
	}
	if !several || optimizer == nil || c == optimizer || len(c.literals) > len(optimizer.literals) {
		return several
	}
	checked := make([]bool, len(optimizer.literals)*len(c.literals))
	for i, code := range c.codes {
		pair := int(optimizer.codes[i])*len(c.literals) + int(code)
		if code == absent || checked[pair] {
			continue
		}
		checked[pair] = true
		if b.declaration(c.name, optimizer.value(i)).Default != c.value(i) {
			return true
		}
	}
	return false
}

// column returns the first column with one of the names, or nil.
func (b *Block) column(names ...string) *column {
	for _, c := range b.columns() {
		if slices.Contains(names, c.name) {
			return c
		}
	}
	return nil
}

func (b *Block) rate() *column { return b.column("lr", "learning_rate") }

// Names returns the names of all parameters: the optimizer, then the rate, then the rest in order.
func (b *Block) Names() []string {
	var names []string
	for _, c := range b.columns() {
		names = append(names, c.name)
	}
	return names
}

// VaryingNames returns those of the Names in which the block's configs differ.
func (b *Block) VaryingNames() []string {
	return slices.DeleteFunc(b.Names(), func(name string) bool { return !b.column(name).varies })
}

// Values returns the parameters of the i-th config.
func (b *Block) Values(i int) param.Values { return param.FromJSON(b.Configs[i].Params) }

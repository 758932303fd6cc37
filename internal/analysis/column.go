package analysis

import (
	"cmp"
	"slices"
	"strings"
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

func (c *column) codeOf(literal string) int32 {
	code := int32(len(c.literals))
	if len(c.known) < mostKnown {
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
	return len(c.known) == mostKnown && c.literals[c.codes[i]] == c.literals[c.codes[j]]
}

// A field is one name and value in the JSON of a config.
type field struct {
	text   string // with the comma or brace on either side
	column *column
	code   int32
}

// A columnReader spreads configs over columns.
type columnReader struct {
	configs int
	columns map[string]*column
	// previous holds the fields of the config before. The next mostly repeats them, which spares reading them again.
	previous []field
}

func (r *columnReader) read(config int, object string) {
	for place := 0; len(object) > len("{}"); place++ {
		if place == len(r.previous) {
			r.previous = append(r.previous, field{})
		}
		f := &r.previous[place]
		repeated := f.column != nil && strings.HasPrefix(object, f.text)
		if !repeated && !r.readField(f, object) {
			return
		}
		f.column.codes[config] = f.code
		object = object[len(f.text)-1:]
	}
}

// readField replaces f by the field at the start of the text, and reports whether there is one.
func (r *columnReader) readField(f *field, text string) bool {
	name, literal, length := scalar.FirstField(text)
	if length == 0 {
		return false
	}
	if f.column == nil || f.column.name != name {
		if r.columns[name] == nil {
			r.columns[name] = newColumn(name, r.configs)
		}
		f.column = r.columns[name]
	}
	f.text = text[:length+1]
	f.code = f.column.codeOf(literal)
	return true
}

// readColumns finds every parameter: the optimizer, then the rate, then the rest by name.
func (b *Block) readColumns() []*column {
	reader := columnReader{configs: len(b.Configs), columns: map[string]*column{}}
	for i := range b.Configs {
		reader.read(i, b.Configs[i].Params)
	}
	var columns []*column
	for _, c := range reader.columns {
		c.varies = b.varies(c, reader.columns["optimizer"])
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

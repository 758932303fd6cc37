package analysis

import (
	"math"
	"slices"
	"strconv"

	"github.com/sweep/sweep/internal/support/input"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/space"
)

// A Param is one parameter across a block's configs, with its values in order.
type Param struct {
	Name    string
	Levels  []any // its distinct values, sorted
	Numeric bool
	Scale   space.Scale // on which the levels are spread most evenly

	column *column
	levels []int32 // by code of the column
}

// noLevel is the level of a config that lacks the parameter.
const noLevel = -1

// level returns the index in Levels of the i-th config's value.
func (p *Param) level(i int) int { return int(p.levels[p.column.codes[i]]) }

// Of returns the value in the i-th config, or nil. The Param may be nil too.
func (p *Param) Of(i int) any {
	if p == nil || p.level(i) == noLevel {
		return nil
	}
	return p.Levels[p.level(i)]
}

// IsInAll reports whether every config has the parameter.
func (p *Param) IsInAll() bool { return !slices.Contains(p.column.codes, absent) }

// parse reads and sorts the column's values.
func (c *column) parse() *Param {
	p := &Param{
		Name: c.name, Levels: make([]any, 0, len(c.literals)), column: c, levels: make([]int32, len(c.literals)),
	}
	p.levels[absent] = noLevel
	previous := sortKey{number: math.NaN()}
	for _, key := range c.sortedKeys() {
		if key.number != previous.number || c.literals[key.code] != c.literals[previous.code] {
			p.Levels = append(p.Levels, c.valueOf(key))
		}
		p.levels[key.code] = int32(len(p.Levels) - 1)
		previous = key
	}
	_, p.Numeric = p.Levels[len(p.Levels)-1].(float64) // numbers sort first
	if p.Numeric {
		p.Scale = evenestScale(p.Levels)
	}
	return p
}

// A sortKey stands for one of a column's literals. Most are plain numbers, which are many times as fast to compare as
// values of any type.
type sortKey struct {
	number float64 // see smallNumberOf
	code   int
}

// smallNumberOf returns +Inf for a literal that is no number, or so large that a float may not hold it exactly.
func smallNumberOf(literal string) float64 {
	const limit = 1e15
	number, err := strconv.ParseFloat(literal, 64)
	if err != nil || !(math.Abs(number) < limit) {
		return math.Inf(1)
	}
	return number
}

func (c *column) valueOf(key sortKey) any {
	if !math.IsInf(key.number, 1) {
		return key.number
	}
	return scalar.FromLiteral(c.literals[key.code])
}

// sortedKeys returns those of all literals but absent, in the order of their values.
func (c *column) sortedKeys() []sortKey {
	keys := make([]sortKey, 0, len(c.literals))
	for code := absent + 1; code < len(c.literals); code++ {
		keys = append(keys, sortKey{number: smallNumberOf(c.literals[code]), code: code})
	}
	slices.SortFunc(keys, func(a, b sortKey) int {
		switch {
		case math.IsInf(a.number+b.number, 1):
		case a.number < b.number:
			return -1
		case a.number > b.number:
			return 1
		}
		return scalar.Compare(c.valueOf(a), c.valueOf(b))
	})
	return keys
}

// A logarithmic scale needs values that span these ratios.
const (
	leastLogRatio      = 3
	leastLogRatioOfTwo = 10 // two values are even on any scale
)

// evenestScale returns the scale on which sorted numbers are spread most evenly.
func evenestScale(levels []any) space.Scale {
	if len(levels) < 2 {
		return space.Linear
	}
	low := levels[0].(float64)
	high := levels[len(levels)-1].(float64)
	beatsLinear := func(scale space.Scale) bool { return unevenness(levels, scale) < unevenness(levels, space.Linear) }
	switch {
	case len(levels) == 2 && low > 0 && high >= leastLogRatioOfTwo*low:
		return space.Log
	case low > 0 && high >= leastLogRatio*low && beatsLinear(space.Log):
		return space.Log
	case low >= 0 && high < 1 && 1-low >= leastLogRatio*(1-high) && beatsLinear(space.LogOfRest):
		return space.LogOfRest
	}
	return space.Linear
}

// unevenness sums how far some quantiles of the levels lie from where even spacing would put them.
func unevenness(levels []any, scale space.Scale) float64 {
	const quantiles = 200
	last := len(levels) - 1
	from := scale.Forward(levels[0].(float64))
	to := scale.Forward(levels[last].(float64))
	sum := 0.0
	for i := 0; i <= last; i += 1 + len(levels)/quantiles {
		place := (scale.Forward(levels[i].(float64)) - from) / (to - from)
		sum += math.Abs(place - float64(i)/float64(last))
	}
	return sum
}

// Varying returns the parameters in which the block's configs differ.
func (b *Block) Varying() []*Param {
	var params []*Param
	for _, name := range b.VaryingNames() {
		params = append(params, b.find(name))
	}
	return params
}

// find returns the named parameter, or nil.
func (b *Block) find(name string) *Param {
	c := b.column(name)
	if c == nil {
		return nil
	}
	return c.param()
}

// Param returns the named parameter.
func (b *Block) Param(name string) (*Param, error) {
	p := b.find(name)
	if p == nil {
		return nil, input.Error{Err: words.Unknown("parameter", name, b.Names())}
	}
	return p, nil
}

// Grouping returns the named parameter. For "" it returns the optimizer, or nil if there is none.
func (b *Block) Grouping(name string) (*Param, error) {
	if name == "" {
		return b.find("optimizer"), nil
	}
	return b.Param(name)
}

// A Group is the configs that share a value of one parameter.
type Group struct {
	Name    string // the value
	Members []int  // indexes of Block.Configs, best first
}

// GroupBy divides the configs by a parameter, the group with the best config first. With nil there is one group.
func (b *Block) GroupBy(p *Param) []Group {
	if p == nil {
		return []Group{{Members: b.order()}}
	}
	lacking := func(g Group) bool { return p.level(g.Members[0]) == noLevel }
	return slices.DeleteFunc(divide(b.order(), p), lacking)
}

// divide groups configs by a parameter, and keeps their order. Those that lack it are a group without a name.
func divide(configs []int, p *Param) []Group {
	var groups []Group
	places := map[int]int{} // in groups, by level
	for _, i := range configs {
		place, ok := places[p.level(i)]
		if !ok {
			place = len(groups)
			places[p.level(i)] = place
			groups = append(groups, Group{})
			if p.Of(i) != nil {
				groups[place].Name = scalar.Text(p.Of(i))
			}
		}
		groups[place].Members = append(groups[place].Members, i)
	}
	return groups
}

// atMost returns the first n items, or all if there are fewer.
func atMost[T any](n int, items []T) []T { return items[:min(n, len(items))] }

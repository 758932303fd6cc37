package analysis

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/internal/tasks"
	"github.com/sweep/sweep/optim"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

// A Param is one parameter across a block's configs.
type Param struct {
	Name    string
	Levels  []any // its values, sorted
	Numeric bool
	Scale   sweep.Scale
	Varies  bool

	level []int32 // by config; -1 where it does not apply
}

// Of returns the value in the i-th config, or nil.
func (p *Param) Of(i int) any {
	if p == nil || p.level[i] < 0 {
		return nil
	}
	return p.Levels[p.level[i]]
}

// A reading is a Param while it is read.
type reading struct {
	*Param
	codes map[string]int32
}

// A field is what the config before had at one place. Neighbours mostly agree, which spares parsing it again.
type field struct {
	text string // with the comma or brace on either side
	of   *reading
	code int32
}

// readParams finds every parameter: the optimizer, then the rate, then the rest by name.
// It takes the configs in the order in which they were made, and the rank of each.
func (b *Block) readParams(configs []store.Config, ranks []int32) []*Param {
	byName := map[string]*reading{}
	var previous []field
	for i, config := range configs {
		for place, rest := 0, config.Params; len(rest) > 2; place++ {
			if place == len(previous) {
				previous = append(previous, field{})
			}
			f := &previous[place]
			if f.of == nil || !strings.HasPrefix(rest, f.text) {
				name, literal, n := scalar.FirstField(rest)
				if n == 0 {
					break
				}
				if byName[name] == nil {
					byName[name] = &reading{&Param{Name: name, level: slices.Repeat([]int32{-1}, len(configs))}, map[string]int32{}}
				}
				*f = field{rest[:n+1], byName[name], byName[name].codeOf(literal)}
			}
			f.of.level[i], rest = f.code, rest[len(f.text)-1:]
		}
	}
	var params []*Param
	var sorting sync.WaitGroup
	for _, r := range byName {
		params = append(params, r.Param)
		sorting.Go(func() { r.sort(ranks) })
	}
	sorting.Wait()
	precedence := func(p *Param) int { return -slices.Index([]string{"learning_rate", "lr", "optimizer"}, p.Name) }
	slices.SortFunc(params, func(p, q *Param) int { return cmp.Or(precedence(p)-precedence(q), cmp.Compare(p.Name, q.Name)) })
	for _, p := range params {
		p.Varies, p.Scale = b.varies(p, params[0]), p.evenestScale()
	}
	return params
}

func (r *reading) codeOf(literal string) int32 {
	code, ok := r.codes[literal]
	if !ok {
		code = int32(len(r.Levels))
		r.codes[literal], r.Levels = code, append(r.Levels, scalar.FromLiteral(literal))
	}
	return code
}

// sort puts the levels in order, and the configs in that of their ranks.
func (p *Param) sort(ranks []int32) {
	type entry struct {
		number float64 // +Inf for anything else
		code   int32
	}
	order := make([]entry, len(p.Levels))
	for i, level := range p.Levels {
		x, ok := level.(float64)
		if order[i] = (entry{x, int32(i)}); !ok {
			order[i].number = math.Inf(1)
		}
	}
	slices.SortFunc(order, func(a, b entry) int {
		if a.number != b.number {
			return cmp.Compare(a.number, b.number)
		}
		return scalar.Compare(p.Levels[a.code], p.Levels[b.code])
	})
	sorted, place := make([]any, len(order)), make([]int32, len(order))
	for i, e := range order {
		sorted[i], place[e.code] = p.Levels[e.code], int32(i)
	}
	level := make([]int32, len(ranks))
	for i, code := range p.level {
		if level[ranks[i]] = -1; code >= 0 {
			level[ranks[i]] = place[code]
		}
	}
	p.level, p.Levels, p.Numeric = level, sorted, !math.IsInf(order[len(order)-1].number, 1)
}

// varies discounts a default that merely differs between optimizers, such as eps.
func (b *Block) varies(p, optimizer *Param) bool {
	if !b.builtIn() {
		return len(p.Levels) > 1 || slices.Contains(p.level, -1)
	}
	if p == optimizer || len(p.Levels) < 2 || len(p.Levels) > len(optimizer.Levels) {
		return len(p.Levels) > 1
	}
	checked := make([]bool, len(optimizer.Levels)*len(p.Levels))
	for i, level := range p.level {
		if key := int(optimizer.level[i])*len(p.Levels) + int(level); level >= 0 && !checked[key] {
			if checked[key] = true; b.def(p.Name, optimizer.Of(i)).Default != p.Of(i) {
				return true
			}
		}
	}
	return false
}

func (b *Block) builtIn() bool {
	task := tasks.Find(b.Task)
	return task != nil && !slices.ContainsFunc(b.Problems, func(p *store.Problem) bool { return p.Version > 0 || p.Spec == "" }) &&
		(task.Surface != nil || b.Data != "")
}

// def returns a built-in parameter's declaration, and for any other the limits that it most likely has.
func (b *Block) def(name string, optimizer any) param.Def {
	if b.builtIn() {
		defs := slices.Concat(optim.Params[0].Opens(optimizer), param.Flatten(optim.Params[1:]), tasks.Find(b.Task).Params)
		if i := slices.IndexFunc(defs, func(d param.Def) bool { return d.Name == name }); i >= 0 {
			return defs[i]
		}
	}
	return param.Def{Name: name, Numbers: param.Any}
}

// evenestScale returns the scale on which the values are spread most evenly.
func (p *Param) evenestScale() sweep.Scale {
	if !p.Numeric || len(p.Levels) < 2 {
		return sweep.Linear
	}
	return evenestScale(p.Levels)
}

func evenestScale(levels []any) sweep.Scale {
	low, high := levels[0].(float64), levels[len(levels)-1].(float64)
	if len(levels) == 2 && low > 0 && high >= 10*low {
		return sweep.Log
	}
	unevenness := func(scale sweep.Scale) (sum float64) {
		from, to := scale.Forward(low), scale.Forward(high)
		for i := 0; i < len(levels); i += 1 + len(levels)/200 {
			sum += math.Abs((scale.Forward(levels[i].(float64))-from)/(to-from) - float64(i)/float64(len(levels)-1))
		}
		return sum
	}
	switch linear := unevenness(sweep.Linear); {
	case low > 0 && high >= 3*low && unevenness(sweep.Log) < linear:
		return sweep.Log
	case low >= 0 && high < 1 && 1-low >= 3*(1-high) && unevenness(sweep.LogOfRest) < linear:
		return sweep.LogOfRest
	}
	return sweep.Linear
}

// Varying returns the parameters that differ between the block's configs.
func (b *Block) Varying() []*Param {
	return slices.DeleteFunc(slices.Clone(b.params()), func(p *Param) bool { return !p.Varies })
}

func (b *Block) find(names ...string) *Param {
	if i := slices.IndexFunc(b.params(), func(p *Param) bool { return slices.Contains(names, p.Name) }); i >= 0 {
		return b.params()[i]
	}
	return nil
}

func (b *Block) rate() *Param { return b.find("lr", "learning_rate") }

// Param returns the named parameter.
func (b *Block) Param(name string) (*Param, error) {
	if p := b.find(name); p != nil {
		return p, nil
	}
	var names []string
	for _, p := range b.params() {
		names = append(names, p.Name)
	}
	return nil, sweep.InputError{Err: words.Unknown("parameter", name, names)}
}

// A Group is the configs that share a value of one parameter.
type Group struct {
	Name    string
	Members []int // indexes of Block.Configs, best first
}

// GroupBy divides the configs by a parameter, the group with the best config first. With nil there is one group.
func (b *Block) GroupBy(p *Param) (groups []Group) {
	places := map[int32]int{}
	for i := range b.Configs {
		level := int32(0)
		if p != nil {
			level = p.level[i]
		}
		if level < 0 {
			continue
		}
		place, ok := places[level]
		if !ok {
			place, groups = len(groups), append(groups, Group{})
			if places[level] = place; p != nil {
				groups[place].Name = scalar.Text(p.Levels[level])
			}
		}
		groups[place].Members = append(groups[place].Members, i)
	}
	return groups
}

// Grouping returns the named parameter. For "" it returns the optimizer, or nil if there is none.
func (b *Block) Grouping(name string) (*Param, error) {
	if name == "" {
		return b.find("optimizer"), nil
	}
	return b.Param(name)
}

// Describe writes the varying parameters of the i-th config as name=value.
func (b *Block) Describe(i int) string {
	text := ""
	for _, p := range b.Varying() {
		if value := p.Of(i); value != nil {
			text += " " + p.Name + "=" + Short(value)
		}
	}
	return cmp.Or(text, " "+b.Task)[1:]
}

// Short writes a value for people to read.
func Short(value any) string {
	if x, ok := value.(float64); ok && x != math.Trunc(x) {
		if x > 0.9 && x < 1 { // the digits that tell 0.999 from 0.9999
			return scalar.Text(scalar.Round(1-scalar.Round(1-x, 3), 12))
		}
		return scalar.Text(scalar.Round(x, 4))
	}
	return scalar.Text(value)
}

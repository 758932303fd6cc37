package sweep

import (
	"math/rand/v2"
	"slices"

	"github.com/sweep/sweep/internal/maths/gp"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/param"
)

var bayesMethod = Method{"bayes", "a Gaussian-process model of the results so far, by expected improvement", newBayes}

// bayes maps configs to points of a cube, where a gp.Optimizer proposes the next.
type bayes struct {
	space      *Space
	seed       int64
	dimensions []dimension
	regions    []gp.Region // by branch

	blind     *sampler
	seen      seen
	optimizer *gp.Optimizer
	told      int
	pending   []*Config
}

// A dimension is a parameter that varies. Branches share it by name.
type dimension struct {
	name   string
	labels []any // the values, if they have no order
}

// absent is the coordinate of a number that a config does not take.
const absent = 0.5

func newBayes(space *Space, seed int64) search {
	b := &bayes{space: space.withSortedLists(), seed: seed, blind: newSampler(space, seed, sobolPoints), seen: seen{}}
	b.findDimensions()
	unordered := make([]bool, len(b.dimensions))
	for i, d := range b.dimensions {
		unordered[i] = d.labels != nil
	}
	for _, branch := range b.space.branches {
		region := gp.Region{
			Chance: branch.chance,
			Draw: func(rng *rand.Rand) []float64 {
				return b.point(branch, branch.fromUnit(func(int) float64 { return rng.Float64() }))
			},
			Snap: func(x []float64) []float64 { return b.point(branch, b.config(branch, x)) },
		}
		for i, d := range b.dimensions {
			if slices.ContainsFunc(branch.axes, func(a Axis) bool { return a.Name == d.name }) && d.labels == nil {
				region.Free = append(region.Free, i)
			}
		}
		b.regions = append(b.regions, region)
	}
	b.optimizer = gp.NewOptimizer(unordered, b.regions)
	return b
}

func (s *Space) withSortedLists() *Space {
	sorted := &Space{}
	for _, b := range s.branches {
		axes := slices.Clone(b.axes)
		for i := range axes {
			axes[i].Values = slices.SortedFunc(slices.Values(axes[i].Values), scalar.Compare)
		}
		sorted.branches = append(sorted.branches, &branch{b.fixed, axes, b.chance})
	}
	return sorted
}

func (b *bayes) findDimensions() {
	var names []string
	listed, ranged, free := map[string][]any{}, map[string]bool{}, map[string]bool{}
	for _, branch := range b.space.branches {
		for name, value := range branch.fixed {
			names, listed[name] = append(names, name), append(listed[name], value)
		}
		for _, axis := range branch.axes {
			names, listed[axis.Name] = append(names, axis.Name), append(listed[axis.Name], axis.Values...)
			ranged[axis.Name], free[axis.Name] = ranged[axis.Name] || axis.Range != nil, true
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		values := distinct(listed[name])
		// "full" is the largest batch size, and sorts after the numbers.
		ordered := ranged[name] || !slices.ContainsFunc(values, func(v any) bool { _, ok := v.(float64); return !ok && v != "full" })
		if free[name] && ordered {
			b.dimensions = append(b.dimensions, dimension{name: name})
		} else if len(values) > 1 {
			b.dimensions = append(b.dimensions, dimension{name, values})
		}
	}
}

func (b *bayes) point(branch *branch, config param.Values) []float64 {
	x := make([]float64, len(b.dimensions))
	for i, d := range b.dimensions {
		if x[i] = absent; d.labels != nil {
			x[i] = float64(slices.Index(d.labels, config[d.name]))
		} else if axis := slices.IndexFunc(branch.axes, func(a Axis) bool { return a.Name == d.name }); axis >= 0 {
			x[i], _ = branch.axes[axis].toUnit(config[d.name])
		}
	}
	return x
}

func (b *bayes) config(branch *branch, x []float64) param.Values {
	return branch.fromUnit(func(axis int) float64 {
		a := branch.axes[axis]
		i := slices.IndexFunc(b.dimensions, func(d dimension) bool { return d.name == a.Name })
		if labels := b.dimensions[i].labels; labels != nil {
			u, _ := a.toUnit(labels[int(x[i])])
			return u
		}
		return x[i]
	})
}

func (b *bayes) locate(config *Config) gp.Point {
	values := param.FromJSON(config.Params)
	branch := b.space.branchOf(values)
	return gp.Point{Region: slices.Index(b.space.branches, branch), X: b.point(branch, values)}
}

func (b *bayes) Expect(config *Config) {
	b.seen[config.Params], b.pending = true, append(b.pending, config)
}

func (b *bayes) Tell(config *Config, result float64) {
	b.seen[config.Params], b.told = true, b.told+1
	b.pending = slices.DeleteFunc(b.pending, func(c *Config) bool { return c.Params == config.Params })
	b.optimizer.Observe(b.locate(config), result)
}

func (b *bayes) Ask() *Config {
	config := b.propose()
	for config == nil {
		if config = b.blind.Ask(); config == nil {
			return nil
		} else if b.seen[config.Params] {
			config = nil
		}
	}
	b.Expect(config)
	return config
}

// propose returns nil while there is too little to learn from, or if the model only likes configs that were tried.
func (b *bayes) propose() *Config {
	asked := b.told + len(b.pending)
	if asked < max(10, min(2*len(b.space.groups), 30)) || b.told < 4 {
		return nil
	}
	pending := make([]gp.Point, len(b.pending))
	for i, config := range b.pending {
		pending[i] = b.locate(config)
	}
	for _, p := range b.optimizer.Propose(pending, rand.New(rand.NewPCG(uint64(b.seed), uint64(asked)))) {
		if config := b.seen.fresh(b.config(b.space.branches[p.Region], p.X).JSON()); config != nil {
			return config
		}
	}
	return nil
}

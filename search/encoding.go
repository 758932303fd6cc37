package search

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/sweep/sweep/internal/maths/gp"
	"github.com/sweep/sweep/internal/support/lists"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/space"
)

// An encoding maps the configs of all branches to the points of one cube, for a Gaussian process.
type encoding struct {
	space      *space.Space // with its lists sorted, so that neighbours in the cube are alike
	dimensions []dimension
}

// A dimension is a parameter that varies. Branches share it by name.
type dimension struct {
	name   string
	labels []any // the values, if they have no order; the coordinate is then an index
}

// absent is the coordinate of a number that a config does not take.
const absent = 0.5

func newEncoding(s *space.Space) *encoding {
	sorted := &space.Space{}
	for _, branch := range s.Branches {
		clone := *branch
		clone.Axes = slices.Clone(branch.Axes)
		for i, axis := range clone.Axes {
			clone.Axes[i].Values = slices.SortedFunc(slices.Values(axis.Values), scalar.Compare)
		}
		sorted.Branches = append(sorted.Branches, &clone)
	}
	return &encoding{space: sorted, dimensions: dimensionsOf(sorted)}
}

func dimensionsOf(s *space.Space) []dimension {
	listed := map[string][]any{}
	isAxis := map[string]bool{}
	isRange := map[string]bool{}
	for _, branch := range s.Branches {
		for name, value := range branch.Fixed {
			listed[name] = append(listed[name], value)
		}
		for _, axis := range branch.Axes {
			listed[axis.Name] = append(listed[axis.Name], axis.Values...)
			isAxis[axis.Name] = true
			if axis.Range != nil {
				isRange[axis.Name] = true
			}
		}
	}
	var dimensions []dimension
	for _, name := range slices.Sorted(maps.Keys(listed)) {
		values := lists.Distinct(listed[name])
		ordered := isRange[name] || !slices.ContainsFunc(values, isLabel)
		switch {
		case isAxis[name] && ordered:
			dimensions = append(dimensions, dimension{name: name})
		case len(values) > 1:
			dimensions = append(dimensions, dimension{name: name, labels: values})
		}
	}
	return dimensions
}

// isLabel reports whether a value has no place among numbers. "full" is the largest batch size, and sorts after them.
func isLabel(value any) bool {
	_, isNumber := value.(float64)
	return !isNumber && value != "full"
}

func (e *encoding) unordered() []bool {
	unordered := make([]bool, len(e.dimensions))
	for i, d := range e.dimensions {
		unordered[i] = d.labels != nil
	}
	return unordered
}

// regions returns each branch's part of the cube.
func (e *encoding) regions() []gp.Region {
	var regions []gp.Region
	for _, branch := range e.space.Branches {
		region := gp.Region{
			Chance: branch.Chance,
			Draw:   func(rng *rand.Rand) []float64 { return e.encode(branch, drawFrom(branch, rng)) },
			Snap:   func(x []float64) []float64 { return e.encode(branch, e.decode(branch, x)) },
		}
		for i, d := range e.dimensions {
			if _, ok := axisOf(branch, d.name); ok && d.labels == nil {
				region.Free = append(region.Free, i)
			}
		}
		regions = append(regions, region)
	}
	return regions
}

func drawFrom(branch *space.Branch, rng *rand.Rand) param.Values {
	point := make([]float64, len(branch.Axes))
	for i := range point {
		point[i] = rng.Float64()
	}
	return branch.FromUnit(point)
}

func axisOf(branch *space.Branch, name string) (space.Axis, bool) {
	for _, axis := range branch.Axes {
		if axis.Name == name {
			return axis, true
		}
	}
	return space.Axis{}, false
}

func (e *encoding) locate(config param.Values) gp.Point {
	branch := e.space.Find(config)
	return gp.Point{Region: slices.Index(e.space.Branches, branch), X: e.encode(branch, config)}
}

func (e *encoding) locateAll(configs []param.Values) []gp.Point {
	points := make([]gp.Point, len(configs))
	for i, config := range configs {
		points[i] = e.locate(config)
	}
	return points
}

func (e *encoding) encode(branch *space.Branch, config param.Values) []float64 {
	x := make([]float64, len(e.dimensions))
	for i, d := range e.dimensions {
		axis, isAxis := axisOf(branch, d.name)
		switch {
		case d.labels != nil:
			x[i] = float64(slices.Index(d.labels, config[d.name]))
		case isAxis:
			x[i], _ = axis.ToUnit(config[d.name])
		default:
			x[i] = absent
		}
	}
	return x
}

func (e *encoding) decode(branch *space.Branch, x []float64) param.Values {
	point := make([]float64, len(branch.Axes))
	for j, axis := range branch.Axes {
		i := slices.IndexFunc(e.dimensions, func(d dimension) bool { return d.name == axis.Name })
		point[j] = x[i]
		if labels := e.dimensions[i].labels; labels != nil {
			point[j], _ = axis.ToUnit(labels[int(x[i])])
		}
	}
	return branch.FromUnit(point)
}

package sweep

import (
	"maps"
	"slices"

	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/param"
)

// A Space is every config that a sweep file allows for one task.
type Space struct {
	branches []*branch
	// groups holds the branches of each optimizer, which get equal shares of the trials.
	groups [][]*branch
}

// A branch fixes the parameters that decide which others apply. The rest are its axes, free of each other.
type branch struct {
	fixed  param.Values
	axes   []Axis
	chance float64 // within its group, if each deciding parameter is drawn evenly
}

func (b *branch) size() float64 {
	size := 1.0
	for _, axis := range b.axes {
		size *= axis.size()
	}
	return size
}

// fromUnit returns the config at a point of the unit cube, which has one coordinate for each axis.
func (b *branch) fromUnit(coordinate func(axis int) float64) param.Values {
	config := make(param.Values, len(b.fixed)+len(b.axes))
	maps.Copy(config, b.fixed)
	for i, axis := range b.axes {
		config[axis.Name] = axis.fromUnit(coordinate(i))
	}
	return config
}

func (b *branch) holds(config param.Values) bool {
	for name, value := range b.fixed {
		if config[name] != value {
			return false
		}
	}
	for _, axis := range b.axes {
		if _, ok := axis.toUnit(config[axis.Name]); !ok {
			return false
		}
	}
	return len(config) == len(b.fixed)+len(b.axes)
}

func (s *Space) size() (size float64) {
	for _, b := range s.branches {
		size += b.size()
	}
	return size
}

// branchOf returns nil for a config outside the space.
func (s *Space) branchOf(config param.Values) *branch {
	for _, b := range s.branches {
		if b.holds(config) {
			return b
		}
	}
	return nil
}

// Axes returns what the space searches around a config, or nil for a config outside it.
func (s *Space) Axes(config param.Values) []Axis {
	if b := s.branchOf(config); b != nil {
		return b.axes
	}
	return nil
}

// Largest yields, for each branch, the config with every axis at its largest number.
func (s *Space) Largest(yield func(param.Values) bool) {
	for _, b := range s.branches {
		config := b.fromUnit(func(int) float64 { return 1 })
		for _, axis := range b.axes {
			if axis.Range == nil {
				config[axis.Name] = slices.MaxFunc(axis.Values, scalar.Compare)
			}
		}
		if !yield(config) {
			return
		}
	}
}

func (s *Space) group() {
	index := map[any]int{}
	for _, b := range s.branches {
		optimizer := b.fixed["optimizer"]
		if _, ok := index[optimizer]; !ok {
			index[optimizer], s.groups = len(s.groups), append(s.groups, nil)
		}
		s.groups[index[optimizer]] = append(s.groups[index[optimizer]], b)
	}
	for _, group := range s.groups {
		total := 0.0
		for _, b := range group {
			total += b.chance
		}
		for _, b := range group {
			b.chance /= total
		}
	}
}

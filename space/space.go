// Package space describes the configs that a sweep may try.
package space

import (
	"maps"

	"github.com/sweep/sweep/param"
)

// A Space is every config that a sweep allows for one task.
type Space struct {
	// Branches has one entry unless some parameters apply only to some configs.
	Branches []*Branch
}

// A Branch fixes the parameters that decide which others apply, such as the optimizer, and those with one value.
// The rest are its axes, which are free of each other.
type Branch struct {
	Fixed param.Values
	Axes  []Axis
	// Chance is the branch's share of the random draws that go to its optimizer.
	Chance float64
}

// Size is the number of configs, or +Inf. Rounding can make some of them equal.
func (s *Space) Size() float64 {
	size := 0.0
	for _, branch := range s.Branches {
		size += branch.Size()
	}
	return size
}

// Find returns the branch that holds a config, or nil for a config outside the space.
func (s *Space) Find(config param.Values) *Branch {
	for _, branch := range s.Branches {
		if branch.holds(config) {
			return branch
		}
	}
	return nil
}

// ByOptimizer groups the branches by their optimizer, in order. Without one there is one group.
func (s *Space) ByOptimizer() [][]*Branch {
	var groups [][]*Branch
	places := map[any]int{}
	for _, branch := range s.Branches {
		optimizer := branch.Fixed["optimizer"]
		place, known := places[optimizer]
		if !known {
			place = len(groups)
			places[optimizer] = place
			groups = append(groups, nil)
		}
		groups[place] = append(groups[place], branch)
	}
	return groups
}

// Size is the number of the branch's configs, or +Inf.
func (b *Branch) Size() float64 {
	size := 1.0
	for _, axis := range b.Axes {
		size *= axis.Size()
	}
	return size
}

// FromUnit returns the config at a point of the unit cube, which has one coordinate for each axis.
func (b *Branch) FromUnit(point []float64) param.Values {
	config := make(param.Values, len(b.Fixed)+len(b.Axes))
	maps.Copy(config, b.Fixed)
	for i, axis := range b.Axes {
		config[axis.Name] = axis.FromUnit(point[i])
	}
	return config
}

func (b *Branch) holds(config param.Values) bool {
	for name, value := range b.Fixed {
		if config[name] != value {
			return false
		}
	}
	for _, axis := range b.Axes {
		if _, ok := axis.ToUnit(config[axis.Name]); !ok {
			return false
		}
	}
	return len(config) == len(b.Fixed)+len(b.Axes)
}

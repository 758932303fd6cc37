package analysis

import (
	"errors"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/support/input"
)

// This file divides a block's configs among the contenders of a comparison.

var errNoOptimizer = errors.New("these runs have no optimizer; name a parameter to compare with --by")

// comparedParams returns the parameters in a list with commas, or the optimizer for an empty one.
func (b *Block) comparedParams(list string) ([]*Param, error) {
	names := strings.Split(list, ",")
	if b.column(list) != nil { // a name may hold a comma
		names = []string{list}
	}
	var params []*Param
	for _, name := range names {
		p, err := b.Grouping(strings.TrimSpace(name))
		if err != nil {
			return nil, err
		}
		if p == nil {
			return nil, input.Error{Err: errNoOptimizer}
		}
		if !slices.Contains(params, p) {
			params = append(params, p)
		}
	}
	return params, nil
}

// groupByAll divides the configs that have the first parameter by all the parameters.
func (b *Block) groupByAll(params []*Param) []Group {
	groups := b.GroupBy(params[0])
	for _, p := range params[1:] {
		var finer []Group
		for _, group := range groups {
			for _, part := range divide(group.Members, p) {
				part.Name = strings.TrimSpace(group.Name + " " + part.Name)
				finer = append(finer, part)
			}
		}
		groups = finer
	}
	return groups
}

// narrow keeps some members of each group, and returns the groups that still have any, the best first.
func (b *Block) narrow(groups []Group, keep func(config int) bool) []Group {
	var narrowed []Group
	for _, group := range groups {
		members := slices.DeleteFunc(slices.Clone(group.Members), func(i int) bool { return !keep(i) })
		if len(members) > 0 {
			narrowed = append(narrowed, Group{Name: group.Name, Members: members})
		}
	}
	slices.SortFunc(narrowed, func(g, h Group) int { return b.compareConfigs(g.Members[0], h.Members[0]) })
	return narrowed
}

// edgesOf finds the parameters in which a group's best config lies at the edge of what the group tried.
func (b *Block) edgesOf(group Group) []AtEdge {
	var edges []AtEdge
	for _, s := range b.surveys(group.Members[0], group.Members) {
		// Two rates are too few to tune an optimizer, while two values of another parameter are usually a choice.
		if s.isListOfTwo() && s.tried.column != b.rate() {
			continue
		}
		for _, side := range []Side{Below, Above} {
			if s.isAtEdge(side) {
				edges = append(edges, s.edgeAt(side))
			}
		}
	}
	return edges
}

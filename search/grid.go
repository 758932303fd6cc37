package search

import (
	"maps"
	"slices"

	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/space"
)

// A grid walks through finite branches in order. The last axis changes fastest.
type grid struct {
	branches []*space.Branch // those that are left
	indexes  []int           // along each axis of the first branch
	config   param.Values    // at those indexes; nil before the branch's first
}

func newGrid(s *space.Space, _ int64) Search {
	return &grid{branches: s.Branches}
}

func (g *grid) Ask() param.Values { return maps.Clone(g.Lend()) }

// Lend is Ask for a caller that is done with each config before the next. A grid may have millions.
func (g *grid) Lend() param.Values {
	if g.config != nil && !g.advance() {
		g.branches = g.branches[1:]
		g.config = nil
	}
	if len(g.branches) == 0 {
		return nil
	}
	if g.config == nil {
		g.enter(g.branches[0])
	}
	return g.config
}

func (g *grid) enter(branch *space.Branch) {
	g.indexes = make([]int, len(branch.Axes))
	g.config = param.Values{}
	maps.Copy(g.config, branch.Fixed)
	for _, axis := range branch.Axes {
		g.config[axis.Name] = axis.At(0)
	}
}

// advance counts on like an odometer, and reports whether the branch had another config.
func (g *grid) advance() bool {
	for i, axis := range slices.Backward(g.branches[0].Axes) {
		g.indexes[i]++
		wraps := float64(g.indexes[i]) >= axis.Size()
		if wraps {
			g.indexes[i] = 0
		}
		g.config[axis.Name] = axis.At(g.indexes[i])
		if !wraps {
			return true
		}
	}
	return false
}

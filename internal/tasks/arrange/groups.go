package arrange

import (
	"slices"

	"github.com/sweep/sweep/internal/tasks/table"
)

// A grouping joins rows into groups, by one id after another.
type grouping struct {
	rows   int
	firsts []int32 // by row: the first row of its group; nil until something is joined
}

func newGrouping(rows int) *grouping { return &grouping{rows: rows} }

// join also puts together the rows that have the same first row in others. Unless forced, it refuses to leave too few
// groups to split, or one with most of the rows.
func (g *grouping) join(others []int32, forced bool) bool {
	joined := slices.Clone(others)
	for row, first := range g.firsts {
		a := root(joined, int32(row))
		b := root(joined, first)
		joined[max(a, b)] = min(a, b)
	}
	sizes := make([]int32, g.rows)
	for row := range joined {
		joined[row] = root(joined, int32(row))
		sizes[joined[row]]++
	}
	canSplit := countGroups(joined) >= table.MinIDs && 2*int(slices.Max(sizes)) < g.rows
	if !canSplit && !forced {
		return false
	}
	g.firsts = joined
	return true
}

// root follows the links from a row to the first of its group, and shortens them on the way.
func root(links []int32, row int32) int32 {
	for links[row] != row {
		links[row] = links[links[row]]
		row = links[row]
	}
	return row
}

func countGroups(firsts []int32) int {
	count := 0
	for row, first := range firsts {
		if int(first) == row {
			count++
		}
	}
	return count
}

// isAboutIDs tells a study of many patients, which should carry over to new ones, from a forecast for a few shops.
// It has more groups than rows for each, or one target for each group.
func isAboutIDs(firsts []int32, targets []float64) bool {
	groups := countGroups(firsts)
	if groups*groups > len(firsts) {
		return true
	}
	for row, first := range firsts {
		if targets[row] != targets[first] {
			return false
		}
	}
	return true
}

package analysis

import (
	"context"
	"slices"

	"github.com/sweep/sweep/internal/database"
)

// MaxLines is the most lines that a picture can tell apart.
const MaxLines = 12

// standIns is how many of the best configs are champions where there is just one group.
const standIns = 5

// Champions returns the groups that have a ranked config. Each one's first member is its champion.
// If there is just one group, the best configs stand in, each as a group without a name.
func (b *Block) Champions(by *Param) []Group {
	if by != nil && len(by.Levels) > 1 {
		unranked := func(g Group) bool { return !b.isRanked(g.Members[0]) }
		return atMost(MaxLines, slices.DeleteFunc(b.GroupBy(by), unranked))
	}
	var groups []Group
	for _, i := range b.top(standIns) {
		groups = append(groups, Group{Members: []int{i}})
	}
	return groups
}

// ChampionsAndDiverged returns the Champions, and after them the groups that have none because they diverged.
// If there is just one group, some configs that diverged stand in for those.
func (b *Block) ChampionsAndDiverged(by *Param) []Group {
	groups := b.Champions(by)
	if by == nil || len(by.Levels) == 1 {
		for _, i := range atMost(standIns, b.diverged(b.order())) {
			groups = append(groups, Group{Members: []int{i}})
		}
		return groups
	}
	for _, group := range b.GroupBy(by) {
		if diverged := b.diverged(group.Members); !b.isRanked(group.Members[0]) && len(diverged) > 0 {
			groups = append(groups, Group{Name: group.Name, Members: diverged})
		}
	}
	return atMost(MaxLines, groups)
}

// RunsOf returns the ids of the i-th config's runs.
func (b *Block) RunsOf(ctx context.Context, r *database.Reader, i int) ([]int64, error) {
	if !b.HasCondition() { // which spares scoring them
		return r.SearchRuns(b.Configs[i].ID)
	}
	e, err := b.entry(ctx, r, i)
	return e.Runs(), err
}

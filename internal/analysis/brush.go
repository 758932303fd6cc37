package analysis

import (
	"context"
	"slices"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/support/lists"
	"github.com/sweep/sweep/internal/support/scalar"
)

// A Fate says what became of a config.
type Fate string

// The fates. Among the values of a metric, the last two stand for the score that such a config lacks.
const (
	IsRanked   Fate = "ranked"
	IsBreaking Fate = "breaks a limit"
	IsUnscored Fate = "without a score" // it failed, or has not ended
	IsDiverged Fate = "diverged"
	IsPruned   Fate = "pruned"
)

// FateOf returns that of the i-th config.
func (b *Block) FateOf(i int) Fate {
	switch {
	case b.isRanked(i):
		return IsRanked
	case b.BreaksLimit(i):
		return IsBreaking
	case b.Configs[i].Diverged > 0:
		return IsDiverged
	case b.Configs[i].Pruned > 0:
		return IsPruned
	}
	return IsUnscored
}

// ResultOf returns the i-th config's score in one of the Objectives. Without one it is its Fate as a string, or nil.
func (b *Block) ResultOf(i, objective int) any {
	switch fate := b.FateOf(i); {
	case fate == IsUnscored:
		return nil
	case fate == IsDiverged || fate == IsPruned:
		return string(fate)
	case b.WeighsSeveral():
		return b.ScoresOf(i)[objective]
	}
	return b.Configs[i].Value
}

// A Brush selects the configs whose parameter or metric lies from one value to another, as scalar.Compare orders them.
type Brush struct {
	Name     string
	IsMetric bool
	From, To any
}

// Holds reports whether a value, which may be nil, lies within the brush.
func (b Brush) Holds(value any) bool {
	return value != nil && scalar.Compare(value, b.From) >= 0 && scalar.Compare(value, b.To) <= 0
}

// Brushed returns the configs that all the brushes select, best first. A brush on a name that the block lacks is
// left out.
func (b *Block) Brushed(brushes []Brush) []int {
	selected := slices.Clone(b.order())
	for _, brush := range brushes {
		valueOf := b.valuesUnder(brush)
		if valueOf == nil {
			continue
		}
		selected = slices.DeleteFunc(selected, func(i int) bool { return !brush.Holds(valueOf(i)) })
	}
	return selected
}

// Heeds reports whether the block has what a brush names.
func (b *Block) Heeds(brush Brush) bool { return b.valuesUnder(brush) != nil }

func (b *Block) valuesUnder(brush Brush) func(config int) any {
	if place := slices.Index(b.Objectives.Metrics(), brush.Name); brush.IsMetric && place >= 0 {
		return func(i int) any { return b.ResultOf(i, place) }
	}
	if p := b.find(brush.Name); !brush.IsMetric && p != nil {
		return p.Of
	}
	return nil
}

// Thin divides sorted configs by their fate, and keeps about n that a picture has room for: the best, and an even
// spread of the others. A rare fate is not lost.
func (b *Block) Thin(configs []int, n int) map[Fate][]int {
	byFate := map[Fate][]int{}
	for _, i := range configs {
		fate := b.FateOf(i)
		byFate[fate] = append(byFate[fate], i)
	}
	delete(byFate, IsUnscored)
	if len(configs) <= n {
		return byFate
	}
	least := n / 20
	for fate, members := range byFate {
		best := atMost(least, members)
		byFate[fate] = slices.Concat(best, lists.Spread(members[len(best):], n*len(members)/len(configs)))
	}
	return byFate
}

// FinalWinner returns the index of the config that won the race on fresh seeds if one has ended, or else the search.
func (b *Block) FinalWinner(ctx context.Context, r *database.Reader) (index int, isConfirmed bool, err error) {
	confirmation, err := b.confirmation(ctx, r)
	if err != nil || confirmation == nil {
		return Winner, false, err
	}
	return b.indexesOf(confirmation.order[:1])[0], confirmation.Estimate != nil, nil
}

// LastScores returns, by index, how far some configs without a score had got in one of the Objectives.
func (b *Block) LastScores(
	ctx context.Context, r *database.Reader, configs []int, objective int,
) (map[int]float64, error) {
	ids := []int64{}
	for _, i := range configs {
		ids = append(ids, b.Configs[i].ID)
	}
	reaches, err := r.Reaches(ctx, database.Ranking{Objective: b.Objectives[objective]}, ids)
	scores := map[int]float64{}
	for _, i := range configs {
		if reach, ok := reaches[b.Configs[i].ID]; ok && scalar.Finite(reach.Value) {
			scores[i] = reach.Value
		}
	}
	return scores, err
}

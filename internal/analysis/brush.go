package analysis

import (
	"context"
	"math"
	"slices"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/support/scalar"
)

// A Fate says what became of a config.
type Fate string

// The fates. Among the values of a metric, the last three stand for the score that such a config lacks.
const (
	IsRanked   Fate = "ranked"
	IsBreaking Fate = "breaks a limit"
	IsUnscored Fate = "without a score" // it has not ended, or lacks the metric
	IsDiverged Fate = "diverged"
	IsPruned   Fate = "pruned"
	IsFailed   Fate = "failed"
)

// StoppedFates are those of the configs that stopped short of a score.
var StoppedFates = []Fate{IsDiverged, IsFailed, IsPruned}

// IsStopped reports whether it is one of the StoppedFates.
func (f Fate) IsStopped() bool { return slices.Contains(StoppedFates, f) }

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
	case b.Configs[i].HasFailed:
		return IsFailed
	}
	return IsUnscored
}

// ScoreOf returns the i-th config's score in one of the Objectives, or NaN.
func (b *Block) ScoreOf(i, objective int) float64 {
	switch {
	case !b.WeighsSeveral():
		return b.Configs[i].Value
	case b.ScoresOf(i) == nil:
		return math.NaN()
	}
	return b.ScoresOf(i)[objective]
}

// ResultOf is ScoreOf for a brush. Without a score it is the config's Fate as a string, or nil.
func (b *Block) ResultOf(i, objective int) any {
	switch fate := b.FateOf(i); {
	case fate == IsUnscored:
		return nil
	case fate.IsStopped():
		return string(fate)
	}
	return b.ScoreOf(i, objective)
}

// A Brush selects the configs whose parameter or metric lies from one value to another, as scalar.Compare orders them.
type Brush struct {
	Name     string
	IsMetric bool
	From, To any
	// FatesFirst puts the fates below a metric's values, which is their worse end if it is maximized.
	FatesFirst bool
}

// Holds reports whether a value, which may be nil, lies within the brush.
func (b Brush) Holds(value any) bool {
	return value != nil && b.compare(value, b.From) >= 0 && b.compare(value, b.To) <= 0
}

func (b Brush) compare(x, y any) int {
	_, xIsFate := x.(string)
	_, yIsFate := y.(string)
	if b.FatesFirst && xIsFate != yIsFate {
		return scalar.Compare(y, x)
	}
	return scalar.Compare(x, y)
}

// HasFatesFirst reports whether a brush on a metric is one with FatesFirst.
func (b *Block) HasFatesFirst(metric string) bool {
	place := slices.Index(b.Objectives.Metrics(), metric)
	return place >= 0 && b.Objectives[place].Maximizes()
}

// Brushed returns the configs that all the brushes select. A brush on a name that the block lacks is left out.
func (b *Block) Brushed(brushes []Brush) []int {
	selected := make([]int, len(b.Configs))
	for i := range selected {
		selected[i] = i
	}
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

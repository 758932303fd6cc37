package analysis

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/support/input"
	"github.com/sweep/sweep/internal/support/lists"
	"github.com/sweep/sweep/internal/support/pareto"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/words"
)

// This file serves the blocks that have several metrics, or limits.

// HasFront reports whether the block has several metrics, and so a Pareto front in place of a winner.
func (b *Block) HasFront() bool { return len(b.Objectives.Optimized()) > 1 }

// WeighsSeveral reports whether more than one metric counts, be it as an objective or as a limit.
func (b *Block) WeighsSeveral() bool { return len(b.Objectives) > 1 }

// CheckOneMetric refuses an answer that would heed only the first of several metrics.
func (b *Block) CheckOneMetric(answer string) error {
	if !b.HasFront() {
		return nil
	}
	return input.Errorf("%s goes by one metric, and %s has %s; choose one with --metric",
		answer, b.Subject(), strings.Join(b.Objectives.Optimized().Metrics(), " and "))
}

// ScoresOf returns the i-th config's mean score for each of the Objectives. It is nil unless the block WeighsSeveral,
// and the config has them all.
func (b *Block) ScoresOf(i int) []float64 { return b.scores[b.Configs[i].ID] }

// ScoresByName returns the ScoresOf a config by their metrics' names.
func (b *Block) ScoresByName(i int) map[string]float64 {
	if !b.WeighsSeveral() {
		return nil
	}
	byName := map[string]float64{}
	for place, score := range slices.Backward(b.ScoresOf(i)) { // an objective comes before a limit on its metric
		byName[b.Objectives[place].Metric] = score
	}
	return byName
}

// BreaksLimit reports whether the i-th config is left out of the ranking for breaking a limit.
func (b *Block) BreaksLimit(i int) bool { return !b.isRanked(i) && b.ScoresOf(i) != nil }

// weigh reads the other scores of the block's configs. One that lacks any, or breaks a limit, loses its value.
func (b *Block) weigh(ctx context.Context, r *database.Reader) error {
	b.scores = map[int64][]float64{}
	for _, config := range b.Configs {
		b.scores[config.ID] = []float64{config.Value}
	}
	for place := 1; place < len(b.Objectives); place++ {
		if err := b.readScores(ctx, r, place); err != nil {
			return err
		}
	}
	for i := range b.Configs {
		config := &b.Configs[i]
		scores := b.scores[config.ID]
		if len(scores) < len(b.Objectives) || slices.ContainsFunc(scores, math.IsNaN) {
			delete(b.scores, config.ID)
			config.Value = math.NaN()
			continue
		}
		_, excesses := b.Objectives.Weigh(scores)
		if slices.ContainsFunc(excesses, func(excess float64) bool { return excess > 0 }) {
			config.Value = math.NaN()
		}
	}
	return nil
}

func (b *Block) readScores(ctx context.Context, r *database.Reader, place int) error {
	for _, problem := range b.Problems {
		groups, err := r.Groups(ctx, ranking(problem, b.filter, b.Objectives[place]))
		if err != nil {
			return err
		}
		for _, group := range groups {
			for _, config := range group.Configs {
				if scores := b.scores[config.ID]; scores != nil {
					b.scores[config.ID] = append(scores, config.Value)
				}
			}
		}
	}
	return nil
}

// Front returns the indexes of the ranked configs that no other beats, in the order of the first metric.
// One config beats another if it is better in some metric and worse in none.
func (b *Block) Front() []int {
	ranked := b.order()[:b.Ranked]
	losses := make([][]float64, len(ranked))
	for place, i := range ranked {
		losses[place], _ = b.Objectives.Weigh(b.ScoresOf(i))
	}
	var front []int
	for _, place := range pareto.Front(losses) {
		front = append(front, ranked[place])
	}
	return front
}

// frontStandings returns at most n configs of the front, evenly spread along it.
func (b *Block) frontStandings(ctx context.Context, r *database.Reader, n int) (Standings, error) {
	front := b.Front()
	standings := Standings{Block: b, FrontSize: len(front)}
	for _, i := range lists.Spread(front, n) {
		e, err := b.entry(ctx, r, i)
		if err != nil {
			return Standings{}, err
		}
		standings.Leaders = append(standings.Leaders, e)
	}
	return standings, nil
}

// A Miss says how near the configs came to one limit.
type Miss struct {
	Condition string
	Breaking  int     // configs
	Nearest   float64 // the best score among those
}

// Misses returns a Miss for each limit that some config breaks.
func (b *Block) Misses() []Miss {
	var misses []Miss
	for place, o := range b.Objectives {
		if !o.IsLimit() {
			continue
		}
		miss := Miss{Condition: o.Condition(), Nearest: math.NaN()}
		for _, scores := range b.scores {
			if excess := o.Limit.Excess(scores[place]); excess > 0 {
				miss.Breaking++
				if excess < o.Limit.Excess(miss.Nearest) {
					miss.Nearest = scores[place]
				}
			}
		}
		if miss.Breaking > 0 {
			misses = append(misses, miss)
		}
	}
	return misses
}

// neededMetrics names those that a config must have to be ranked.
func (b *Block) neededMetrics() string {
	return strings.Join(lists.Distinct(b.Objectives.Metrics()), " and ")
}

// whyNoneMeetsLimits is for a block in which every config that has its scores breaks a limit.
func (b *Block) whyNoneMeetsLimits() string {
	var parts []string
	for _, miss := range b.Misses() {
		parts = append(parts, fmt.Sprintf("%s is broken by %s of %s, and the nearest has %s", miss.Condition,
			words.Number(miss.Breaking), words.Number(len(b.scores)), scalar.Text(miss.Nearest)))
	}
	return "no config meets the limits under require: " + strings.Join(parts, "; ")
}

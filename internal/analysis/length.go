package analysis

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/sweep/sweep/internal/database"
)

// This file judges whether the winner trained for too short or too long.

const (
	// The shares of the room that the last quarter must gain, or lose against the peak, for that to be worth saying.
	gainWorthMore = 0.02
	lossWorthStop = 0.05
	// leastShareOfGain keeps a loss that approaches 0 from improving for ever. It is a share of all that was gained.
	leastShareOfGain = 0.002
	// A peak in the last twentieth of training counts as its end.
	endParts = 20
	// leastPoints is the shortest curve that has a trend.
	leastPoints = 3
)

// A trend is the winner's curve, seen as losses.
type trend struct {
	Curve
	sampled     bool
	losses      []float64
	peak        int // these three are indexes of the curve
	lastQuarter int
	last        int
}

func (b *Block) lengthAdvice(ctx context.Context, r *database.Reader) ([]Advice, error) {
	e, err := b.entry(ctx, r, Winner)
	if err != nil {
		return nil, err
	}
	curve, sampled, err := sampleCurve(ctx, r, b.Metric, e.Runs())
	if err != nil || len(curve.Mean) < leastPoints {
		return nil, err
	}
	t := b.trendOf(curve, sampled)
	if b.stillImproving(t) {
		epochs, _ := b.column("epochs").value(Winner).(float64)
		return []Advice{StillImproving{
			Metric: b.Metric,
			From:   t.Mean[t.lastQuarter-1],
			To:     t.Mean[t.last],
			Epochs: 2 * epochs,
		}}, nil
	}
	if !b.fellBack(t) || b.Metric == "loss" {
		return nil, nil
	}
	training, _, err := sampleCurve(ctx, r, "loss", e.Runs())
	if err != nil || !keptFalling(training, t.Steps[t.peak]) {
		return nil, err
	}
	return []Advice{Overfitted{
		Metric:   b.Metric,
		StepName: e.Problem.StepName(),
		Step:     t.Steps[t.peak],
		Peak:     t.Mean[t.peak],
		Final:    t.Mean[t.last],
		Sampled:  t.sampled,
		BuiltIn:  b.builtIn,
	}}, nil
}

func (b *Block) trendOf(curve Curve, sampled bool) trend {
	losses := make([]float64, len(curve.Mean))
	for i, value := range curve.Mean {
		losses[i] = b.Loss(value)
	}
	return trend{
		Curve:       curve,
		sampled:     sampled,
		losses:      losses,
		peak:        slices.Index(losses, slices.Min(losses)),
		lastQuarter: lastQuarterOf(len(losses)),
		last:        len(losses) - 1,
	}
}

func lastQuarterOf(points int) int { return points * 3 / 4 }

func (b *Block) stillImproving(t trend) bool {
	endedAtBest := t.peak >= t.last-len(t.losses)/endParts
	gain := t.losses[t.lastQuarter-1] - t.losses[t.last]
	wholeGain := t.losses[0] - t.losses[t.last]
	return endedAtBest && gain > gainWorthMore*b.room(t.Mean[t.last]) && gain > leastShareOfGain*wholeGain
}

// fellBack reports whether the whole last quarter was clearly worse than an earlier peak.
func (b *Block) fellBack(t trend) bool {
	lost := slices.Min(t.losses[t.lastQuarter:]) - t.losses[t.peak]
	return lost > lossWorthStop*b.room(t.Mean[t.peak])
}

// keptFalling tells overfitting from instability, by the training loss after the peak.
// Without a training loss it assumes the former.
func keptFalling(training Curve, peakStep float64) bool {
	peak, _ := slices.BinarySearch(training.Steps, peakStep)
	if peak >= len(training.Steps)-1 {
		return true
	}
	late := max(peak+1, lastQuarterOf(len(training.Mean)))
	return stat.Mean(training.Mean[late:], nil) < training.Mean[peak]
}

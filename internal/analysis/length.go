package analysis

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/sweep/sweep/internal/database"
)

// This file judges whether the winner trained for too short or too long.

const (
	// The shares of the room that the last quarter must gain, or lose against the peak, for that to be worth saying.
	gainWorthMore = 0.02
	lossWorthStop = 0.05
	// The same, if there is only one seed.
	gainOfOneSeed = 0.08
	lossOfOneSeed = 0.4
	// leastShareOfGain keeps a loss that approaches 0 from improving for ever. It is a share of all that was gained.
	leastShareOfGain = 0.002
	// These are how many times the noise from step to step a gain, or a loss against the peak, must be.
	// The winner was picked for its last value, which favours curves that ended on a lucky dip.
	jittersOfGain = 8
	jittersOfLoss = 3
	// A peak in the last twentieth of training counts as its end.
	endParts = 20
	// leastPoints is the shortest curve that has a trend.
	leastPoints = 3
)

// A trend is a config's curve, seen as losses.
type trend struct {
	Curve
	runs        []int64
	sampled     bool
	losses      []float64
	peak        int // these three are indexes of the curve
	lastQuarter int
	last        int
}

func (b *Block) lengthAdvice(ctx context.Context, r *database.Reader, t *trend) ([]Advice, error) {
	if t == nil {
		return nil, nil
	}
	if b.stillImproving(t) {
		return b.longerAdvice(t), nil
	}
	// A run that is scored by its best value loses nothing after its peak.
	if b.AtBest || !b.fellBack(t) || b.Metric == "loss" {
		return nil, nil
	}
	if !b.beatsGuessing(t.Mean[t.peak]) { // then it learned nothing that it could lose
		return nil, nil
	}
	training, _, err := sampleCurve(ctx, r, "loss", t.runs)
	if err != nil || !keptFalling(training, t.Steps[t.peak]) {
		return nil, err
	}
	return []Advice{Overfitted{
		Metric:   b.Metric,
		StepName: b.Configs[Winner].Problem.StepName(),
		Step:     t.Steps[t.peak],
		Peak:     t.Mean[t.peak],
		Final:    b.Configs[Winner].Value,
		Sampled:  t.sampled,
		BuiltIn:  b.builtIn,
		Updates:  b.updatesUntil(Winner, t.Steps[t.peak]),
	}}, nil
}

// longerAdvice quotes the values that the ranking would have used before the last quarter, and that it uses now.
func (b *Block) longerAdvice(t *trend) []Advice {
	winner := b.Configs[Winner]
	from := b.Loss(b.lossUntil(t, t.lastQuarter-1)) // Loss undoes itself
	if b.Loss(from)-b.Loss(winner.Value) <= gainWorthMore*b.room(winner.Value) {
		return nil
	}
	epochs, _ := b.column("epochs").value(Winner).(float64)
	advice := StillImproving{Metric: b.Metric, From: from, To: winner.Value, Epochs: 2 * epochs}
	if updates, ok := b.column("updates").value(Winner).(float64); ok && b.builtIn {
		advice.Updates = 2 * updates
	}
	return []Advice{advice}
}

// trendOf returns nil if the i-th config's curve is too short to have one, or joins the trainings of several folds.
func (b *Block) trendOf(ctx context.Context, r *database.Reader, i int) (*trend, error) {
	runs, err := b.RunsOf(ctx, r, i)
	if err != nil {
		return nil, err
	}
	folded, err := r.HasFolds(runs, b.Metric)
	if err != nil || folded {
		return nil, err
	}
	curve, sampled, err := sampleCurve(ctx, r, b.Metric, runs)
	if err != nil || len(curve.Mean) < leastPoints {
		return nil, err
	}
	losses := apply(b.Loss, curve.Mean)
	return &trend{
		Curve:       curve,
		runs:        runs,
		sampled:     sampled,
		losses:      losses,
		peak:        slices.Index(losses, slices.Min(losses)),
		lastQuarter: lastQuarterOf(len(losses)),
		last:        len(losses) - 1,
	}, nil
}

// hasSettled reports whether there was training, and it had stopped gaining by its end.
func (b *Block) hasSettled(t *trend) bool {
	return t != nil && slices.Min(t.losses) < slices.Max(t.losses) && !b.stillImproving(t)
}

func lastQuarterOf(points int) int { return points * 3 / 4 }

// lossBetween returns, for each seed, how much worse it was at one index of the curve than at another.
func (b *Block) lossBetween(t *trend, better, worse int) []float64 {
	var losses []float64
	for _, values := range t.seeds {
		losses = append(losses, b.Loss(values[worse])-b.Loss(values[better]))
	}
	return losses
}

// jitter estimates the noise from step to step after an index of the curve, which a smooth curve does not have.
func (t *trend) jitter(from int) float64 {
	var bends []float64
	for i := max(from, 1); i < t.last; i++ {
		bends = append(bends, math.Abs(t.losses[i]-(t.losses[i-1]+t.losses[i+1])/2))
	}
	return stat.Mean(bends, nil)
}

// isBeyondNoise reports whether a change, measured for each seed, is surely over some amount.
// With one seed its noise is unknown, so it must be over a larger amount.
func (b *Block) isBeyondNoise(changes []float64, amount, amountForOne float64) bool {
	if len(changes) == 1 {
		return changes[0] > amountForOne
	}
	return estimateOf(changes, b.overlap()).chanceBelow(amount) < significance
}

func (b *Block) stillImproving(t *trend) bool {
	endedAtBest := t.peak >= t.last-len(t.losses)/endParts
	gain := t.losses[t.lastQuarter-1] - t.losses[t.last]
	wholeGain := t.losses[0] - t.losses[t.last]
	room := b.room(t.Mean[t.last])
	jitter := t.jitter(len(t.losses) / 2)
	if !endedAtBest || gain <= max(gainWorthMore*room, leastShareOfGain*wholeGain, jittersOfGain*jitter) {
		return false
	}
	gains := b.lossBetween(t, t.last, t.lastQuarter-1)
	return b.isBeyondNoise(gains, 0, gainOfOneSeed*room)
}

// fellBack reports whether the whole last quarter was clearly worse than an earlier peak.
func (b *Block) fellBack(t *trend) bool {
	room := b.room(t.Mean[t.peak])
	lost := slices.Min(t.losses[t.lastQuarter:]) - t.losses[t.peak]
	meanLost := stat.Mean(t.losses[t.lastQuarter:], nil) - t.losses[t.peak]
	if lost <= lossWorthStop*room || meanLost <= jittersOfLoss*t.jitter(min(t.peak, len(t.losses)/2)) {
		return false
	}
	losses := b.lossBetween(t, t.peak, t.last)
	return b.isBeyondNoise(losses, lossWorthStop*room, lossOfOneSeed*room)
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

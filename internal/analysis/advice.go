package analysis

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/sweep/sweep/internal/support/words"
	"github.com/sweep/sweep/store"
)

// Advice says what speaks against the winner, each time with the change to make.
func (b *Block) Advice(ctx context.Context, r *store.Reader) ([]string, error) {
	advice := []string{b.divergenceAdvice()}
	if b.Ranked > 0 {
		winner, err := b.entry(ctx, r, 0)
		if err != nil {
			return nil, err
		}
		length, err := b.lengthAdvice(ctx, r, winner)
		if err != nil {
			return nil, err
		}
		advice = slices.Concat(b.rangeAdvice(), advice, []string{length, b.seedAdvice()})
	}
	return slices.DeleteFunc(advice, func(line string) bool { return line == "" }), nil
}

func (b *Block) divergenceAdvice() string {
	if 2*b.Diverged <= b.Runs {
		return ""
	}
	text := fmt.Sprintf("Most runs diverged (%s of %s). ", words.Number(b.Diverged), words.Number(b.Runs))
	rate := b.rate()
	if rate == nil || !rate.Numeric {
		return text + "Lower the learning rate."
	}
	highest := int32(-1)
	for _, level := range rate.level[:b.Ranked] {
		highest = max(highest, level)
	}
	if highest < 0 {
		return text + fmt.Sprintf("Lower %s, to %s and below.", rate.Name, Short(rate.Levels[0].(float64)/10))
	}
	return text + fmt.Sprintf("Lower the range of %s: the highest that completed was %s.", rate.Name, Short(rate.Levels[highest]))
}

func (b *Block) seedAdvice() string {
	switch {
	case b.Seeds > 1 || b.Ranked < 2 || b.Problems[0].Spec == "" || b.builtIn() && b.Data == "":
		return ""
	case b.overlap() > 0:
		return "There was one seed, so one split of the rows, and the ranking may be noise. Set seeds = 5."
	}
	return "There was one seed, so the ranking may be noise. Set seeds = 5."
}

// How much the last quarter of training must gain, or lose against the peak, for that to be worth saying.
const (
	gainWorthMore = 0.02
	lossWorthStop = 0.05
)

func (b *Block) lengthAdvice(ctx context.Context, r *store.Reader, winner Entry) (string, error) {
	curve, err := CurveOf(ctx, r, b.Metric, winner.Runs()...)
	if err != nil {
		return "", err
	}
	training, err := CurveOf(ctx, r, "loss", winner.Runs()...)
	n := len(curve.Mean)
	if n < 3 || err != nil {
		return "", err
	}
	losses := make([]float64, n)
	for i, value := range curve.Mean {
		losses[i] = b.loss(value)
	}
	peak, lastQuarter := slices.Index(losses, slices.Min(losses)), min(n*3/4, n-1)
	gain := losses[lastQuarter-1] - losses[n-1]
	switch {
	case peak >= n-1-n/20 && gain > gainWorthMore*b.room(curve.Mean[n-1]) && gain > 0.002*(losses[0]-losses[n-1]):
		change := "Train for longer."
		if epochs, ok := b.find("epochs").Of(0).(float64); ok {
			change = fmt.Sprintf("Set epochs = %s.", Short(2*epochs))
		}
		return fmt.Sprintf("The winner was still improving at the end: %s went from %s to %s over the last quarter. %s",
			b.Metric, Short(curve.Mean[lastQuarter-1]), Short(curve.Mean[n-1]), change), nil
	case peak < lastQuarter && slices.Min(losses[lastQuarter:])-losses[peak] > lossWorthStop*b.room(curve.Mean[peak]) && keptFalling(training, curve.Steps[peak], b.Metric):
		change := "Stop there, or regularize more."
		if b.builtIn() {
			change = fmt.Sprintf("Set epochs = %s, or try more weight_decay.", Short(curve.Steps[peak]))
		}
		return fmt.Sprintf("The winner peaked at %s %s (%s %s) and then overfitted, ending at %s. %s",
			winner.Problem.StepName(), Short(curve.Steps[peak]), b.Metric, Short(curve.Mean[peak]), Short(curve.Mean[n-1]), change), nil
	}
	return "", nil
}

// room is what is left to gain: a loss itself, or what an accuracy lacks of 1. Changes are measured against it.
func (b *Block) room(value float64) float64 {
	if b.Maximize && value > 0 && value <= 1 {
		return max(1-value, 0.05)
	}
	return math.Abs(value)
}

// keptFalling tells overfitting from instability, by the training loss after the peak. Without one it assumes the former.
func keptFalling(training Curve, peak float64, metric string) bool {
	at, _ := slices.BinarySearch(training.Steps, peak)
	if metric == "loss" || at >= len(training.Steps)-1 {
		return metric != "loss"
	}
	return stat.Mean(training.Mean[max(at+1, len(training.Mean)*3/4):], nil) < training.Mean[at]
}

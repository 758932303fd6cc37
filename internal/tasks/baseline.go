package tasks

import (
	"math"
	"slices"

	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/support/scalar"
)

// maxBaselineSeeds bounds the splits that are drawn for a baseline. The mean of so many stands for any others.
const maxBaselineSeeds = 100

// Baseline returns what a model without inputs scores on the splits of some seeds.
// It guesses the training rows' mean, or their commonest class with the classes' shares as its probabilities.
func (d *Data) Baseline(seeds []int64) *record.Baseline {
	baseline := &record.Baseline{
		TrainingRows:   d.trainingCount(),
		ValidationRows: d.validationCount,
		TestRows:       len(d.test),
		Scores:         map[int64]map[string]float64{},
	}
	if d.Classes != nil {
		baseline.Class = d.Labels[commonest(d.countClasses(d.pool))]
	}
	// Rows that are drawn one by one, by class, give every seed the same counts.
	seedsAgree := d.fixedValidation != nil || (d.Classes != nil && d.arrangement.IsFree())
	var scores map[string]float64
	for _, seed := range seeds[:min(len(seeds), maxBaselineSeeds)] {
		if scores == nil || !seedsAgree {
			scores = d.scoreGuesses(seed)
		}
		baseline.Scores[seed] = scores
	}
	return baseline
}

func (d *Data) scoreGuesses(seed int64) map[string]float64 {
	train, validation := d.trainAndValidationRows(seed)
	scores := map[string]float64{}
	for prefix, rows := range map[string][]int32{"": train, "val_": validation, "test_": d.test} {
		for name, score := range d.scoreGuess(train, rows) {
			if scalar.Finite(score) {
				scores[prefix+name] = score
			}
		}
	}
	return scores
}

func commonest(counts []int) int { return slices.Index(counts, slices.Max(counts)) }

// scoreGuess returns the metrics, without their prefix, that a guess from the training rows has on some rows.
func (d *Data) scoreGuess(train, rows []int32) map[string]float64 {
	if len(rows) == 0 {
		return nil
	}
	total := float64(len(rows))
	if d.Classes == nil {
		scale := fitTarget(d.targets, train)
		squares := 0.0
		for _, row := range rows {
			deviation := d.targets[row] - scale.Mean
			squares += float64(deviation * deviation)
		}
		rmse := math.Sqrt(squares / total)
		return map[string]float64{"loss": (rmse / scale.Spread) * (rmse / scale.Spread), "rmse": rmse}
	}

	const unseenRows = 0.5 // stands for the count of a class that no training row has
	trainCounts := d.countClasses(train)
	counts := d.countClasses(rows)
	loss := 0.0
	for class, count := range counts {
		share := max(float64(trainCounts[class]), unseenRows) / float64(len(train))
		loss -= float64(count) / total * math.Log(share)
	}
	scores := map[string]float64{"loss": loss, "accuracy": float64(counts[commonest(trainCounts)]) / total}
	if d.ranking.recorded {
		scores["auc"] = 0.5
		scores["average_precision"] = float64(counts[d.ranking.positive]) / total
	}
	return scores
}

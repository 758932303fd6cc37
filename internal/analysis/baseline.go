package analysis

import (
	"math"

	"github.com/sweep/sweep/internal/record"
)

// A Guess is what a model without inputs scores on the winner's rows.
type Guess struct {
	// Class is the commonest, or empty if the guess is the mean.
	Class string
	// Scores holds the block's metric, and then the accuracy or RMSE if that is another.
	Scores []NamedScore
	// WinnerIsNoBetter is set if the winner does not beat the guess by more than seed noise.
	WinnerIsNoBetter bool
}

// A NamedScore is one metric's value.
type NamedScore struct {
	Metric string
	Value  float64
}

// leastGain is the share of a guess's room by which a winner must beat it to count as better.
const leastGain = 0.01

// Guess compares the winner with a baseline. It returns nil if that lacks the block's metric.
func (b *Block) Guess(baseline *record.Baseline, winner Entry) *Guess {
	guessed := guessedScores(baseline, winner, b.Metric)
	mean, ok := meanOverSeeds(guessed)
	if !ok || len(guessed) == 0 {
		return nil
	}
	guess := &Guess{Class: baseline.Class, Scores: []NamedScore{{Metric: b.Metric, Value: mean}}}
	for _, metric := range []string{"val_accuracy", "val_rmse"} {
		if value, ok := meanOverSeeds(guessedScores(baseline, winner, metric)); ok && metric != b.Metric {
			guess.Scores = append(guess.Scores, NamedScore{Metric: metric, Value: value})
		}
	}
	gain := b.Loss(mean) - b.Loss(winner.Value)
	guess.WinnerIsNoBetter = gain <= leastGain*b.room(mean) || gain <= standardError(winner.values(), guessed)
	return guess
}

// beatsGuessing reports whether a value is better than the mean guess. That is assumed where none is known.
func (b *Block) beatsGuessing(value float64) bool {
	baseline := b.Configs[Winner].Problem.Baseline
	return baseline == nil || b.Loss(value) < b.Loss(meanGuess(baseline, b.Metric))
}

// meanGuess is the mean over seeds of what a guess scores, or NaN if the baseline lacks the metric.
func meanGuess(baseline *record.Baseline, metric string) float64 {
	var sum, seeds float64
	for _, scores := range baseline.Scores {
		if score, ok := scores[metric]; ok {
			sum += score
			seeds++
		}
	}
	return sum / seeds
}

// standardError is that of the mean difference between two lists of scores, or 0 with one seed.
func standardError(a, b []float64) float64 {
	n := float64(len(a))
	var sum, squares float64
	for i := range a {
		sum += a[i] - b[i]
		squares += (a[i] - b[i]) * (a[i] - b[i])
	}
	return math.Sqrt(max(0, squares-sum*sum/n) / max(n-1, 1) / n)
}

// guessedScores returns a metric for each of the winner's seeds. A seed that the baseline lacks gets the others' mean.
func guessedScores(baseline *record.Baseline, winner Entry, metric string) []float64 {
	mean := meanGuess(baseline, metric)
	guessed := make([]float64, len(winner.Scores))
	for i, run := range winner.Scores {
		score, ok := baseline.Scores[run.Seed][metric]
		if !ok {
			score = mean
		}
		guessed[i] = score
	}
	return guessed
}

// A TestGap is a test score that lies further from the validation score than the number of rows explains.
type TestGap struct {
	Validation, Test NamedScore
	TestIsWorse      bool
}

// A gap must be this many standard errors, and also large enough to matter.
const (
	gapDeviations    = 3
	leastAccuracyGap = 0.05
	leastAUCGap      = 0.15
	leastRMSERatio   = 1.3
)

// FindTestGap returns nil if the winner's final scores agree, or if it has no test score.
func FindTestGap(baseline *record.Baseline, winner Entry) *TestGap {
	if baseline.ValidationRows == 0 || baseline.TestRows == 0 {
		return nil
	}
	finals := winner.Finals()
	scores := func(name string) (validation, test float64) {
		return numberOf(finals["val_"+name]), numberOf(finals["test_"+name])
	}
	gap := func(name string, testIsWorse bool) *TestGap {
		validation, test := scores(name)
		return &TestGap{
			Validation:  NamedScore{Metric: "val_" + name, Value: validation},
			Test:        NamedScore{Metric: "test_" + name, Value: test},
			TestIsWorse: testIsWorse,
		}
	}
	inverseRows := 1/float64(baseline.ValidationRows) + 1/float64(baseline.TestRows)

	validation, test := scores("rmse")
	if math.Abs(math.Log(test/validation)) > max(math.Log(leastRMSERatio), gapDeviations*math.Sqrt(inverseRows/2)) {
		return gap("rmse", test > validation)
	}
	validation, test = scores("accuracy")
	mean := (validation + test) / 2
	if math.Abs(test-validation) > max(leastAccuracyGap, gapDeviations*math.Sqrt(mean*(1-mean)*inverseRows)) {
		return gap("accuracy", test < validation)
	}
	// Where a class is rare, accuracy hardly moves. The noise in the AUC comes from that class's few rows.
	validation, test = scores("auc")
	share, _ := meanOverSeeds(guessedScores(baseline, winner, "val_average_precision"))
	const aucVariance = 1.0 / 12 // for each positive row, if the ranking is random
	if math.Abs(test-validation) > max(leastAUCGap, gapDeviations*math.Sqrt(aucVariance*inverseRows/share)) {
		return gap("auc", test < validation)
	}
	return nil
}

package tasks

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweep/sweep/internal/tasks/table"
	"github.com/sweep/sweep/param"
)

// scoresByDefinition looks at every pair of rows.
func scoresByDefinition(positives, negatives []float32) (auc, averagePrecision float64) {
	count := func(scores []float32, holds func(float32) bool) float64 {
		return float64(len(scores) - len(slices.DeleteFunc(slices.Clone(scores), holds)))
	}
	for _, threshold := range positives {
		reaches := func(score float32) bool { return score >= threshold }
		ties := count(negatives, func(score float32) bool { return score == threshold })
		auc += 1 - (count(negatives, reaches)-ties/2)/float64(len(negatives))
		averagePrecision += count(positives, reaches) / (count(positives, reaches) + count(negatives, reaches))
	}
	return auc / float64(len(positives)), averagePrecision / float64(len(positives))
}

func TestRankingMetricsFollowTheirDefinitions(t *testing.T) {
	score := rapid.Map(rapid.IntRange(-6, 6), func(n int) float32 { return float32(n) })
	var counter rankCounter
	rapid.Check(t, func(t *rapid.T) {
		positives := rapid.SliceOfN(score, 1, 30).Draw(t, "positives")
		negatives := rapid.SliceOfN(score, 1, 30).Draw(t, "negatives")
		counter.reset()
		counter.positives = append(counter.positives, positives...)
		counter.endPositives()
		for _, negative := range negatives {
			counter.addNegative(negative)
		}
		auc, precision := counter.scores()
		wantAUC, wantPrecision := scoresByDefinition(positives, negatives)
		if !(math.Abs(auc-wantAUC) < 1e-12 && math.Abs(precision-wantPrecision) < 1e-12) {
			t.Fatalf("got %v and %v, want %v and %v", auc, precision, wantAUC, wantPrecision)
		}
	})
}

func loadRare(t *testing.T, task *Task) *Data {
	t.Helper()
	rows := makeRows(500, func(i int, rng *rand.Rand) string {
		if i%10 == 0 {
			return fmt.Sprint(1+rng.NormFloat64(), ",fraud")
		}
		return fmt.Sprint(rng.NormFloat64(), ",ok")
	})
	return loadRows(t, task, table.Options{}, "x,y", rows)
}

// With balanced classes, weights of zero already give each class the right total probability.
func TestBalancedClassesLeaveTheBiasWithoutAGradient(t *testing.T) {
	for _, task := range []*Task{logistic, softmax} {
		for weight, want := range map[string]float64{"balanced": 0, "none": 0.4} {
			config := param.Values{"batch_size": "full", "class_weight": weight}
			model := task.New(loadRare(t, task).Split(0), 0, []param.Values{config, config})
			trainEpoch(t, model, 1, func(_, gradient []float32) {
				got := math.Abs(float64(model.Layout().Extract(gradient, 1)[0]))
				if math.Abs(got-want) > 1e-6 {
					t.Errorf("%s, %s: the bias has the gradient %v, want %v", task.Name, weight, got, want)
				}
			})
		}
	}
}

func TestBaselineOfARareClass(t *testing.T) {
	data := loadRare(t, logistic)
	baseline := data.Baseline([]int64{4})
	wants := map[string]float64{
		"val_accuracy":          0.9,
		"val_loss":              -0.9*math.Log(0.9) - 0.1*math.Log(0.1),
		"val_auc":               0.5,
		"val_average_precision": 0.1,
	}
	for name, want := range wants {
		got := baseline.Scores[4][name]
		if math.Abs(got-want) > 1e-12 || !slices.Contains(logistic.Metrics(data), name) {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
	if baseline.Class != "ok" {
		t.Errorf("it guesses %q", baseline.Class)
	}
}

package tasks

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/internal/tasks/table"
	"github.com/sweep/sweep/param"
)

// loadMixed has numbers whose inputs sort before, among and after those of categories. It also has gaps,
// and categories that no training row has.
func loadMixed(t *testing.T, task *Task) *Data {
	t.Helper()
	rows := makeRows(300, func(i int, rng *rand.Rand) string {
		among := fmt.Sprint(rng.NormFloat64() / 5)
		if i%7 == 0 {
			among = ""
		}
		return fmt.Sprintf("5,%s,%v,w%d,v%d,%d",
			among, 100*rng.NormFloat64(), int(10*rng.ExpFloat64()), rng.IntN(20), rng.IntN(2))
	})
	return loadRows(t, task, table.Options{Categorical: []string{"d", "e"}, NoGroup: true}, "a,b,c,d,e,y", rows)
}

// descend returns the metrics of two epochs of gradient descent, and the first run's last weights.
func descend(t *testing.T, model Model) (metrics [][]float64, weights []float32) {
	t.Helper()
	for epoch := 1; epoch <= 2; epoch++ {
		byLane := trainEpoch(t, model, epoch, func(weights, gradient []float32) {
			for i, slope := range gradient {
				weights[i] -= slope / 16
			}
		})
		for _, values := range byLane {
			metrics = append(metrics, slices.Clone(values))
		}
	}
	return metrics, model.Layout().Extract(model.Weights(), 0)
}

func TestSparseRowsTrainAsDenseOnesDo(t *testing.T) {
	for _, task := range []*Task{linear, logistic, softmax, mlp} {
		sparseData := loadMixed(t, task)
		denseData := *sparseData
		denseData.maxNonzeroInputs = denseData.maxInputs
		if sparseData.Entries() == 0 || denseData.Entries() > 0 {
			t.Fatal("the data must be trained in both forms")
		}
		rapid.Check(t, func(r *rapid.T) {
			config := param.Values{"batch_size": float64(rapid.IntRange(1, 200).Draw(r, "batch")), "shuffle": true}
			if task == mlp {
				config["hidden"] = float64(rapid.IntRange(1, 20).Draw(r, "hidden"))
				config["layers"] = 1.0
				config["dropout"] = 0.25
			}
			configs := slices.Repeat([]param.Values{config}, rapid.IntRange(1, 20).Draw(r, "runs"))
			seed := rapid.Int64Range(0, 100).Draw(r, "seed")
			sparseSplit := sparseData.Split(seed)
			if rapid.Bool().Draw(r, "unprepared") {
				sparseSplit.prepared = vec.Matrix{}
			}

			gotMetrics, gotWeights := descend(t, task.New(sparseSplit, seed, configs))
			wantMetrics, wantWeights := descend(t, task.New(denseData.Split(seed), seed, configs))
			if !reflect.DeepEqual(gotMetrics, wantMetrics) || !slices.Equal(gotWeights, wantWeights) {
				r.Fatalf("%s: the metrics are %v, want %v, or the weights differ", task.Name, gotMetrics, wantMetrics)
			}
		})
	}
}

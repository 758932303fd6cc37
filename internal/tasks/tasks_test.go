package tasks

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/internal/tasks/table"
	"github.com/sweep/sweep/optim"
	"github.com/sweep/sweep/param"
)

func synthesize(t *testing.T, task *Task, settings param.Values) *Data {
	t.Helper()
	data, err := task.Load(&Source{Builtin: "synthetic", Settings: settings, Validation: Holdout{Share: 0.2}})
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	for _, task := range All {
		for _, runs := range []int{1, 2} {
			config := param.Values{"batch_size": "full"}
			var split *Split
			if task.Surface == nil {
				split = synthesize(t, task, param.Values{"rows": 100, "features": 3, "condition": 5}).Split(0)
			}
			if task == mlp || task == mlpRegression {
				config["hidden"], config["layers"] = 5.0, 2.0
			}
			model, rng := task.New(split, slices.Repeat([]param.Values{config}, runs)), rand.New(rand.NewPCG(1, 2))
			layout := model.Layout()
			weights := layout.Extract(model.Weights(), 0)
			for i := range weights {
				weights[i] = rng.Float32() - 0.4
			}
			var gradient []float32
			lossAt := func(i int, shift float32) float64 {
				moved := slices.Clone(weights)
				moved[i] += shift
				layout.Insert(model.Weights(), 0, moved)
				metrics, _ := model.Train(t.Context(), 1, func(_, g []float32) { gradient = layout.Extract(g, 0) })
				return metrics[0][0]
			}
			for i := range weights {
				const h = 1.0 / 4096 // small enough that no unit crosses its kink
				slope := (lossAt(i, h) - lossAt(i, -h)) / (2 * h)
				if lossAt(i, 0); math.Abs(slope-float64(gradient[i])) > 2e-3*max(1, math.Abs(slope)) {
					t.Errorf("%s, %d runs, weight %d: gradient %v, finite difference %v", task.Name, runs, i, gradient[i], slope)
				}
			}
		}
	}
}

// Zero weights lose ln 2 on every row, which is the most that the running sums must hold back.
func TestUntrainedLogisticLossOverManyBatches(t *testing.T) {
	split := synthesize(t, logistic, param.Values{"rows": 50_000, "features": 2}).Split(0)
	metrics, _ := logistic.New(split, []param.Values{{"batch_size": 1.0}}).Train(t.Context(), 1, func(_, _ []float32) {})
	if loss, valLoss := metrics[0][0], metrics[1][0]; !(math.Abs(loss-math.Ln2) < 1e-6 && math.Abs(valLoss-math.Ln2) < 1e-6) {
		t.Errorf("loss %v and val_loss %v, want ln 2", loss, valLoss)
	}
}

func TestLinearRegressionReachesLeastSquares(t *testing.T) {
	split := synthesize(t, linear, nil).Split(0)
	x, y := mat.NewDense(len(split.train), 1+len(split.Inputs), nil), mat.NewVecDense(len(split.train), nil)
	for i, row := range split.train {
		for j := range 1 + len(split.Inputs) {
			x.Set(i, j, float64(split.prepared.At(int(row), j)[0]))
		}
		y.SetVec(i, float64(split.labels[row]))
	}
	var exact mat.VecDense
	if err := exact.SolveVec(x, y); err != nil {
		t.Fatal(err)
	}
	model := linear.New(split, []param.Values{{"batch_size": "full"}})
	o, _ := optim.New(param.Values{"optimizer": "nag", "lr": 0.04}, len(model.Weights()), optim.Length{})
	for epoch := range 400 {
		_, _ = model.Train(t.Context(), epoch, o.Step)
	}
	for i, w := range model.Layout().Extract(model.Weights(), 0) {
		if math.Abs(float64(w)-exact.AtVec(i)) > 1e-4 {
			t.Errorf("weight %d is %v, and least squares gives %v", i, w, exact.AtVec(i))
		}
	}
}

func TestSyntheticDataHasItsCondition(t *testing.T) {
	for _, condition := range []float64{1, 100, 5000} {
		data := synthesize(t, linear, param.Values{"rows": 20000, "features": 6, "condition": condition})
		x := mat.NewDense(20000, 6, nil)
		for row := range 20000 {
			for j, value := range data.Table.Row(row) {
				x.Set(row, j, float64(value))
			}
		}
		var correlation mat.SymDense
		if stat.CorrelationMatrix(&correlation, x, nil); math.Abs(mat.Cond(&correlation, 2)/condition-1) > 0.1 {
			t.Errorf("asked for %v, got %v", condition, mat.Cond(&correlation, 2))
		}
	}
}

func TestSplitsAreByClassAndSeedAndSpareTheTestRows(t *testing.T) {
	data, err := logistic.Load(&Source{Validation: Holdout{Share: 0.2}, Test: Holdout{Share: 0.1}})
	if err != nil {
		t.Fatal(err)
	}
	first, second := data.Split(0), data.Split(1)
	if slices.Equal(first.validation, second.validation) {
		t.Error("two seeds drew the same validation rows")
	}
	for _, split := range []*Split{first, second} {
		malignant := 0.0
		for _, row := range split.validation {
			malignant += data.targets[row]
		}
		all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(split.train, split.validation, data.test))))
		if len(all) != 569 || len(split.train)+len(split.validation)+len(data.test) != 569 || len(split.validation) != 113 || malignant != 42 {
			t.Errorf("%d, %d and %d rows; %v malignant ones to validate", len(split.train), len(split.validation), len(data.test), malignant)
		}
	}
}

func TestRowsPreparedOnDemandEqualThoseKeptReady(t *testing.T) {
	for _, second := range [][]string{{"1", "", "4"}, {"red", "", "green", "blue"}} {
		text, file := "a,b,y\n", filepath.Join(t.TempDir(), "rows.csv")
		for i := range 60 {
			text += fmt.Sprintf("%d,%s,%d\n", i*i%17, second[i%len(second)], i%7)
		}
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		data, err := linear.Load(&Source{File: file, Options: table.Options{Target: "y"}})
		if err != nil {
			t.Fatal(err)
		}
		split := data.Split(0)
		onDemand := *split
		onDemand.prepared = vec.Matrix{}
		ready, fresh, targets := vec.NewMatrix(8, 1+len(split.Inputs), 1), vec.NewMatrix(8, 1+len(split.Inputs), 1), make([]float32, 8)
		for rows := range slices.Chunk(split.train, 7) {
			split.gather(ready, targets, rows)
			if onDemand.gather(fresh, targets, rows); !slices.Equal(ready.Data, fresh.Data) || ready.Data[2] == 0 {
				t.Fatalf("%q, rows %v: %v, want %v", second, rows, fresh.Data, ready.Data)
			}
		}
	}
}

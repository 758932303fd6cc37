package tasks

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/sweep/sweep/optim"
	"github.com/sweep/sweep/param"
)

func noStep(_, _ []float32) {}

func trainEpoch(t *testing.T, model Model, epoch int, step func(weights, gradient []float32)) [][]float64 {
	t.Helper()
	metrics, err := model.Train(t.Context(), epoch, step)
	if err != nil {
		t.Fatal(err)
	}
	return metrics
}

// smallModel returns a model that makes one update an epoch.
func smallModel(t *testing.T, task *Task, runs int) Model {
	t.Helper()
	config := param.Values{"batch_size": "full"}
	if task == mlp || task == mlpRegression {
		config["hidden"] = 5.0
		config["layers"] = 2.0
	}
	var split *Split
	if task.Surface == nil {
		split = loadSynthetic(t, task, param.Values{"rows": 100, "features": 3, "condition": 5}).Split(0)
	}
	return task.New(split, 0, slices.Repeat([]param.Values{config}, runs))
}

// lossAndGradient evaluates the first run of a model from smallModel at some weights.
func lossAndGradient(t *testing.T, model Model, weights []float32) (loss float64, gradient []float32) {
	t.Helper()
	model.Layout().Insert(model.Weights(), 0, weights)
	metrics := trainEpoch(t, model, 1, func(_, allGradients []float32) {
		gradient = model.Layout().Extract(allGradients, 0)
	})
	return metrics[0][0], gradient
}

func finiteDifference(t *testing.T, model Model, weights []float32, i int) float64 {
	t.Helper()
	const h = 1.0 / 4096 // small enough that no unit crosses its kink
	moved := slices.Clone(weights)
	moved[i] = weights[i] + h
	above, _ := lossAndGradient(t, model, moved)
	moved[i] = weights[i] - h
	below, _ := lossAndGradient(t, model, moved)
	return (above - below) / (2 * h)
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	for _, task := range All {
		for _, runs := range []int{1, 2} {
			model := smallModel(t, task, runs)
			rng := rand.New(rand.NewPCG(1, 2))
			weights := model.Layout().Extract(model.Weights(), 0)
			for i := range weights {
				weights[i] = rng.Float32() - 0.4
			}
			_, gradient := lossAndGradient(t, model, weights)
			for i := range weights {
				want := finiteDifference(t, model, weights, i)
				if math.Abs(want-float64(gradient[i])) > 2e-3*max(1, math.Abs(want)) {
					t.Errorf("%s, %d runs, weight %d: gradient %v, finite difference %v",
						task.Name, runs, i, gradient[i], want)
				}
			}
		}
	}
}

// Zero weights lose ln 2 on every row, which is the most that the running sums must defer.
func TestUntrainedLogisticLossOverManyBatches(t *testing.T) {
	split := loadSynthetic(t, logistic, param.Values{"rows": 50_000, "features": 2}).Split(0)
	model := logistic.New(split, 0, []param.Values{{"batch_size": 1.0}})
	metrics := trainEpoch(t, model, 1, noStep)
	for i, name := range []string{"loss", "val_loss"} {
		if got := metrics[i][0]; !(math.Abs(got-math.Ln2) < 1e-6) {
			t.Errorf("%s is %v, want ln 2", name, got)
		}
	}
}

func leastSquares(t *testing.T, split *Split) *mat.VecDense {
	t.Helper()
	columns := 1 + len(split.Inputs)
	x := mat.NewDense(len(split.train), columns, nil)
	y := mat.NewVecDense(len(split.train), nil)
	for i, row := range split.train {
		for j := range columns {
			x.Set(i, j, float64(split.prepared.At(int(row), j)[0]))
		}
		y.SetVec(i, float64(split.labels[row]))
	}
	var weights mat.VecDense
	if err := weights.SolveVec(x, y); err != nil {
		t.Fatal(err)
	}
	return &weights
}

func TestLinearRegressionReachesLeastSquares(t *testing.T) {
	split := loadSynthetic(t, linear, nil).Split(0)
	model := linear.New(split, 0, []param.Values{{"batch_size": "full"}})
	optimizer, err := optim.New(param.Values{"optimizer": "nag", "lr": 0.04}, len(model.Weights()), optim.Length{})
	if err != nil {
		t.Fatal(err)
	}
	for epoch := range 400 {
		trainEpoch(t, model, epoch, optimizer.Step)
	}
	exact := leastSquares(t, split)
	for i, weight := range model.Layout().Extract(model.Weights(), 0) {
		if math.Abs(float64(weight)-exact.AtVec(i)) > 1e-4 {
			t.Errorf("weight %d is %v, and least squares gives %v", i, weight, exact.AtVec(i))
		}
	}
}

func surfaces() []*Task {
	return slices.DeleteFunc(slices.Clone(All), func(task *Task) bool { return task.Surface == nil })
}

// The rule for divergence compares losses by their ratio, which needs a lowest loss of 0.
func TestEverySurfaceIsZeroAtItsMinima(t *testing.T) {
	for _, task := range surfaces() {
		for _, minimum := range task.Surface.Minima {
			if loss := task.Surface.loss(minimum[0], minimum[1]); math.Abs(loss) > 1e-20 {
				t.Errorf("%s is %v at %v", task.Name, loss, minimum)
			}
		}
	}
}

func TestARunFromNearAMinimumDivergesOnlyByLeavingIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		task := rapid.SampledFrom(surfaces()).Draw(t, "task")
		minimum := rapid.SampledFrom(task.Surface.Minima).Draw(t, "minimum")
		drawNear := func(distance float64) (x, y float64) {
			shift := rapid.Float64Range(-distance, distance)
			return minimum[0] + shift.Draw(t, "dx"), minimum[1] + shift.Draw(t, "dy")
		}
		x0, y0 := drawNear(1e-3)
		model := task.New(nil, 0, []param.Values{{"x0": x0, "y0": y0}})

		if near := task.Surface.loss(drawNear(0.1)); model.Diverged(0, near) {
			t.Errorf("a last loss of %v is diverged", near)
		}
		if far := task.Surface.loss(minimum[0], minimum[1]+10); !model.Diverged(0, far) {
			t.Errorf("a last loss of %v is not diverged", far)
		}
	})
}

func TestARunFromTheDefaultStartDivergesAt100TimesItsLoss(t *testing.T) {
	for _, task := range surfaces() {
		start := task.Surface.start
		model := task.New(nil, 0, []param.Values{{"x0": start[0], "y0": start[1]}})
		loss := task.Surface.loss(start[0], start[1])
		if model.Diverged(0, 99*loss) || !model.Diverged(0, 101*loss) {
			t.Errorf("%s does not diverge at 100 times %v", task.Name, loss)
		}
	}
}

// Data can start a model at a loss of about 0 too, if the target varies only in the validation rows.
func TestAModelThatStartsAtNoLossDivergesOnlyAtAHighOne(t *testing.T) {
	source := &Source{
		File:       writeFile(t, "a,y\n"+strings.Repeat("0.5,7\n1.25,7\n", 10)),
		Validation: Holdout{File: writeFile(t, "a,y\n0.5,8\n")},
	}
	source.Options.Target = "y"
	configs := map[*Task]param.Values{linear: {}, mlpRegression: {"hidden": 64.0, "layers": 3.0}}
	for task, config := range configs {
		model := task.New(load(t, task, source).Split(0), 0, []param.Values{config})
		if start := trainEpoch(t, model, 1, noStep)[0][0]; start > 0.005 {
			t.Fatalf("%s starts at %v, want about 0", task.Name, start)
		}
		if model.Diverged(0, 1) || !model.Diverged(0, 20) {
			t.Errorf("%s must complete at a loss of 1, and diverge at 20", task.Name)
		}
	}
}

package train_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strconv"
	"testing"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/internal/tasks/table"
	"github.com/sweep/sweep/optim"
)

// perLayer divides the rate by the inputs of each layer, and leaves the biases as they are.
var perLayer = optim.Rule{Name: "per-layer", Build: func(b *optim.Builder) optim.Update {
	rate := b.Rate()
	layers := b.Layers()
	return func(c optim.Chunk) {
		for _, layer := range layers {
			for input := range layer.Inputs {
				for unit := range layer.Units {
					for lane := range layer.Lanes {
						i := layer.Weight(input, unit, lane)
						c.Weights[i] -= rate.At(i) * c.Gradient[i] / float32(layer.Inputs)
					}
				}
			}
		}
	}
}}

func TestDropoutAndClipAreTheSameToTheBitInAnyPack(t *testing.T) {
	const text = `
		task = ["mlp", "saddle"]
		updates = 7
		[data]
		builtin = "synthetic"
		rows = 111
		features = 5
		[params]
		optimizer = ["adam", "schedule-free", "prodigy", "muon", "per-layer"]
		lr = [0.05, 1e30]
		warmup = [0, 3]
		clip = [0, 0.1]
		dropout = [0, 0.5]
		hidden = 7
		layers = 2
		batch_size = 70
		activation = `
	inPacksOf := func(size int, activation string) [][]any {
		runner := &fixedPacks{Runner: train.Runner{Rules: []optim.Rule{perLayer}}, size: size}
		return testkit.NewLab(t).Start(fmt.Sprintf("%s%q", text, activation), runner, 2).Rows(testkit.Everything)
	}
	vec.EachSet(func(set vec.Set) {
		for _, activation := range []string{"relu", "tanh", "gelu"} {
			expectSame(t, fmt.Sprint(set, " ", activation), inPacksOf(1, activation), inPacksOf(11, activation))
		}
	})
}

func TestAPauseChangesNoRulesHistory(t *testing.T) {
	const text = `
		task = ["mlp-regression", "rosenbrock"]
		epochs = 10
		[data]
		rows = 100
		test = 0.1
		[params]
		optimizer = "%s"
		lr = { min = 0.01, max = 1, log = true, count = 9 }
		schedule = "wsd"
		warmup = 5
		clip = 2
		dropout = 0.1
		hidden = 8
		`
	const points = `SELECT params, name, step, value FROM runs r JOIN metrics ON run_id = r.id`
	for _, rule := range []string{"schedule-free", "prodigy", "muon"} {
		unpaused := map[string]bool{}
		for _, point := range start(t, fmt.Sprintf(text, rule), 1).Rows(points) {
			unpaused[fmt.Sprint(point)] = true
		}
		for _, size := range []int{1, 4} {
			pruned := startInPacksOf(t, size, fmt.Sprintf(text, rule)+"[prune]\nfirst = 1\neta = 2", 1)
			if pruned.Value(`SELECT max(steps) - min(steps) FROM runs`) != int64(9) {
				t.Fatalf("%s: some runs must be pruned, and some complete", rule)
			}
			for _, point := range pruned.Rows(points) {
				if !unpaused[fmt.Sprint(point)] {
					t.Fatalf("in packs of %d, %v is not in the history without pauses", size, point)
				}
			}
		}
	}
}

func TestASavedModelPredictsWhatWasValidated(t *testing.T) {
	const text = `
		task = "mlp-regression"
		updates = 10
		[data]
		file = "linear-train.csv"
		validation = "linear-val.csv"
		target = "y"
		[params]
		optimizer = "schedule-free"
		lr = 0.1
		dropout = 0.2
		layers = 2
		batch_size = 16
		activation = %q`
	for _, activation := range []string{"relu", "tanh", "gelu"} {
		runner, problem, config := loadOnlyConfig(t, "testdata/reference/case.toml", fmt.Sprintf(text, activation))
		for _, epochs := range []int{1, 3} {
			curves, model, err := runner.Replay(t.Context(), problem, config, 0, epochs)
			testkit.Check(t, err)
			got := rmseOnValidationFile(t, model)
			if want := curves["val_rmse"][epochs-1]; !(math.Abs(got/want-1) < 1e-5) {
				t.Errorf("%s after %d epochs: the saved model has the error %v, want %v", activation, epochs, got, want)
			}
		}
	}
}

// rmseOnValidationFile takes the model through its JSON.
func rmseOnValidationFile(t *testing.T, model *train.Model) float64 {
	t.Helper()
	text, err := json.Marshal(model)
	testkit.Check(t, err)
	var saved train.Model
	testkit.Check(t, json.Unmarshal(text, &saved))
	predictor, err := train.NewPredictor(&saved)
	testkit.Check(t, err)

	rows := readNumbers(t, "testdata/reference/linear-val.csv")
	sum := 0.0
	for _, row := range rows {
		var cells []table.Cell
		for _, column := range predictor.Request().Inputs {
			cells = append(cells, table.Cell{Number: row[column.Name]})
		}
		residual := predictor.Predict(cells)[0] - row["y"]
		sum += residual * residual
	}
	return math.Sqrt(sum / float64(len(rows)))
}

func readNumbers(t *testing.T, path string) []map[string]float64 {
	t.Helper()
	text, err := os.ReadFile(path)
	testkit.Check(t, err)
	records, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	testkit.Check(t, err)
	var rows []map[string]float64
	for _, record := range records[1:] {
		row := map[string]float64{}
		for i, name := range records[0] {
			row[name], err = strconv.ParseFloat(record[i], 64)
			testkit.Check(t, err)
		}
		rows = append(rows, row)
	}
	return rows
}

func TestOptionalParametersStayOutOfConfigsThatDoNotNameThem(t *testing.T) {
	_, _, config := loadOnlyConfig(t, "sweep.toml", "task = 'mlp'")
	for _, name := range []string{"updates", "clip", "dropout", "activation", "decay_share"} {
		if config[name] != nil {
			t.Errorf("the config has %s, so its earlier runs would not count", name)
		}
	}
}

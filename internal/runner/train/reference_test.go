package train_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/param"
)

// curves trains one config, and returns each metric's values. The head is a sweep file without [params].
func curves(t *testing.T, head string, params param.Values, epochs int) map[string][]float64 {
	t.Helper()
	text := head + "\n[params]\n"
	if params["updates"] == nil {
		text += fmt.Sprintln("epochs =", epochs)
	}
	for name, value := range params {
		text += name + " = " + scalar.Literal(value) + "\n"
	}
	return replayOnlyConfig(t, "testdata/reference/case.toml", text, epochs)
}

// A referenceCase is a float64 history from PyTorch 2.10, or from the formulas where it lacks the variant.
// Those in optax.json are from Optax 0.2.8, by bench/references.py.
type referenceCase struct {
	Task    string
	Data    string // the files' name, if it is not the task's
	Epochs  int
	Params  param.Values
	Loss    []float64
	ValLoss []float64 `json:"val_loss"`
}

func (c referenceCase) check(t *testing.T, set vec.Set) {
	t.Helper()
	head := fmt.Sprintf(`
		task = "%[1]s"
		[data]
		file = "%[2]s-train.csv"
		validation = "%[2]s-val.csv"
		target = "y"`, c.Task, cmp.Or(c.Data, c.Task))
	c.Params["shuffle"] = false
	got := curves(t, head, c.Params, c.Epochs)
	for name, history := range map[string][]float64{"loss": c.Loss, "val_loss": c.ValLoss} {
		for i, want := range history {
			if !(math.Abs(got[name][i]/want-1) <= 1e-4) {
				t.Errorf("%v, %s %v: %s at epoch %d is %v, want %v",
					set, c.Task, c.Params, name, i+1, got[name][i], want)
				break
			}
		}
	}
}

func TestReferenceHistories(t *testing.T) {
	for file, count := range map[string]int{"cases.json": 107, "optax.json": 54} {
		text, err := os.ReadFile("testdata/reference/" + file)
		testkit.Check(t, err)
		var cases []referenceCase
		testkit.Check(t, json.Unmarshal(text, &cases))
		if len(cases) != count {
			t.Fatalf("%s has %d cases", file, len(cases))
		}
		vec.EachSet(func(set vec.Set) {
			for _, c := range cases {
				c.check(t, set)
			}
		})
	}
}

// The values are from the optimization chapter of Dive into Deep Learning (Zhang, Lipton, Li and Smola).
func TestPublishedValuesOnTheQuadratic(t *testing.T) {
	const epochs = 20
	withEpsInside := func(optimizer string, lr float64) param.Values {
		return param.Values{"optimizer": optimizer, "lr": lr, "eps": 1e-6, "eps_inside": true}
	}
	cases := []struct {
		params param.Values
		x, y   float64
	}{
		{params: param.Values{"optimizer": "sgd", "lr": 0.4}, x: -0.943467, y: -0.000073},
		{params: param.Values{"optimizer": "sgd", "lr": 0.6}, x: -0.387814, y: -1673.365109},
		{params: param.Values{"optimizer": "momentum", "momentum": 0.5, "lr": 0.6}, x: 0.007188, y: 0.002553},
		{params: param.Values{"optimizer": "momentum", "momentum": 0.25, "lr": 0.6}, x: -0.126340, y: -0.186632},
		{params: withEpsInside("adagrad", 0.4), x: -2.382563, y: -0.158591},
		{params: withEpsInside("adagrad", 2), x: -0.002295, y: 0},
		{params: withEpsInside("rmsprop", 0.4), x: -0.010599, y: 0},
	}
	vec.EachSet(func(set vec.Set) {
		for _, c := range cases {
			path := curves(t, "task = 'quadratic'", c.params, epochs)
			for name, want := range map[string]float64{"x": c.x, "y": c.y} {
				got := path[name][epochs-1]
				if !(math.Abs(got-want) <= 3e-6+1e-5*math.Abs(want)) {
					t.Errorf("%v, %v: %s is %v, want %v", set, c.params, name, got, want)
				}
			}
		}
	})
}

func TestAdaptiveRulesLeaveTheSaddleFirst(t *testing.T) {
	cases := []struct {
		optimizer string
		lr        float64
		wantEpoch int
	}{
		{optimizer: "rmsprop", lr: 0.01, wantEpoch: 4},
		{optimizer: "adam", lr: 0.01, wantEpoch: 11},
		{optimizer: "adadelta", lr: 1, wantEpoch: 14},
		{optimizer: "adagrad", lr: 0.01, wantEpoch: 17},
		{optimizer: "nag", lr: 0.01, wantEpoch: 67},
		{optimizer: "momentum", lr: 0.01, wantEpoch: 72},
		{optimizer: "sgd", lr: 0.01, wantEpoch: 349},
	}
	hasLeft := func(y float64) bool { return math.Abs(y) > 0.1 }
	for _, c := range cases {
		path := curves(t, "task = 'saddle'", param.Values{"optimizer": c.optimizer, "lr": c.lr}, 400)
		if epoch := 1 + slices.IndexFunc(path["y"], hasLeft); epoch != c.wantEpoch {
			t.Errorf("%s left at epoch %d, want %d", c.optimizer, epoch, c.wantEpoch)
		}
	}
}

func TestMomentumOvershootsOnBeale(t *testing.T) {
	for optimizer, want := range map[string]float64{"momentum": -1.28, "nag": -0.88} {
		path := curves(t, "task = 'beale'", param.Values{"optimizer": optimizer, "lr": 0.005}, 100)
		if lowest := slices.Min(path["y"]); math.Abs(lowest-want) > 0.005 {
			t.Errorf("%s went down to %v, want %v", optimizer, lowest, want)
		}
	}
}

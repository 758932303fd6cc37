package train_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"testing"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/internal/support/scalar"
	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/sweep"
)

// curves trains the one config of a sweep file.
func curves(t *testing.T, head string, params param.Values, epochs int) map[string][]float64 {
	t.Helper()
	text := fmt.Sprintf("epochs = %d\n%s\n[params]\n", epochs, head)
	for name, value := range params {
		text += name + " = " + scalar.Literal(value) + "\n"
	}
	spec, err := sweep.Parse("testdata/reference/case.toml", text)
	testkit.Check(t, err)
	var runner train.Runner
	s, err := sweep.New(spec, &runner)
	testkit.Check(t, err)
	for config := range s.Configs(s.Problems[0]) {
		all, _, err := runner.Replay(t.Context(), s.Problems[0], param.FromJSON(config.Params), 0, epochs)
		testkit.Check(t, err)
		return all
	}
	return nil
}

// The cases are float64 histories from PyTorch 2.10, or from the formulas where it lacks the variant.
func TestReferenceHistories(t *testing.T) {
	var cases []struct {
		Task    string
		Epochs  int
		Params  param.Values
		Loss    []float64
		ValLoss []float64 `json:"val_loss"`
	}
	text, err := os.ReadFile("testdata/reference/cases.json")
	testkit.Check(t, err)
	if testkit.Check(t, json.Unmarshal(text, &cases)); len(cases) != 107 {
		t.Fatalf("%d cases", len(cases))
	}
	vec.EachSet(func(set vec.Set) {
		for _, c := range cases {
			c.Params["shuffle"] = false
			head := fmt.Sprintf("task = '%s'\n[data]\nfile = '%[1]s-train.csv'\nvalidation = '%[1]s-val.csv'\ntarget = 'y'", c.Task)
			got := curves(t, head, c.Params, c.Epochs)
			for name, want := range map[string][]float64{"loss": c.Loss, "val_loss": c.ValLoss} {
				for epoch := range want {
					if !(math.Abs(got[name][epoch]/want[epoch]-1) <= 1e-4) {
						t.Errorf("%v, %s %v: %s at epoch %d is %v, want %v", set, c.Task, c.Params, name, epoch+1, got[name][epoch], want[epoch])
						break
					}
				}
			}
		}
	})
}

// The values are from the optimization chapter of Dive into Deep Learning (Zhang, Lipton, Li and Smola).
func TestPublishedValuesOnTheQuadratic(t *testing.T) {
	vec.EachSet(func(set vec.Set) {
		for _, c := range []struct {
			params param.Values
			x, y   float64
		}{
			{param.Values{"optimizer": "sgd", "lr": 0.4}, -0.943467, -0.000073},
			{param.Values{"optimizer": "sgd", "lr": 0.6}, -0.387814, -1673.365109},
			{param.Values{"optimizer": "momentum", "momentum": 0.5, "lr": 0.6}, 0.007188, 0.002553},
			{param.Values{"optimizer": "momentum", "momentum": 0.25, "lr": 0.6}, -0.126340, -0.186632},
			{param.Values{"optimizer": "adagrad", "lr": 0.4, "eps": 1e-6, "eps_inside": true}, -2.382563, -0.158591},
			{param.Values{"optimizer": "adagrad", "lr": 2, "eps": 1e-6, "eps_inside": true}, -0.002295, 0},
			{param.Values{"optimizer": "rmsprop", "lr": 0.4, "eps": 1e-6, "eps_inside": true}, -0.010599, 0},
		} {
			got := curves(t, "task = 'quadratic'", c.params, 20)
			for name, want := range map[string]float64{"x": c.x, "y": c.y} {
				if !(math.Abs(got[name][19]-want) <= 3e-6+1e-5*math.Abs(want)) {
					t.Errorf("%v, %v: %s is %v, want %v", set, c.params, name, got[name][19], want)
				}
			}
		}
	})
}

func TestAdaptiveRulesLeaveTheSaddleFirst(t *testing.T) {
	for name, want := range map[string]int{"rmsprop": 4, "adam": 11, "adadelta": 14, "adagrad": 17, "nag": 67, "momentum": 72, "sgd": 349} {
		ys := curves(t, "task = 'saddle'", param.Values{"optimizer": name, "lr": map[bool]float64{false: 0.01, true: 1}[name == "adadelta"]}, 400)["y"]
		if math.Abs(ys[want-2]) > 0.1 || math.Abs(ys[want-1]) <= 0.1 {
			t.Errorf("%s: y is %v and then %v at epoch %d", name, ys[want-2], ys[want-1], want)
		}
	}
}

func TestMomentumOvershootsOnBeale(t *testing.T) {
	for name, want := range map[string]float64{"momentum": -1.28, "nag": -0.88} {
		lowest := 0.0
		for _, y := range curves(t, "task = 'beale'", param.Values{"optimizer": name, "lr": 0.005}, 100)["y"] {
			lowest = min(lowest, y)
		}
		if math.Abs(lowest-want) > 0.005 {
			t.Errorf("%s went down to %v, want %v", name, lowest, want)
		}
	}
}

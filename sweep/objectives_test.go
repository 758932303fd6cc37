package sweep_test

import (
	"context"
	"errors"
	"math"
	"testing"

	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/search"
	"github.com/sweep/sweep/space"
	"github.com/sweep/sweep/sweep"
)

// conflict has a loss that is lowest at (0, 0), a latency that is lowest at (1, 0), and a corner that fails.
func conflict(_ context.Context, run *sweep.Attempt) error {
	x := run.Params.Float("x")
	y := run.Params.Float("y")
	if x > 1.5 && y > 1.5 {
		return errors.New("out of memory")
	}
	run.Log(1, "loss", x*x+y*y)
	run.Log(1, "latency", (x-1)*(x-1)+y*y)
	run.Log(1, "constant", 1)
	return nil
}

func startConflict(t *testing.T, spec *sweep.Spec) *sweep.Sweep {
	spec.Method = "bayes"
	spec.Trials = 40
	spec.Params = []space.Axis{
		space.Between("x", space.Range{Min: -2, Max: 2}), space.Between("y", space.Range{Min: -2, Max: 2}),
	}
	s, err := sweep.New(spec, sweep.Func(conflict))
	check(err)
	check(s.Start(t.Context(), openStore(t), sweep.Options{}))
	return s
}

func TestBayesFindsTheFront(t *testing.T) {
	s := startConflict(t, &sweep.Spec{
		Metrics: []string{"loss", "latency", "constant"},
		Goals:   []string{"minimize", "minimize", "maximize"},
	})
	front, err := s.Front(t.Context())
	check(err)
	near := 0 // to the true front, which is 1% of the space
	for _, config := range front {
		if math.Sqrt(config.Scores["loss"])+math.Sqrt(config.Scores["latency"]) < 1.05 {
			near++
		}
	}
	if near < 12 {
		t.Errorf("only %d configs are near the true front: %v", near, front)
	}
	_, err = s.Best(t.Context())
	expectError(t, err, "call Front")
}

func TestBayesFindsTheBestWithinALimit(t *testing.T) {
	s := startConflict(t, &sweep.Spec{Metric: "loss", Require: []string{"latency <= 0.04", "constant >= 1"}})
	best, err := s.Best(t.Context())
	check(err)
	const lowestWithinLimit = 0.8 * 0.8
	if best.Scores["latency"] > 0.04 || best.Value > 1.05*lowestWithinLimit {
		t.Errorf("the best is %v", best)
	}
}

type narrowLearner struct{ stray }

func (narrowLearner) Tell(param.Values, float64) {}

func TestALearnerOfOneMetricIsRefused(t *testing.T) {
	method := search.Method{Name: "narrow", New: func(*space.Space, int64) search.Search { return narrowLearner{} }}
	spec := &sweep.Spec{
		Method: "narrow", Trials: 2, Require: []string{"latency < 1"}, Params: []space.Axis{space.List("y", 1.0)},
	}
	_, err := sweep.New(spec, sweep.Func(conflict), method)
	expectError(t, err, "the search method narrow goes by one metric")
}

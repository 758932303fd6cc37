package search_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/sweep/sweep/internal/support/lists"
	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/search"
	"github.com/sweep/sweep/space"
)

func cube(t testing.TB, dimensions int) *space.Space {
	text := "method = 'random'\ntrials = 1\n"
	for d := range dimensions {
		text += fmt.Sprintf("params.x%d = { min = 0, max = 1 }\n", d)
	}
	return spaceOf(t, text)
}

func spaceOf(t testing.TB, text string) *space.Space {
	spec, err := sweepfile.Parse("space.toml", text)
	testkit.Check(t, err)
	spaces, err := spec.Spaces(spec.Label())
	testkit.Check(t, err)
	return spaces[0].Space
}

// curveTo falls towards the squared distance from 0.3, and ends after 32 steps.
func curveTo(config param.Values, last int) search.Curve {
	floor := 0.0
	for _, name := range config.Names() {
		floor += math.Pow(config.Float(name)-0.3, 2)
	}
	curve := search.Curve{Ended: last == 32}
	for step := 1; step <= last; step *= 2 {
		curve.Steps = append(curve.Steps, step)
		curve.Losses = append(curve.Losses, floor+1/float64(step))
	}
	return curve
}

func TestThePrunerStopsOnlyHopelessRunsAndOnlyOnceItKnowsEnough(t *testing.T) {
	pruner := search.NewPruner(cube(t, 1))
	bad := param.Values{"x0": 0.95}
	good := param.Values{"x0": 0.3}
	for _, x := range []float64{0.1, 0.5, 0.7, 0.9} {
		if !pruner.GoesOn(bad, curveTo(bad, 8)) {
			t.Errorf("stopped a run before the curve of %v", x)
		}
		config := param.Values{"x0": x}
		pruner.TellCurve(config, curveTo(config, 32))
	}
	if pruner.GoesOn(bad, curveTo(bad, 8)) || !pruner.GoesOn(good, curveTo(good, 8)) {
		t.Error("the bad run should stop, and the good one go on")
	}
}

func TestAConfigThatDivergedDoesNotCondemnItsNeighbour(t *testing.T) {
	pruner := search.NewPruner(cube(t, 1))
	for _, x := range []float64{0.45, 0.6, 0.75, 0.9} {
		config := param.Values{"x0": x}
		pruner.TellCurve(config, curveTo(config, 32))
	}
	for _, x := range []float64{0.28, 0.29} {
		diverged := search.Curve{Steps: []int{1}, Losses: []float64{math.Inf(1)}, Ended: true}
		pruner.TellCurve(param.Values{"x0": x}, diverged)
	}
	best := param.Values{"x0": 0.3}
	if !pruner.GoesOn(best, curveTo(best, 1)) {
		t.Error("stopped the best config")
	}
}

func TestAPrunedGridTakesEveryConfigOnceAndTheBestEarly(t *testing.T) {
	const axis = "{ min = 0, max = 1, count = 11 }"
	s := spaceOf(t, "params.x0 = "+axis+"\nparams.x1 = "+axis)
	for seed := range int64(3) {
		grid := search.NewCurveGrid(s, seed)
		var order []string
		for config := grid.Ask(); config != nil; config = grid.Ask() {
			order = append(order, config.JSON())
			grid.(search.Pruner).TellCurve(config, curveTo(config, 32))
		}
		if place := slices.Index(order, `{"x0":0.3,"x1":0.3}`); place < 0 || place > 20 {
			t.Errorf("seed %d: the best config came at place %d", seed, place)
		}
		if distinct := len(lists.Distinct(order)); len(order) != 121 || distinct != 121 {
			t.Errorf("seed %d: %d configs, of which %d differ", seed, len(order), distinct)
		}
	}
}

func TestBayesStaysAtTheBottomOfASingleBowl(t *testing.T) {
	const (
		seeds    = 10
		trials   = 40
		settling = 20
	)
	far := 0
	for seed := range int64(seeds) {
		bayes := search.Methods()[3].New(cube(t, 1), seed).(search.Learner)
		for trial := range trials {
			config := bayes.Ask()
			bayes.Tell(config, resultOf(config))
			if trial >= settling && math.Abs(config.Float("x0")-0.3) > 0.1 {
				far++
			}
		}
	}
	if late := seeds * (trials - settling); far > late/10 {
		t.Errorf("%d of %d late proposals were far from the minimum", far, late)
	}
}

// Long after the minimum is found there is nothing left to gain, and a search could take to running it again.
func TestCurveBayesDoesNotRepeatAConfigInAllButItsLastDigits(t *testing.T) {
	for seed := range int64(3) {
		s := search.NewCurveBayes(cube(t, 2), seed)
		var tried []param.Values
		for range 50 {
			config := s.Ask()
			for _, earlier := range tried {
				distance := math.Hypot(config.Float("x0")-earlier.Float("x0"), config.Float("x1")-earlier.Float("x1"))
				if distance < 0.004 {
					t.Fatalf("seed %d: %v repeats %v", seed, config, earlier)
				}
			}
			tried = append(tried, config)
			curve := curveTo(config, 32)
			s.(search.Pruner).TellCurve(config, curve)
			s.(search.Learner).Tell(config, curve.Losses[len(curve.Losses)-1])
		}
	}
}

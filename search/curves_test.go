package search_test

import (
	"fmt"
	"math"
	"testing"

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
	spec, err := sweepfile.Parse("cube.toml", text)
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

// BenchmarkCurveProposal times the slowest kind of proposal: one before which the kernel is fitted anew.
func BenchmarkCurveProposal(b *testing.B) {
	s := cube(b, 7)
	for _, trials := range []int{100, 10_000} {
		b.Run(fmt.Sprint(trials), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				draws := search.Methods()[1].New(s, 0)
				bayes := search.NewCurveBayes(s, 0)
				for i := range trials {
					config := draws.Ask()
					bayes.(search.Pruner).TellCurve(config, curveTo(config, 4<<(i%4)))
				}
				for range 9 { // the probes
					bayes.Ask()
				}
				b.StartTimer()
				bayes.Ask()
			}
		})
	}
}

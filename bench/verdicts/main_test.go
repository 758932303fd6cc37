package main

import (
	"testing"

	"github.com/sweep/sweep/internal/support/testkit"
)

func TestVerdictsAndAdviceHoldOnOtherSeeds(t *testing.T) {
	const (
		sweeps     = 60
		freshSeeds = 20
	)
	counted := tally{}
	for _, p := range heldOut[2:4] { // these two get every kind of advice
		ofProblem, err := measure(t.TempDir(), p, sweeps, freshSeeds)
		testkit.Check(t, err)
		counted.add(ofProblem)
	}
	for what, most := range map[string]float64{equalCalledWorse: 0.07, doubleCalledTied: 0} {
		if got := counted[what]; got.of == 0 || got.share() > most {
			t.Errorf("%s: %d of %d", what, got.times, got.of)
		}
	}
	for _, what := range []string{longerHelped, wideningHelped, stoppingHelped, loweringHelped} {
		if got := counted[what]; got.of == 0 || got.share() < 0.9 {
			t.Errorf("%s: %d of %d", what, got.times, got.of)
		}
	}
}

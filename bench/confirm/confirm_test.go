package main

import (
	"testing"

	"github.com/sweep/sweep/internal/support/testkit"
)

func TestAConfirmedWinnerIsNearlyTheBestAndItsIntervalHolds(t *testing.T) {
	const configs = 40
	for _, p := range []problem{tuning, wideLinear, wideLogistic} {
		recorded, err := recordRuns(t.Context(), p, configs, seedsFor(configs))
		testkit.Check(t, err)
		s := recorded.replayMany(400)
		isNearlyBest := s.confirmedRegret <= 0.02 && s.confirmedRegret < s.searchRegret
		if !isNearlyBest || s.covered < 0.9 || s.covered > 0.99 || s.extraRuns > 0.5 {
			t.Errorf("%s: %+v", p.name, s)
		}
	}
}

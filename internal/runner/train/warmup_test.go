package train_test

import (
	"math"
	"testing"
)

func TestAWarmupBelowOneIsAShareOfTheUpdates(t *testing.T) {
	for _, length := range []string{"updates = 10", "epochs = 2"} {
		for i, update := range updatesOf(t, hundredRows+"batch_size = 16\nlr = 1\nwarmup = 0.25\n"+length) {
			if want := min(1, float64(i+1)/2.5); math.Abs(update.Rate-want) > 1e-7 {
				t.Errorf("%s: update %d has the rate %v, want %v", length, i+1, update.Rate, want)
			}
		}
	}
}

func TestARangeOfWarmupsIsOfSharesOrOfUpdates(t *testing.T) {
	for bounds, want := range map[string]string{"max = 0.5": "0,0.25,0.5", "max = 5": "0,3,5"} {
		lab := start(t, hundredRows+"epochs = 1\nwarmup = { min = 0, count = 3, "+bounds+" }", 1)
		got := lab.Value(`SELECT group_concat(params ->> 'warmup' ORDER BY params ->> 'warmup') FROM runs`)
		if got != want {
			t.Errorf("%s: got %v, want %v", bounds, got, want)
		}
	}
}

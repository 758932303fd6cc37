package analysis

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/support/testkit"
)

func TestVerdicts(t *testing.T) {
	losses := []float64{0.10, 0.12, 0.11}
	for name, c := range map[string]struct {
		goal         objective.Goal
		best, values []float64
		want         Verdict
	}{
		"the same":         {best: losses, values: losses, want: Same},
		"close":            {best: losses, values: []float64{0.101, 0.119, 0.111}, want: Tied},
		"noisy":            {best: losses, values: []float64{0.15, 0.09, 0.13}, want: TooFewSeeds},
		"steadily worse":   {best: losses, values: []float64{0.15, 0.171, 0.159}, want: Worse},
		"many times worse": {best: losses, values: []float64{0.5, 900, 20}, want: Worse},
		"one seed blew up": {best: losses, values: []float64{0.1, 0.12, 1e200}, want: TooFewSeeds},
		"one seed":         {best: []float64{1}, values: []float64{2}, want: NoVerdict},
		"negative":         {best: []float64{-9, -8, -7}, values: []float64{-5, -4.1, -3}, want: Worse},
		"far less accurate": {
			goal: objective.Maximize, best: []float64{0.97, 0.98}, values: []float64{0.1, 0.7}, want: Worse,
		},
	} {
		b := &Block{Objective: objective.Objective{Goal: c.goal}}
		if got := b.verdict(c.best, c.values, 5, 0.25); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestFewEqualConfigsAreCalledWorse(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	b := &Block{}
	for name, noise := range map[string]func() float64{
		"normal":     func() float64 { return 10 + random.NormFloat64() },
		"long tail":  func() float64 { return math.Exp(random.NormFloat64()) },
		"few values": func() float64 { return math.Round(20+2*random.NormFloat64()) / 100 },
	} {
		for _, configs := range []int{2, 5, 40, 300} {
			for _, seeds := range []int{3, 5, 20} {
				if share := shareCalledWorse(b, configs, seeds, noise); share > 0.07 {
					t.Errorf("%s, %d configs, %d seeds: %.1f%% are called worse", name, configs, seeds, 100*share)
				}
			}
		}
	}
}

func shareCalledWorse(b *Block, configs, seeds int, noise func() float64) float64 {
	worse := 0
	judged := 0
	for judged < 4000 {
		all := make([][]float64, configs)
		for i := range all {
			for range seeds {
				all[i] = append(all[i], noise())
			}
		}
		slices.SortFunc(all, func(a, b []float64) int { return cmp.Compare(floats.Sum(a), floats.Sum(b)) })
		for place := 1; place < configs; place++ {
			judged++
			if b.verdict(all[0], all[place], place+1, 0) == Worse {
				worse++
			}
		}
	}
	return float64(worse) / float64(judged)
}

func TestARealConfigThatIsManyTimesWorseIsWorse(t *testing.T) {
	const file = `task = 'linear'
		seeds = 5
		params = { optimizer = 'rmsprop', lr = { min = 1e-3, max = 1, log = true, count = 7 } }`
	b, r := blockOf(t, file, shape(nil).runner())
	leaders, err := b.Leaders(t.Context(), r, 7)
	testkit.Check(t, err)
	for _, e := range leaders[4:] { // 3.8, 87 and 770 times the winner's loss
		if e.Verdict != Worse || *e.Tied {
			t.Errorf("%v is %s", e.Value, e.Verdict)
		}
	}
}

package analysis

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/param"
)

func blockWith(configs []database.Config, maximize bool) *Block {
	problem := &database.Problem{}
	for i := range configs {
		configs[i].ID = int64(i)
		configs[i].Problem = problem
	}
	b := &Block{}
	if maximize {
		b.Goal = objective.Maximize
	}
	b.include(problem, &database.Group{Configs: configs})
	b.finish()
	return b
}

func TestTheLeadersAreTheStartOfTheFullOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		configs := make([]database.Config, rapid.IntRange(1, 300).Draw(t, "configs"))
		for i := range configs {
			configs[i].Value = rapid.SampledFrom([]float64{math.NaN(), -1, 0, 0.5, 2}).Draw(t, "value")
			configs[i].Params = param.Values{"n": float64(rapid.IntRange(0, 99).Draw(t, "n"))}.JSON()
		}
		b := blockWith(configs, rapid.Bool().Draw(t, "maximize"))
		n := rapid.IntRange(1, 40).Draw(t, "top")
		want := b.order()[:min(n, b.Ranked)]
		if got := b.top(n); !slices.Equal(got, want) || b.Ranked > 0 && got[0] != Winner {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestColumnsHoldEachConfigsValues(t *testing.T) {
	names := rapid.SampledFrom([]string{"lr", "l", `a":1,"lr`, "optimizer"})
	values := rapid.SampledFrom([]any{1.0, 10.0, 0.1, 0.15, "1", "", `x,"lr":1}`, true})
	rapid.Check(t, func(t *rapid.T) {
		var configs []database.Config
		for _, drawn := range rapid.SliceOfN(rapid.MapOf(names, values), 1, 20).Draw(t, "configs") {
			configs = append(configs, database.Config{Params: param.Values(drawn).JSON()})
		}
		b := blockWith(configs, false)
		for i := range b.Configs {
			for _, name := range slices.Concat(b.Names(), b.Values(i).Names()) {
				if got := b.find(name).Of(i); got != b.Values(i)[name] {
					t.Errorf("%s is %v in %s", name, got, b.Configs[i].Params)
				}
			}
		}
	})
}

func TestRepeatsAmongManyValuesAreOneLevel(t *testing.T) {
	const levels = mostKnown + 10
	configs := make([]database.Config, 2*levels)
	for i := range configs {
		configs[i].Value = float64(i)
		configs[i].Params = param.Values{"n": float64(i % levels)}.JSON()
	}
	b := blockWith(configs, false)
	if got := len(b.find("n").Levels); got != levels || !b.column("n").same(levels-1, 2*levels-1) {
		t.Errorf("%d levels, want %d", got, levels)
	}
}

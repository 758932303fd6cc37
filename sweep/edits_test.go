package sweep_test

import (
	"context"
	"math/rand/v2"
	"testing"

	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/optim"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/space"
	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

func startAndRank(t *testing.T, db *store.DB, spec *sweep.Spec, runner sweep.Runner) (store.Config, error) {
	s, err := sweep.New(spec, runner)
	testkit.Check(t, err)
	if err := s.Start(t.Context(), db, sweep.Options{}); err != nil {
		return store.Config{}, err
	}
	return s.Best(t.Context())
}

func TestBestGoesByTheSeedsOfTheSpec(t *testing.T) {
	db := openStore(t)
	runner := sweep.Func(func(_ context.Context, run *sweep.Attempt) error {
		run.Log(1, "loss", run.Params.Float("x")+float64(run.Seed))
		return nil
	})
	for _, c := range []struct {
		seeds       []int64
		x           int
		winner, its float64
	}{
		{seeds: []int64{0, 1, 2}, x: 5, winner: 5, its: 6},
		{seeds: []int64{0, 1}, x: 7, winner: 7, its: 7.5},
		{seeds: []int64{0, 1}, x: 1, winner: 1, its: 1.5},
		{seeds: []int64{8}, x: 9, winner: 9, its: 17},
	} {
		spec := &sweep.Spec{Seeds: c.seeds, Params: []space.Axis{space.List("x", c.x)}}
		best, err := startAndRank(t, db, spec, runner)
		testkit.Check(t, err)
		if best.Params.Float("x") != c.winner || best.Value != c.its {
			t.Errorf("after %v, the best is %v", c, best)
		}
	}
}

func TestTwoFunctionsWithoutNamesKeepTheirOwnRuns(t *testing.T) {
	db := openStore(t)
	spec := &sweep.Spec{Params: []space.Axis{space.List("x", 1.5)}}
	_, err := startAndRank(t, db, spec, sweep.Func(distance))
	testkit.Check(t, err)
	best, err := startAndRank(t, db, spec, sweep.Func(func(_ context.Context, run *sweep.Attempt) error {
		run.Log(1, "loss", 100)
		return nil
	}))
	testkit.Check(t, err)
	if best.Value != 100 {
		t.Error(best)
	}
}

func ruleOf(name, equations string) optim.Rule {
	return optim.Rule{
		Name:   name,
		Params: []param.Def{{Name: "pull", Default: 0, Numbers: param.Fraction}},
		Build:  func(b *optim.Builder) optim.Update { return b.Equations(equations, nil) },
	}
}

func startRules(t *testing.T, db *store.DB, optimizer string, rules ...optim.Rule) error {
	spec := &sweep.Spec{Tasks: []string{"logistic"}, Params: []space.Axis{space.List("optimizer", optimizer)}}
	_, err := startAndRank(t, db, spec, sweep.Builtin{Rules: rules})
	return err
}

func TestAnEditedRuleIsNotGivenItsEarlierRuns(t *testing.T) {
	db := openStore(t)
	const descent = "w -= lr*g + pull*w"
	testkit.Check(t, startRules(t, db, "mine", ruleOf("mine", descent), ruleOf("unused", descent)))
	testkit.Check(t, startRules(t, db, "adam"))
	for _, edit := range []string{"w += lr*g - pull*w", "w -= 1.02*lr*g + pull*w", "w -= lr*g", "w -= lr*g/0"} {
		expectError(t, startRules(t, db, "mine", ruleOf("mine", edit)), "the rule mine has changed")
	}
	testkit.Check(t, startRules(t, db, "mine", ruleOf("mine", "w = w - pull*w - g*lr"), ruleOf("unused", "w -= g")))
}

func TestARuleThatDrawsRandomNumbersResumes(t *testing.T) {
	db := openStore(t)
	noisy := optim.Rule{Name: "noisy", Build: func(*optim.Builder) optim.Update {
		return func(c optim.Chunk) {
			for i := range c.Weights {
				c.Weights[i] -= 0.01 * rand.Float32() * c.Gradient[i]
			}
		}
	}}
	testkit.Check(t, startRules(t, db, "noisy", noisy))
	testkit.Check(t, startRules(t, db, "noisy", noisy))
}

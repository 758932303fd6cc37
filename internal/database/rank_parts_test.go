package database_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/param"
)

func TestARankingInPartsHasEachConfigOnceAndInOrder(t *testing.T) {
	const side = 101 // a grid of these is enough for two parts
	numbered := engine.Func(func(_ context.Context, run *engine.Attempt) error {
		n := float64(run.Params.Int("x")*side + run.Params.Int("y"))
		run.Log(1, "val_loss", n)
		run.Log(2, "val_loss", n+0.5)
		run.Log(2, "loss", -n)
		return nil
	})
	axis := fmt.Sprintf("{ min = 0, max = %d, count = %d }", side-1, side)
	lab := testkit.NewLab(t).Start("[params]\nx = "+axis+"\ny = "+axis, numbered, 2)
	r := lab.Reader()
	problems, err := r.Problems(t.Context(), database.Filter{})
	testkit.Check(t, err)

	for o, want := range map[objective.Objective]func(n float64) float64{
		{Metric: "val_loss", Goal: objective.Minimize}:               func(n float64) float64 { return n + 0.5 },
		{Metric: "val_loss", Goal: objective.Minimize, AtBest: true}: func(n float64) float64 { return n },
		{Metric: "val_loss", Goal: objective.Maximize, AtBest: true}: func(n float64) float64 { return n + 0.5 },
		{Metric: "loss", Goal: objective.Minimize}:                   func(n float64) float64 { return -n },
	} {
		groups, err := r.Groups(t.Context(), database.Ranking{Problem: problems[0], Objective: o})
		testkit.Check(t, err)
		if len(groups) != 1 || len(groups[0].Configs) != side*side || groups[0].Runs != side*side {
			t.Fatalf("%s: not one group of all the configs", o)
		}
		var last int64
		for _, config := range groups[0].Configs {
			values := param.FromJSON(config.Params)
			n := float64(values.Int("x")*side + values.Int("y"))
			if config.ID <= last || config.Value != want(n) {
				t.Fatalf("%s: after config %d comes %+v", o, last, config)
			}
			last = config.ID
		}
	}
}

func TestCountsAndNamesInPiecesAreWhole(t *testing.T) {
	const configs = 10_001 // enough for two pieces
	program := engine.Func(func(_ context.Context, run *engine.Attempt) error {
		run.Log(1, "val_loss", 1)
		return nil
	})
	text := fmt.Sprintf(`
		params.kind = ["a", "b"]
		when.kind.a.x = { min = 1, max = %d, count = %[1]d }
		when.kind.b.only_last = 1`, configs-1)
	r := testkit.NewLab(t).Start(text, program, 2).Reader()
	for where, want := range map[string]int{"1": configs, "id % 2 = 0 OR id = 1": configs/2 + 1, "0": 0} {
		if got, err := r.CountRuns(t.Context(), database.Filter{Where: where}); got != want || err != nil {
			t.Errorf("%d runs have %s, want %d: %v", got, where, want, err)
		}
	}
	names, err := r.Names(t.Context(), database.Filter{})
	if got := fmt.Sprint(names.Params); got != "[kind only_last x]" || err != nil {
		t.Errorf("the parameters are %s: %v", got, err)
	}
}

func TestStoredScoresAtBestAreThoseOfTheRuns(t *testing.T) {
	curves := [][]float64{{3, 1, 2}, {1, math.NaN()}, {math.NaN(), 4, 5}, {math.Inf(-1), 2}, {math.Inf(1), 2}}
	program := engine.Func(func(_ context.Context, run *engine.Attempt) error {
		for step, value := range curves[run.Params.Int("x")] {
			run.Log(step, "val_loss", value+float64(run.Seed))
		}
		return nil
	})
	lab := testkit.NewLab(t).Start("seeds = 2\nparams = { x = [0, 1, 2, 3, 4] }", program, 1)
	atBest := objective.Objective{Metric: "val_loss", Goal: objective.Minimize, AtBest: true}
	stored := ranked(lab, "", atBest)
	if anew := ranked(lab, "1", atBest); stored != anew || !strings.HasPrefix(stored, "seeds 0-1: 1.5 NaN 4.5") {
		t.Errorf("stored: %s; from the runs: %s", stored, anew)
	}
}

// A condition that always holds has each run judged, where most configs would otherwise be taken as plain.
func TestAnotherMetricScoresAsItsRunsAreJudged(t *testing.T) {
	values := rapid.SampledFrom([]float64{0.1, 0.2, 0.3, 0.7, 1, 2, 3, 5, 8, 13, math.NaN(), math.Inf(1)})
	const (
		configs = 8
		seeds   = 2
		steps   = 4
	)
	rapid.Check(t, func(rt *rapid.T) {
		drawn := rapid.SliceOfN(values, configs*seeds*steps*2, configs*seeds*steps*2).Draw(rt, "values")
		crashes := rapid.IntRange(0, configs*seeds).Draw(rt, "the run that crashes")
		lacks := rapid.IntRange(0, configs*seeds).Draw(rt, "the run without the metric")
		program := engine.Func(func(ctx context.Context, run *engine.Attempt) error {
			n := run.Params.Int("x")*seeds + int(run.Seed)
			for step := 0; step < steps && ctx.Err() == nil; step++ {
				run.Log(step+1, "val_loss", drawn[2*(n*steps+step)])
				if n != lacks {
					run.Log(step+1, "other", drawn[2*(n*steps+step)+1])
				}
			}
			if n == crashes {
				return errors.New("out of memory")
			}
			return nil
		})
		pruning := rapid.SampledFrom([]string{"", "prune = { first = 1, eta = 2 }"}).Draw(rt, "pruning")
		lab := testkit.NewLab(t).Start("seeds = 2\nparams.x = [0, 1, 2, 3, 4, 5, 6, 7]\n"+pruning, program, 1)
		r := lab.Reader()
		problems, err := r.Problems(t.Context(), database.Filter{})
		testkit.Check(t, err)
		o := objective.Objective{
			Metric: "other",
			Goal:   rapid.SampledFrom([]objective.Goal{objective.Minimize, objective.Maximize}).Draw(rt, "goal"),
			AtBest: rapid.Bool().Draw(rt, "at best"),
		}
		describe := func(where string) string {
			groups, err := r.Groups(t.Context(), database.Ranking{Problem: problems[0], Objective: o, Where: where})
			testkit.Check(t, err)
			return fmt.Sprintf("%+v", *groups[0])
		}
		judged := describe("1")
		if quick := describe(""); quick != judged {
			rt.Fatalf("got\n%s\nwant\n%s", quick, judged)
		}
	})
}

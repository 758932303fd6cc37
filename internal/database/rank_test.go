package database_test

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/objective"
	"github.com/sweep/sweep/internal/record"
	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/param"
)

// ranked describes the groups of the lab's first problem, under its own objective if none is given.
func ranked(lab *testkit.Lab, where string, other ...objective.Objective) string {
	lab.Helper()
	r := lab.Reader()
	problems, err := r.Problems(lab.Context(), database.Filter{})
	testkit.Check(lab, err)
	o := append(other, problems[0].Objective)[0]
	groups, err := r.Groups(lab.Context(), database.Ranking{Problem: problems[0], Where: where, Objective: o})
	testkit.Check(lab, err)
	var texts []string
	for _, group := range groups {
		text := "seeds " + group.Seeds + ":"
		for _, config := range group.Configs {
			text += fmt.Sprintf(" %.4g", config.Value)
		}
		texts = append(texts, text)
	}
	return strings.Join(texts, "; ")
}

func TestOnlyTheColumnSeedPicksAmongAConfigsRuns(t *testing.T) {
	// Config 1 scores 0, 1 and 8 on its seeds, and config 2 always 2.
	lucky := engine.Func(func(_ context.Context, run *engine.Attempt) error {
		values := map[int][]float64{1: {0, 1, 8}, 2: {2, 2, 2}}
		run.Log(1, "val_loss", values[run.Params.Int("x")][run.Seed])
		return nil
	})
	lab := testkit.NewLab(t).Start("seeds = 3\nparams = { x = [1, 2], seed_kind = 'seed' }", lucky, 1)
	for where, want := range map[string]string{
		"1":                                     "seeds 0-2: 3 2",
		"val_loss < 5":                          "seeds 0-2: 2",
		"val_loss < 5 AND 'seed' != ''":         "seeds 0-2: 2",
		"val_loss < 5 /* any seed */":           "seeds 0-2: 2",
		"val_loss < 5 AND seed >= 0":            "seeds 0-2: 2",
		"val_loss < 5 OR seed = 99":             "seeds 0-2: 2",
		"val_loss < 5 AND params LIKE '%seed%'": "seeds 0-2: 2",
		"seed < 2":                              "seeds 0-1: 0.5 2",
		`"SEED" IN (0, 2)`:                      "seeds 0,2: 4 2",
		"runs.seed < 2 AND val_loss < 5":        "seeds 0-1: 0.5 2",
		"seed > 0 AND val_loss < 5":             "seeds 1-2: 2",
	} {
		if got := ranked(lab, where); got != want {
			t.Errorf("%s: got %s, want %s", where, got, want)
		}
	}
}

func TestAnotherMetricGivesOtherStatuses(t *testing.T) {
	f := engine.Func(func(_ context.Context, run *engine.Attempt) error {
		x := run.Params.Float("x")
		run.Log(1, "b", x)
		if x > 1 {
			run.Log(1, "a", math.Sqrt(x-2.5)) // NaN for 2
		}
		return nil
	})
	const rest = "goal = 'minimize'\nparams.x = [1, 2, 3]"
	const statuses = `SELECT group_concat(status), group_concat(started_at) FROM runs`
	lab := testkit.NewLab(t).Start("metric = 'a'\n"+rest, f, 1)
	before := lab.Rows(statuses)[0]
	if before[0] != "failed,diverged,completed" {
		t.Errorf("by a: %v", before)
	}
	if got := ranked(lab, "", objective.Objective{Metric: "b", Goal: objective.Minimize}); got != "seeds 0-0: 1 2 3" {
		t.Errorf("asking for b: %s", got)
	}
	lab.Start("metric = 'b'\n"+rest, f, 1)
	lab.Expect(statuses, fmt.Sprint([][]any{{"completed,completed,completed", before[1]}}))
	lab.Start("metric = 'a'\n"+rest, f, 1).Expect(statuses, fmt.Sprint([][]any{before}))
}

func TestAnotherObjectivePrunesAnew(t *testing.T) {
	f := engine.Func(func(ctx context.Context, run *engine.Attempt) error {
		for step := 1; step <= 9 && ctx.Err() == nil; step++ {
			run.Log(step, "a", run.Params.Float("x"))
			run.Log(step, "b", -run.Params.Float("x"))
		}
		return nil
	})
	const rest = "\nparams.x = [1, 2, 3, 4]\nprune = { first = 2, eta = 2 }"
	const completed = `SELECT max(params ->> 'x') FROM runs WHERE status = 'completed'`
	for _, changed := range []string{"metric = 'a'\ngoal = 'maximize'", "metric = 'b'\ngoal = 'minimize'"} {
		lab := testkit.NewLab(t).Start("metric = 'a'\ngoal = 'minimize'"+rest, f, 1)
		lab.Expect(completed, "[[1]]")
		lab.Start(changed+rest, f, 1).Expect(completed, "[[4]]")
	}

	const builtIn = "task = 'logistic'\nepochs = 9\nparams.lr = [1e-5, 1e-4, 1e-3, 1e-2]\nprune.first = 2\n"
	const rates = `SELECT min(lr), max(lr) FROM runs WHERE status = 'completed'`
	lab := testkit.NewLab(t).Start(builtIn, &train.Runner{}, 2)
	lab.Expect(rates, "[[0.01 0.01]]")
	lab.Start(builtIn+"goal = 'maximize'", &train.Runner{}, 2).Expect(rates, "[[1e-05 0.01]]")
}

func TestSeedsAddedInAnyOrderRankTogether(t *testing.T) {
	f := engine.Func(func(_ context.Context, run *engine.Attempt) error {
		run.Log(1, "loss", float64(run.Seed))
		return nil
	})
	lab := testkit.NewLab(t)
	for _, text := range []string{"[9]\nparams.x = 1", "[9, 5]\nparams.x = 1", "[5, 9, 1]\nparams.x = [1, 2]"} {
		lab.Start("seeds = "+text, f, 1)
	}
	for _, where := range []string{"", "1"} {
		if got := ranked(lab, where); got != "seeds 1,5,9: 5 5" {
			t.Errorf("where %q: %s", where, got)
		}
	}
}

func TestTestRowsNeverRankByDefault(t *testing.T) {
	lab := testkit.NewLab(t).Start(small+"\ndata = { validation = 0, test = 0.2 }", &train.Runner{}, 1)
	lab.Expect(`SELECT metric FROM sweeps`, "[[loss]]")
}

func TestTrackedRunsThatDifferOnlyInTheirSeedAreOneConfig(t *testing.T) {
	lab := testkit.NewLab(t)
	db := lab.Open()
	sweep, err := db.Track("by hand", nil)
	testkit.Check(t, err)
	track := func(command string, flags, logged param.Values, end record.End) {
		run, err := db.TrackRun(sweep, flags, &record.Origin{Command: strings.Fields(command)})
		testkit.Check(t, err)
		event := at(run.ID, 1, "val_loss", float64(run.ID))
		event.Logged = logged
		event.End = &end
		testkit.Check(t, db.Write(event))
	}
	ok := record.EndOf(nil)
	track("t --lr 1 --seed 1", param.Values{"lr": 1, "seed": 1}, nil, ok)
	track("t --seed=2 --lr=1", param.Values{"lr": 1, "seed": 2}, nil, ok)
	track("t --lr 1", param.Values{"lr": 1}, param.Values{"seed": 3}, ok)
	track("t --lr 1 --seed 1", param.Values{"lr": 1, "seed": 1}, nil, ok)           // the seed is taken
	track("t other.csv --lr 1 --seed 4", param.Values{"lr": 1, "seed": 4}, nil, ok) // other data
	track("t --lr 1 --seed 5", param.Values{"lr": 1, "seed": 5}, nil, record.End{Outcome: record.Errored})
	track("t --lr 2 --random_state 7", param.Values{"lr": 2, "random_state": 7}, nil, ok)
	track("t --lr 2 --random_state 8", param.Values{"lr": 2, "random_state": 8}, nil, ok)
	track("t --lr 3", param.Values{"lr": 3}, nil, ok)
	track("t --lr 3", param.Values{"lr": 3}, nil, ok)
	lab.Expect(`SELECT group_concat(r.id), group_concat(seed), c.params, c.val_loss
		FROM runs r JOIN configs c ON c.id = r.config_id GROUP BY c.id ORDER BY min(r.id)`,
		`[[1,2,3 1,2,3 {"lr":1} 2] [4 1 {"lr":1} 4] [5 4 {"lr":1} 5] [6 5 {"lr":1} +Inf] [7,8 7,8 {"lr":2} 7.5] `+
			`[9 0 {"lr":3} 9] [10 0 {"lr":3} 10]]`)
}

package engine_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/internal/sweepfile"
)

// descent falls for some steps, towards a loss that is lowest at rate 0.01 and size 20. High rates diverge.
func descent(steps int) engine.Func {
	return func(ctx context.Context, run *engine.Attempt) error {
		p := run.Params
		floor := math.Pow(math.Log10(p.Float("rate"))+2, 2) + math.Pow((p.Float("size")-20)/20, 2)
		for step := 1; step <= steps && ctx.Err() == nil; step++ {
			if p.Float("rate") > 2 && step == 3 {
				run.Log(step, "val_loss", math.NaN())
				break
			}
			run.Log(step, "val_loss", floor+3/math.Sqrt(float64(step)))
		}
		return nil
	}
}

// openSpace is mixedSpace without trials.
func openSpace(method string) string {
	return strings.Replace(mixedSpace(method, 1), "trials = 1", "", 1)
}

const bestLoss = `SELECT min(val_loss) FROM runs WHERE status = 'completed'`

func TestEveryMethodKeepsItsBudgetAndResumes(t *testing.T) {
	for _, method := range []string{"grid", "random", "sobol", "bayes"} {
		for _, prune := range []string{"true", "false", "{ first = 2 }"} {
			t.Run(method+" "+prune, func(t *testing.T) {
				text := "budget.steps = 140\nprune = " + prune + "\n" + openSpace(method)
				query := `SELECT sum(steps) BETWEEN %d - 19 AND %[1]d, sum(status = 'completed') > 0,
					sum(status = 'pending'), sum(status = 'pruned') > 0 FROM runs`
				want := "[[1 1 0 1]]"
				if prune == "false" {
					want = "[[1 1 0 0]]"
				}
				lab := testkit.NewLab(t).Start(text, descent(20), 1)
				lab.Expect(fmt.Sprintf(query, 140), want)
				lab.Expect(outsideTheSpace, "[]")
				expectSameRuns(t, interrupted(t, text, descent(20), 2, 3, 4).Start(text, descent(20), 1), lab)
				lab.Start(strings.Replace(text, "140", "170", 1), descent(20), 1)
				lab.Expect(fmt.Sprintf(query, 170), want)

				// Runs that start before the length is known may take the sweep over.
				parallel := testkit.NewLab(t).Start(text, descent(20), 4)
				parallel.Expect(`SELECT sum(steps) BETWEEN 140 - 19 AND 140 + 4 * 20, sum(status = 'completed') > 0,
					sum(status = 'pending') FROM runs`, "[[1 1 0]]")
			})
		}
	}
}

func TestPrunedBayesGetsFurtherOnABudget(t *testing.T) {
	for _, steps := range []int{40, 400} {
		sum := map[bool]float64{}
		for seed := range 3 {
			for _, prune := range []bool{true, false} {
				text := fmt.Sprintf("search_seed = %d\nbudget.steps = %d\nprune = %t\n", seed, 8*steps, prune)
				lab := testkit.NewLab(t).Start(text+openSpace("bayes"), descent(steps), 1)
				sum[prune] += lab.Value(bestLoss).(float64)
			}
		}
		if sum[true] >= sum[false] {
			t.Errorf("runs of %d steps: pruned %v, unpruned %v", steps, sum[true], sum[false])
		}
	}
}

func TestPruningAlwaysLeavesAFinishedRun(t *testing.T) {
	const space = `
		method = "bayes"
		prune = true
		params.rate = { min = 1e-4, max = 1, log = true }
		params.size = { min = 1, max = 50 }`
	for _, limit := range []string{"trials = 1", "trials = 5", "budget.steps = 1", "budget.steps = 30"} {
		for _, workers := range []int{1, 8} {
			for _, steps := range []int{1, 4, 20} {
				lab := testkit.NewLab(t).Start(limit+space, descent(steps), workers)
				lab.Expect(`SELECT sum(status = 'completed') > 0, sum(status = 'pending') FROM runs`, "[[1 0]]")
			}
		}
	}
}

func TestPruningAGridKeepsItsWinnerAndTheListedConfigs(t *testing.T) {
	const grid = `
		params.rate = { min = 1e-4, max = 1, log = true, count = %d }
		params.size = [5, 10, 20, 30, 50]
		configs = [{ rate = 0.01, size = 10 }, { rate = 1, size = 50 }, { rate = 1, size = 90 }]`
	text := fmt.Sprintf(grid, 9)
	whole := testkit.NewLab(t).Start(text, descent(30), 1)
	lab := testkit.NewLab(t).Start("prune = true"+text, descent(30), 1)
	lab.Expect(bestLoss, fmt.Sprint(whole.Rows(bestLoss)))
	lab.Expect(`SELECT count(*), sum(steps) < 0.4 * 46 * 30, sum(id <= 3 AND status = 'completed') FROM runs`,
		"[[46 1 3]]")
	lab.Start(text, descent(30), 1).Expect(`SELECT status, count(*) FROM runs GROUP BY 1`, "[[completed 46]]")

	// Earlier configs that lie between a new grid's points do not take their places.
	lab.Start("prune = true"+fmt.Sprintf(grid, 4), descent(30), 1).Expect(`SELECT count(*) FROM runs`, "[[56]]")
}

func TestASpentTimeBudgetStartsNothing(t *testing.T) {
	slow := engine.Func(func(_ context.Context, run *engine.Attempt) error {
		time.Sleep(30 * time.Millisecond)
		run.Log(1, "loss", 1)
		return nil
	})
	const space = "\nmethod = 'random'\nparams.x = { min = 0, max = 1 }"
	lab := testkit.NewLab(t).Start("budget.time = '20ms'"+space, slow, 1).Start("budget.time = '20ms'"+space, slow, 1)
	lab.Expect(`SELECT status FROM runs`, "[[completed]]")
	lab.Start("trials = 3\nbudget.time = '1h'"+space, slow, 1).Expect(`SELECT count(*) FROM runs`, "[[3]]")
}

func TestBuiltInTasksShareABudgetThatAlsoCountsRunsOutsideTheSpace(t *testing.T) {
	const text = "task = ['quadratic', 'saddle']\nepochs = 10\nbudget.steps = %d\nparams.lr = %s"
	const query = `SELECT sum(steps), count(*) FROM runs GROUP BY task`
	lab := testkit.NewLab(t).Start(fmt.Sprintf(text, 40, "[0.001, 0.002, 0.003]"), &train.Runner{}, 1)
	lab.Expect(query, "[[20 2] [20 2]]")
	lab.Start(fmt.Sprintf(text, 60, "[0.004, 0.005]"), &train.Runner{}, 1).Expect(query, "[[30 3] [30 3]]")
}

func TestBuiltInStepwiseSweepsRepeatToTheBit(t *testing.T) {
	const space = `
		task = "linear"
		data.rows = 100
		seeds = 2
		epochs = 12
		params.optimizer = ["sgd", "adam"]
		params.lr = { min = 1e-4, max = 10, log = true %s }`
	for _, text := range []string{
		"method = 'bayes'\nprune = true\nbudget.steps = 500" + fmt.Sprintf(space, ""),
		"method = 'bayes'\nbudget.steps = 500" + fmt.Sprintf(space, ""),
		"method = 'random'\nprune = {}\nbudget.steps = 500" + fmt.Sprintf(space, ""),
		"prune = true" + fmt.Sprintf(space, ", count = 30"),
	} {
		want := testkit.NewLab(t).Start(text, &train.Runner{}, 1)
		expectSameRuns(t, testkit.NewLab(t).Start(text, &train.Runner{}, 5), want)
		lab := testkit.NewLab(t)
		for ends := 1; startUntil(t, lab, text, ends); {
			ends += 4
		}
		expectSameRuns(t, lab, want)
	}
}

// startUntil interrupts a built-in sweep once some runs have ended, and reports whether it did.
func startUntil(t *testing.T, lab *testkit.Lab, text string, ends int) bool {
	spec, err := sweepfile.Parse("test.toml", text)
	testkit.Check(t, err)
	s, err := engine.New(spec, &train.Runner{})
	testkit.Check(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	db := lab.Open()
	err = s.Start(ctx, db, engine.Options{Ended: func(engine.Ending) {
		ends--
		if ends == 0 {
			cancel()
		}
	}})
	testkit.Check(t, db.Close())
	if errors.Is(err, context.Canceled) {
		return true
	}
	testkit.Check(t, err)
	return false
}

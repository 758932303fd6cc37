package engine_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/internal/sweepfile"
)

// noisyBowl is least at x = 3, with noise that follows from x and the seed.
var noisyBowl = engine.Func(func(_ context.Context, a *engine.Attempt) error {
	x := a.Params.Float("x")
	noise := rand.New(rand.NewPCG(uint64(x*100), uint64(a.Seed))).NormFloat64()
	a.Log(1, "loss", (x-3)*(x-3)/10+noise)
	return nil
})

const confirmedBowl = "confirm = 60\nparams.x = [0, 1, 2, 3, 4, 5, 6]\n"

func expectSameRuns(t *testing.T, got, want *testkit.Lab) {
	t.Helper()
	if fmt.Sprint(got.Rows(testkit.Everything)) != fmt.Sprint(want.Rows(testkit.Everything)) {
		t.Error("the runs differ")
	}
}

func TestARaceIsTheSameWithAnyWorkersAndIsNeverPruned(t *testing.T) {
	const text = `task = "logistic"
		epochs = 4
		confirm = 40
		prune = { first = 1, eta = 2 }
		params.lr = { min = 0.01, max = 0.3, log = true, count = 16 }`
	one := testkit.NewLab(t).Start(text, &train.Runner{}, 1)
	expectSameRuns(t, testkit.NewLab(t).Start(text, &train.Runner{}, 5), one)
	one.Expect(`SELECT DISTINCT status, steps FROM runs WHERE purpose = 'confirm'`, "[[completed 4]]")
}

func TestAnInterruptedRaceResumes(t *testing.T) {
	whole := testkit.NewLab(t).Start(confirmedBowl, noisyBowl, 1)
	lab := testkit.NewLab(t)
	spec, err := sweepfile.Parse("test.toml", confirmedBowl)
	testkit.Check(t, err)
	s, err := engine.New(spec, noisyBowl)
	testkit.Check(t, err)
	db := lab.Open()
	starts := 0
	for err := context.Canceled; errors.Is(err, context.Canceled); starts++ {
		ctx, cancel := context.WithCancel(t.Context())
		var ended atomic.Int64
		stopAfterFive := func(engine.Ending) {
			if ended.Add(1) == 5 {
				cancel()
			}
		}
		err = s.Start(ctx, db, engine.Options{Workers: 3, Ended: stopAfterFive})
		cancel()
	}
	testkit.Check(t, db.Close())
	if starts < 5 {
		t.Errorf("only %d starts", starts)
	}
	expectSameRuns(t, lab, whole)
}

func TestARaceKeepsClearOfTheSeedsOfTheSearch(t *testing.T) {
	lab := testkit.NewLab(t).Start(confirmedBowl, noisyBowl, 2)
	lab.Start("seeds = [0, 1000001]\n"+confirmedBowl, noisyBowl, 2)
	lab.Expect(`SELECT DISTINCT runs FROM configs`, "[[2]]")
	lab.Expect(`SELECT count(*) FROM runs WHERE seed = 1000001 AND purpose = 'search'`, "[[7]]")
	lab.Expect(`SELECT first_seed FROM race`, "[[1000002]]")
}

func TestListedConfigsRunFirstWithAnyMethod(t *testing.T) {
	const listed = "\n[[configs]]\nx = 9\n[[configs]]\nx = 2\n[[configs]]\nx = 9.0\n"
	for head, configs := range map[string]int{
		"":                     2,
		"params.x = 1":         2,
		"params.x = [1, 2, 3]": 4,
		"method = 'sobol'\ntrials = 5\nparams.x = { min = 0, max = 5 }":  7,
		"method = 'bayes'\ntrials = 12\nparams.x = { min = 0, max = 5 }": 14,
	} {
		lab := testkit.NewLab(t).Start(head+listed, noisyBowl, 1).Start(head+listed, noisyBowl, 1)
		lab.Expect(`SELECT params ->> 'x' FROM runs ORDER BY id LIMIT 2`, "[[9] [2]]")
		lab.Expect(`SELECT count(*) FROM runs`, fmt.Sprint([][]int{{configs}}))
		lab.Start(head+listed+"[[configs]]\nx = 8", noisyBowl, 1)
		lab.Expect(`SELECT count(*) FROM runs WHERE status = 'completed'`, fmt.Sprint([][]int{{configs + 1}}))
	}
}

func TestAListedConfigTakesTheRestFromTheFile(t *testing.T) {
	lab := testkit.NewLab(t).Start(`task = ["logistic", "beale"]
		epochs = 2
		params.lr = 0.01
		when.optimizer.sgd.lr = 0.02
		configs = [{ optimizer = "SGD", batch_size = 64 }, { optimizer = "adam", epochs = 3 }]`, &train.Runner{}, 1)
	lab.Expect(`SELECT task, optimizer, lr, epochs, batch_size = 64 FROM runs ORDER BY id`,
		"[[logistic sgd 0.02 2 1] [logistic adam 0.01 3 0] [beale sgd 0.02 2 <nil>] [beale adam 0.01 3 <nil>]]")
}

func TestMistakesInListedConfigsAndConfirmNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"[[configs]]\nlr = 1\n[[configs]]\nlr = [1, 2]":                  ":5: a config has one value of lr",
		"[[configs]]\nlr = 1\n[[configs]]\nlr = -1":                      ":5: lr must",
		"[[configs]]\nlr = 1\n[[configs]]\nlrr = 1":                      `:5: unknown parameter "lrr"`,
		"params.lr = [1, 2]\n[[configs]]\nlr = 1\n[[configs]]\nepochs=1": ":5: this config needs a value of lr",
		"params.optimizer = ['sgd', 'adam']\n[[configs]]\nlr = 1":        ":3: this config needs a value of optimizer",
		"[configs]\nlr = 1": ":2: configs must be a list of tables",
		"configs = [1]":     ":2: configs must be a list of tables",
		"confirm = 'yes'":   ":2: confirm must be true, false or",
		"confirm = 2":       ":2: confirm must",
	} {
		spec, err := sweepfile.Parse("test.toml", "task = 'logistic'\n"+text)
		if err == nil {
			_, err = engine.New(spec, &train.Runner{})
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

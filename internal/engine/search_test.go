package engine_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/search"
)

// bowl is lowest at rate 0.01, size 20 and kind b with tilt 0.8. Parts of its space diverge, fail, or are huge.
func bowl(calls *atomic.Int64) engine.Func {
	return func(_ context.Context, run *engine.Attempt) error {
		calls.Add(1)
		p := run.Params
		loss := math.Pow(math.Log10(p.Float("rate"))+2, 2)
		loss += math.Pow((p.Float("size")-20)/20, 2)
		loss += math.Abs(p.Float("tilt") - 0.8)
		switch {
		case p.Float("size") > 45 && p["kind"] == "c":
			return errors.New("out of memory")
		case p.Float("rate") > 1:
			loss = math.NaN()
		case p.Float("rate") > 0.3:
			loss = 1e30
		}
		run.Log(1, "loss", loss)
		return nil
	}
}

func mixedSpace(method string, trials int) string {
	head := fmt.Sprintf("method = %q\ntrials = %d", method, trials)
	count := ""
	if method == "grid" {
		head = ""
		count = ", count = 3"
	}
	return fmt.Sprintf(`%s
		[params]
		kind = ["a", "b", "c"]
		rate = { min = 1e-4, max = 10, log = true %s }
		size = { min = 1, max = 50, int = true %[2]s }
		[when.kind.b]
		tilt = { min = 0, max = 1 %[2]s }`, head, count)
}

const outsideTheSpace = `SELECT params FROM configs WHERE NOT (
	params ->> 'rate' BETWEEN 1e-4 AND 10 AND params ->> 'size' BETWEEN 1 AND 50
	AND typeof(params ->> 'size') = 'integer'
	AND (params ->> 'kind' = 'b') = (params ->> 'tilt' IS NOT NULL))`

func TestEveryMethodConforms(t *testing.T) {
	for _, method := range search.Methods() {
		t.Run(method.Name, func(t *testing.T) {
			var calls atomic.Int64
			text := mixedSpace(method.Name, 45)
			lab := testkit.NewLab(t).Start(text, bowl(&calls), 1)
			lab.Expect(`SELECT count(*), count(DISTINCT params), count(DISTINCT params ->> 'kind'),
				sum(status = 'diverged') > 0 FROM runs`, "[[45 45 3 1]]")
			lab.Expect(outsideTheSpace, "[]")
			lab.Start(text, bowl(&calls), 1)
			if calls.Load() != 45 {
				t.Errorf("%d calls after a second start", calls.Load())
			}
			expectSameRuns(t, interrupted(t, text, bowl(&calls), 5, 13, 9), lab)
			parallel := testkit.NewLab(t).Start(text, bowl(&calls), 6)
			parallel.Expect(`SELECT count(DISTINCT params) FROM runs WHERE status != 'pending'`, "[[45]]")
			if method.Name == "grid" {
				return
			}
			calls.Store(0)
			lab.Start(mixedSpace(method.Name, 55), bowl(&calls), 1)
			lab.Expect(`SELECT count(DISTINCT params) FROM runs`, "[[55]]")
			if calls.Load() != 10 {
				t.Errorf("%d calls for ten more trials", calls.Load())
			}
			small := fmt.Sprintf(`method = %q
				trials = 100
				params = { rate = [0.1, 0.01], size = { min = 1, max = 9, int = true, log = true } }`, method.Name)
			usedUp := testkit.NewLab(t).Start(small, bowl(&calls), 2)
			usedUp.Expect(`SELECT count(DISTINCT params), count(*) FROM runs`, "[[18 18]]")
		})
	}
}

// interrupted stops a sweep in the middle of its n-th run, for each n in turn, and then lets it finish.
func interrupted(t *testing.T, text string, f engine.Func, stops ...int) *testkit.Lab {
	lab := testkit.NewLab(t)
	for _, left := range stops {
		ctx, cancel := context.WithCancel(t.Context())
		spec, err := sweepfile.Parse("test.toml", text)
		testkit.Check(t, err)
		s, err := engine.New(spec, engine.Func(func(ctx context.Context, run *engine.Attempt) error {
			left--
			if left == 0 {
				run.Log(99, "partial", 1)
				cancel()
				return nil
			}
			return f(ctx, run)
		}))
		testkit.Check(t, err)
		db, err := database.Open(t.Context(), lab.Path)
		testkit.Check(t, err)
		if err := s.Start(ctx, db, engine.Options{}); !errors.Is(err, context.Canceled) {
			t.Fatalf("the sweep ended with %v", err)
		}
		cancel()
		testkit.Check(t, db.Close())
	}
	return lab.Start(text, f, 1)
}

func TestBayesBeatsThreeTimesAsManyRandomTrials(t *testing.T) {
	var calls atomic.Int64
	best := func(method string, trials int) (sum float64) {
		for seed := range 5 {
			text := fmt.Sprintln("search_seed =", seed) + mixedSpace(method, trials)
			sum += testkit.NewLab(t).Start(text, bowl(&calls), 1).Value(`SELECT min(loss) FROM runs`).(float64)
		}
		return sum / 5
	}
	bayes := best("bayes", 50)
	random := best("random", 150)
	if bayes > random {
		t.Errorf("bayes %v, random %v", bayes, random)
	}
}

func TestBayesMaximizesAndUsesEarlierRunsInAWiderRange(t *testing.T) {
	peak := engine.Func(func(_ context.Context, run *engine.Attempt) error {
		run.Log(1, "accuracy", -math.Pow(run.Params.Float("x")-1.3, 2))
		return nil
	})
	const text = "method = 'bayes'\nmetric = 'accuracy'\ntrials = %d\nparams.x = { min = 0, max = %d }"
	lab := testkit.NewLab(t).Start(fmt.Sprintf(text, 12, 1), peak, 1).Start(fmt.Sprintf(text, 18, 2), peak, 1)
	lab.Expect(`SELECT count(*), min(abs(params ->> 'x' - 1.3)) < 0.02 FROM runs`, "[[18 1]]")
}

func TestFunctionsArePrunedAsTheyReport(t *testing.T) {
	falling := engine.Func(func(ctx context.Context, run *engine.Attempt) error {
		for step := 1; step <= 10 && ctx.Err() == nil; step++ {
			run.Log(step, "loss", -run.Params.Float("x"))
			run.Log(step, "val_loss", run.Params.Float("x")+1/float64(step))
		}
		return nil
	})
	const text = "seeds = 2\nparams.x = [5, 6, 4, 7, 4.5, 1]\n[prune]\nfirst = 2\neta = 2"
	const fates = `SELECT params ->> 'x', group_concat(status || steps, ' ') FROM runs GROUP BY config_id`
	const want = "[[5 completed10 completed10] [6 pruned2 pruned0] [4 completed10 completed10] " +
		"[7 pruned2 pruned0] [4.5 completed10 completed10] [1 completed10 completed10]]"
	lab := testkit.NewLab(t).Start(text, falling, 1)
	got := fmt.Sprint(lab.Rows(fates))
	if got != want {
		t.Errorf("got %s", got)
	}
	last := testkit.NewLab(t).Start(strings.Replace(text, "first = 2", "first = 10", 1), falling, 1)
	last.Expect(`SELECT sum(status = 'pruned') FROM runs`, "[[0]]") // none at its last report
	if resumed := interrupted(t, text, falling, 2, 2, 3); fmt.Sprint(resumed.Rows(fates)) != got {
		t.Errorf("after interruptions: %v", resumed.Rows(fates))
	}
}

func TestARunThatHasDivergedPrunesNoOther(t *testing.T) {
	bold := engine.Func(func(ctx context.Context, run *engine.Attempt) error {
		x := run.Params.Float("x")
		for step := 1; step <= 5 && ctx.Err() == nil; step++ {
			if x == 1 && step == 5 {
				x = math.NaN()
			}
			run.Log(step, "val_loss", x)
		}
		return nil
	})
	const text = "params.x = [1, 2, 3]\nprune = { first = 3, eta = 3 }"
	const fates = `SELECT group_concat(status) FROM runs`
	begun := testkit.NewLab(t).Start(strings.Replace(text, ", 2, 3", "", 1), bold, 1)
	for _, lab := range []*testkit.Lab{testkit.NewLab(t), begun} {
		if got := lab.Start(text, bold, 1).Value(fates); got != "diverged,completed,pruned" {
			t.Errorf("got %s", got)
		}
	}
}

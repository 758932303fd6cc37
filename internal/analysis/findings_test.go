package analysis

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/param"
)

// finding returns the advice of one type on a sweep, or the zero value.
func finding[T Advice](t *testing.T, file string, runner engine.Runner) (found T) {
	t.Helper()
	b, r := blockOf(t, file, runner)
	advice, err := b.Advice(t.Context(), r)
	testkit.Check(t, err)
	for _, piece := range advice {
		if wanted, ok := piece.(T); ok {
			found = wanted
		}
	}
	return found
}

func TestUnrankedConfigsAreCountedByReason(t *testing.T) {
	const file = "seeds = 2\nparams.x = ['a', 'b', 'once', 'always', 'fails']"
	got := finding[Unranked](t, file, engine.Func(func(_ context.Context, run *engine.Attempt) error {
		loss := 1.0
		switch x := run.Params["x"]; {
		case x == "always", x == "once" && run.Seed == 1:
			loss = math.NaN()
		case x == "fails":
			return errors.New("no memory")
		}
		run.Log(1, "val_loss", loss)
		return nil
	}))
	want := Unranked{
		Configs: 3, Diverged: 1, PartlyDiverged: 1, Example: param.Values{"x": "once"}, Failed: 1, Metric: "val_loss",
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

// dip is lowest at a step that depends on the seed. The deeper the dip, the worse its end.
var dip shape = func(p param.Values, seed, step float64) float64 {
	if step == 5+seed {
		return 1 / p.Float("depth")
	}
	return p.Float("depth")
}

func TestAnotherWinnerAtBestIsNamed(t *testing.T) {
	const file = "seeds = 2\nparams.depth = [2, 4]\n"
	want := OtherWinnerAtBest{Config: param.Values{"depth": 4.0}, Metric: "val_loss", Value: 0.25, Winner: 0.5}
	if got := finding[OtherWinnerAtBest](t, file, dip.runner()); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if got := finding[OtherWinnerAtBest](t, file+"at = 'best'", dip.runner()); got.Config != nil {
		t.Errorf("at best: got %+v", got)
	}
}

func TestParametersWithoutEffect(t *testing.T) {
	const (
		lists  = "params = { a = [1, 2, 3], b = [true, false] }"
		pruned = "params.a = [1, 2, 3, 4]\nprune = { first = 2, eta = 2 }"
		draws  = "method = 'random'\ntrials = 20\n" +
			"params = { a = [1, 2], b = { min = 0, max = 1 }, c.min = 0, c.max = 1 }"
	)
	onlyA := func(run *engine.Attempt) { run.Log(1, "val_loss", run.Params.Float("a")) }
	ofB := func(run *engine.Attempt) float64 { return map[any]float64{true: 1}[run.Params["b"]] }
	for name, c := range map[string]struct {
		file string
		run  func(*engine.Attempt)
		want []string
	}{
		"one of a grid":    {file: lists, run: onlyA, want: []string{"b"}},
		"two random draws": {file: draws, run: onlyA, want: []string{"b", "c"}},
		"all": {file: draws, want: []string{"a", "b", "c"}, run: func(run *engine.Attempt) {
			run.Log(1, "loss", 1)
		}},
		"but for timing": {file: lists, want: []string{"b"}, run: func(run *engine.Attempt) {
			onlyA(run)
			run.Log(1, "train_runtime", ofB(run))
		}},
		"only in another metric": {file: lists, run: func(run *engine.Attempt) {
			onlyA(run)
			run.Log(1, "recall", ofB(run))
		}},
		"only on the way": {file: lists, run: func(run *engine.Attempt) {
			run.Log(0, "val_loss", 5+ofB(run))
			onlyA(run)
		}},
		"only among the pruned": {file: pruned, run: func(run *engine.Attempt) {
			for step := range 4 {
				run.Log(step, "val_loss", max(run.Params.Float("a"), 2))
			}
		}},
		"not among the pruned either": {file: pruned, want: []string{"a"}, run: func(run *engine.Attempt) {
			for step := range 4 {
				run.Log(step, "val_loss", 2)
			}
		}},
		"only away from the winner": {file: lists, run: func(run *engine.Attempt) {
			run.Log(1, "val_loss", run.Params.Float("a")+(run.Params.Float("a")-1)*ofB(run)/10)
		}},
	} {
		if got := finding[NoEffect](t, c.file, logging(c.run)).Params; !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func sharesOf(t *testing.T, file string, runner engine.Runner) map[string]float64 {
	t.Helper()
	r := testkit.NewLab(t).Start(file, runner, 1).Reader()
	blocks, err := Blocks(t.Context(), r, Query{})
	testkit.Check(t, err)
	shares, err := blocks[0].Importance(t.Context(), r)
	testkit.Check(t, err)
	byName := map[string]float64{}
	for _, share := range shares {
		byName[share.Name] = share.Share
	}
	return byName
}

func TestImportanceDoesNotDependOnTheSearch(t *testing.T) {
	const cube = "\nparams = { a = { min = -1, max = 1 }, b = { min = -1, max = 1 }, c = { min = -1, max = 1 } }"
	for name, f := range map[string]func(a, b float64) float64{
		"bowl":  func(a, b float64) float64 { return 4*a*a + b*b },
		"slope": func(a, b float64) float64 { return math.Exp(3*a + 2*b) },
		"wall":  func(a, b float64) float64 { return math.Abs(a-0.3) + math.Exp(3*b)/10 },
	} {
		var curve shape = func(p param.Values, _, step float64) float64 {
			return f(p.Float("a"), p.Float("b")) + 1/step
		}
		want := sharesOf(t, "method = 'sobol'\ntrials = 512"+cube, curve.runner())
		for _, search := range []string{
			"method = 'bayes'\ntrials = 60",
			"method = 'sobol'\ntrials = 200\nprune.first = 1",
			"method = 'bayes'\ntrials = 80\nprune.first = 1",
		} {
			got := sharesOf(t, search+cube, curve.runner())
			for parameter := range want {
				if math.Abs(got[parameter]-want[parameter]) > 0.12 {
					t.Errorf("%s, %q: got %.2v, want %.2v", name, search, got, want)
				}
			}
		}
	}
}

func TestSharesOfParametersThatWereVariedTogetherAddUpToOne(t *testing.T) {
	var configs []database.Config
	for i := range 40 {
		size := float64(i % 4)
		configs = append(configs, database.Config{Value: size, Params: param.Values{"a": size, "b": size}.JSON()})
	}
	b := blockWith(configs, false)
	outcomes, err := b.outcomes(t.Context(), nil)
	testkit.Check(t, err)
	want := []Share{{Name: "a", Share: 0.5}, {Name: "b", Share: 0.5}}
	if got := b.shares(b.observedDesign(outcomes), nil); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

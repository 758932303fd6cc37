package analysis

import (
	"context"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/param"
)

// A shape gives a run's val_loss at a step from 1 to 20. Its training loss always falls.
type shape func(p param.Values, seed, step float64) float64

// runner returns the built-in tasks for a nil shape.
func (f shape) runner() engine.Runner {
	if f == nil {
		return &train.Runner{}
	}
	return engine.Func(func(_ context.Context, run *engine.Attempt) error {
		for step := 1; step <= 20; step++ {
			run.Log(step, "loss", 1/float64(step))
			run.Log(step, "val_loss", f(run.Params, float64(run.Seed), float64(step)))
		}
		return nil
	})
}

// blockOf runs the text of a sweep file, and returns its first block.
func blockOf(t *testing.T, text string, runner engine.Runner) (*Block, *database.Reader) {
	t.Helper()
	r := testkit.NewLab(t).Start(text, runner, 2).Reader()
	blocks, err := Blocks(t.Context(), r, Query{})
	testkit.Check(t, err)
	return blocks[0], r
}

// logging makes a runner of a function that cannot fail.
func logging(f func(run *engine.Attempt)) engine.Runner {
	return engine.Func(func(_ context.Context, run *engine.Attempt) error {
		f(run)
		return nil
	})
}

func TestPairedTest(t *testing.T) {
	a := []float64{1.1, 2.3, 3.2, 4.4, 5.1}
	b := []float64{1, 2, 3, 4, 5}
	// The differences have mean 0.22 and variance 0.017, so t is 3.773, and 2.515 once corrected.
	for overlap, want := range map[float64]float64{0: 0.019554, 0.25: 0.065677} {
		got := 2 * estimateOf(floats.SubTo(make([]float64, 5), a, b), overlap).chanceBelow(0)
		if math.Abs(got-want) > 1e-5 {
			t.Errorf("overlap %v: p = %v, want %v", overlap, got, want)
		}
	}
}

func TestTiesArePairedBySeed(t *testing.T) {
	var f shape = func(p param.Values, seed, _ float64) float64 {
		behind := map[any]float64{"noisy": 0.001 + math.Mod(seed, 2) - 0.5, "steadily worse": 0.01 + seed/1e4}
		return 10*seed + behind[p["kind"]]
	}
	b, r := blockOf(t, "seeds = 4\nparams.kind = ['best', 'noisy', 'steadily worse']", f.runner())
	leaders, err := b.Leaders(t.Context(), r, 3)
	testkit.Check(t, err)
	right := *leaders[0].Tied && *leaders[1].Tied && !*leaders[2].Tied
	if !right || math.Abs(leaders[0].Std-12.909944) > 1e-6 {
		t.Errorf("%+v", leaders)
	}
}

func TestAMeanNeedsAFiniteValueOfEverySeed(t *testing.T) {
	b, r := blockOf(t, "seeds = [0, 1]\nparams.lr = 1", logging(func(run *engine.Attempt) {
		run.Log(1, "val_loss", 1)
		run.Log(1, "test_both", 0.5+float64(run.Seed))
		run.Log(1, "test_nan", []float64{0.9, math.NaN()}[run.Seed])
		run.Log(1, "test_infinite", []float64{math.Inf(1), 0.9}[run.Seed])
		run.Log(1, []string{"test_first", "test_second"}[run.Seed], 0.9)
	}))
	leaders, err := b.Leaders(t.Context(), r, 1)
	testkit.Check(t, err)
	if got := leaders[0].Finals().JSON(); got != `{"test_both":1,"val_loss":1}` {
		t.Errorf("the means are %s", got)
	}
	for _, metric := range []string{"test_nan", "test_infinite", "test_first", "test_second"} {
		curve, err := CurveOf(t.Context(), r, metric, leaders[0].Runs()...)
		testkit.Check(t, err)
		if len(curve.Mean) > 0 {
			t.Errorf("%s has the curve %v", metric, curve.Mean)
		}
	}
}

func TestAQueryChangesOnlyWhatItGives(t *testing.T) {
	var rising shape = func(p param.Values, _, step float64) float64 { return p.Float("lr") * step }
	_, r := blockOf(t, "goal = 'maximize'\nmetric = 'val_loss'\nparams.lr = [1, 2]", rising.runner())
	for _, c := range []struct {
		query Query
		want  float64
	}{
		{query: Query{}, want: 40},
		{query: Query{Metric: "val_loss", At: Final}, want: 40},
		{query: Query{Goal: "minimize"}, want: 20},
		{query: Query{Goal: "minimize", At: Best}, want: 1},
		{query: Query{Metric: "loss", At: Best}, want: 0.05},
	} {
		blocks, err := Blocks(t.Context(), r, c.query)
		testkit.Check(t, err)
		if got := blocks[0].Configs[Winner].Value; got != c.want {
			t.Errorf("%+v: the winner has %v, want %v", c.query, got, c.want)
		}
	}
}

func TestExpectedBest(t *testing.T) {
	for n, want := range map[int]float64{1: 2.5, 2: 10. / 3, 3: 3.75, 4: 4} {
		if got := expectedBest([]float64{4, 3, 2, 1}, n); math.Abs(got-want) > 1e-12 {
			t.Errorf("n = %d: %v, want %v", n, got, want)
		}
	}
}

func TestImportanceOnKnownFunctions(t *testing.T) {
	const file = `method = 'sobol'
		trials = 512
		params = { a = { min = 0, max = 1 }, b = { min = 0, max = 1 }, c = ['x', 'y'] }`
	for name, c := range map[string]struct {
		f    func(a, b float64) float64
		a, b float64
	}{
		"one parameter":    {f: func(a, _ float64) float64 { return math.Exp(40 * a) }, a: 1},
		"not monotone":     {f: func(_, b float64) float64 { return math.Abs(b - 0.5) }, b: 1},
		"equal sum":        {f: func(a, b float64) float64 { return a + b }, a: 0.49, b: 0.49},
		"only interaction": {f: func(a, b float64) float64 { return (a - 0.5) * (b - 0.5) }},
		// The worst quarter share one rank, which b alone decides.
		// Of the variance 63/768, a has 27·3/4 parts and b has 36.
		"divergence": {f: func(a, b float64) float64 { return a / math.Floor(b+0.75) }, a: 20.25 / 63, b: 36. / 63},
	} {
		var f shape = func(p param.Values, _, _ float64) float64 { return c.f(p.Float("a"), p.Float("b")) }
		b, r := blockOf(t, file, f.runner())
		shares, err := b.Importance(t.Context(), r)
		testkit.Check(t, err)
		if len(shares) != 3 {
			t.Errorf("%s: the shares are %v", name, shares)
		}
		for _, share := range shares {
			want := map[string]float64{"a": c.a, "b": c.b}[share.Name]
			if math.Abs(share.Share-want) > 0.04 {
				t.Errorf("%s: %v has %.3f, want %.3f", name, share.Name, share.Share, want)
			}
		}
	}
}

func TestADefaultThatDiffersBetweenOptimizersDoesNotVary(t *testing.T) {
	const file = `task = 'quadratic'
		params = { optimizer = ['adam', 'rmsprop', 'momentum'], momentum = [0.1, 0.2], weight_decay = 0.1 }`
	b, _ := blockOf(t, file, &train.Runner{})
	if got := b.VaryingNames(); !slices.Equal(got, []string{"optimizer", "momentum"}) {
		t.Errorf("%v vary", got)
	}
}

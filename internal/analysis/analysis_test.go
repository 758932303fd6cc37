package analysis

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/store"
	"github.com/sweep/sweep/sweep"
)

// A shape gives a run's val_loss at a step from 1 to 20. Its training loss always falls.
type shape func(p param.Values, seed, step float64) float64

func (f shape) runner() sweep.Runner {
	if f == nil {
		return &train.Runner{}
	}
	return sweep.Func(func(_ context.Context, run *sweep.Attempt) error {
		for step := 1; step <= 20; step++ {
			run.Log(step, "loss", 1/float64(step))
			run.Log(step, "val_loss", f(run.Params, float64(run.Seed), float64(step)))
		}
		return nil
	})
}

func blockOf(t *testing.T, text string, f shape) (*Block, *store.Reader) {
	t.Helper()
	r := testkit.NewLab(t).Start(text, f.runner(), 2).Reader()
	blocks, err := Blocks(t.Context(), r, Query{})
	testkit.Check(t, err)
	return blocks[0], r
}

// valley is lowest at lr = best, and diverges above the cliff.
func valley(best, cliff float64) shape {
	return func(p param.Values, _, _ float64) float64 {
		if p.Float("lr") > cliff {
			return math.NaN()
		}
		return 1 + math.Abs(math.Log(p.Float("lr")/best)) + p.Float("weight_decay")
	}
}

func TestAdviceAppearsOnlyWhereItApplies(t *testing.T) {
	const (
		grid   = "seeds = 2\nparams.lr = { min = 1e-4, max = 1, log = true, count = 5 }\n"
		random = "seeds = 2\nmethod = 'sobol'\ntrials = 64\nparams.lr = { min = 1e-4, max = 1, log = true }\nparams.other = { min = 0, max = 1 }\n"
	)
	overTime := func(curve func(step float64) float64) shape {
		return func(p param.Values, seed, step float64) float64 { return valley(0.01, 9)(p, seed, step) * curve(step) }
	}
	for name, c := range map[string]struct {
		text  string
		shape shape
		want  []string
	}{
		"all is well":     {grid, valley(0.01, 9), nil},
		"upper edge":      {grid, valley(5, 9), []string{"upper edge of what was tried. Widen it: lr = { min = 0.0001, max = 10, log = true, count = 6 }"}},
		"lower edge":      {grid, valley(1e-6, 9), []string{"lr = { min = 1e-05, max = 1, log = true, count = 6 }"}},
		"edge of a list":  {"seeds = 2\nparams.lr = [16, 32, 64]", valley(999, 999), []string{"lr = [16, 32, 64, 128]"}},
		"list of two":     {"seeds = 2\nparams.lr = [16, 32]", valley(999, 999), nil},
		"natural limit":   {grid + "params.weight_decay = [0, 0.1, 0.2]", valley(0.01, 9), nil},
		"no difference":   {grid + "params.unused = [3, 4, 5]", valley(0.01, 9), nil},
		"continuous edge": {strings.Replace(random, "params.other", "#", 1), valley(5, 9), []string{"lr = { min = 0.0001, max = 10, log = true }"}},
		"cliff":           {grid + "params.weight_decay = [0, 1]", valley(0.1, 0.5), []string{"lr, 0.1, is next to 1, which diverges"}},
		"distant cliff":   {grid, valley(0.001, 0.5), nil},
		"random cliff":    {random, valley(0.1, 0.05), []string{"which diverges"}},
		"most diverged":   {grid, valley(1e-3, 0.005), []string{"next to 0.01", "Most runs diverged (6 of 10). Lower the range of lr: the highest that completed was 0.001."}},
		"all diverged":    {grid, valley(1, 0), []string{"Lower lr, to 1e-05 and below"}},
		"improving":       {grid + "params.epochs = 20", overTime(func(s float64) float64 { return 1 / s }), []string{"still improving at the end: val_loss went from 0.06667 to 0.05 over the last quarter. Set epochs = 40."}},
		"levelled off":    {grid, overTime(func(s float64) float64 { return 1 + math.Exp(-s) }), nil},
		"overfitted":      {grid, overTime(func(s float64) float64 { return 1 + math.Abs(s-5)/10 }), []string{"peaked at epoch 5"}},
		"jitter":          {grid, overTime(func(s float64) float64 { return 1 + math.Sin(3*s)/100 }), nil},
		"one seed":        {grid[10:], valley(0.01, 9), []string{"one seed"}},
		"one split":       {"task = 'linear'\nparams = { lr = [1e-5, 0.003, 1], epochs = 60 }", nil, []string{"one seed, so one split"}},
		"surface":         {"task = 'quadratic'\nepochs = 3000\nparams = { optimizer = 'sgd', lr = [1e-4, 0.3] }", nil, nil},
	} {
		b, r := blockOf(t, c.text, c.shape)
		got, err := b.Advice(t.Context(), r)
		testkit.Check(t, err)
		for i := range max(len(got), len(c.want)) {
			if len(got) != len(c.want) || !strings.Contains(got[i], c.want[i]) {
				t.Errorf("%s:\n got %q\nwant %q", name, got, c.want)
				break
			}
		}
	}
}

func TestPairedTest(t *testing.T) {
	a, b := []float64{1.1, 2.3, 3.2, 4.4, 5.1}, []float64{1, 2, 3, 4, 5}
	// The differences have mean 0.22 and variance 0.017, so t is 3.773, and 2.515 once corrected.
	for overlap, want := range map[float64]float64{0: 0.019554, 0.25: 0.065677} {
		if got := pairedTest(a, b, overlap); math.Abs(got-want) > 1e-5 {
			t.Errorf("overlap %v: p = %v, want %v", overlap, got, want)
		}
	}
}

func TestTiesArePairedBySeed(t *testing.T) {
	b, r := blockOf(t, "seeds = 4\nparams.kind = ['best', 'noisy', 'steadily worse']", func(p param.Values, seed, _ float64) float64 {
		return 10*seed + map[any]float64{"noisy": 0.001 + math.Mod(seed, 2) - 0.5, "steadily worse": 0.01 + seed/1e4}[p["kind"]]
	})
	leaders, err := b.Leaders(t.Context(), r, 3)
	testkit.Check(t, err)
	if !*leaders[0].Tied || !*leaders[1].Tied || *leaders[2].Tied || math.Abs(leaders[0].Std-12.909944) > 1e-6 {
		t.Errorf("%+v", b.LeaderTable(leaders))
	}
}

func TestExpectedBest(t *testing.T) {
	for n, want := range map[int]float64{1: 2.5, 2: 10. / 3, 3: 3.75, 4: 4} {
		if got := ExpectedBest([]float64{4, 3, 2, 1}, n); math.Abs(got-want) > 1e-12 {
			t.Errorf("n = %d: %v, want %v", n, got, want)
		}
	}
}

func TestImportanceOnKnownFunctions(t *testing.T) {
	const space = "method = 'sobol'\ntrials = 512\nparams = { a = { min = 0, max = 1 }, b = { min = 0, max = 1 }, c = ['x', 'y'] }"
	for name, c := range map[string]struct {
		f    func(a, b float64) float64
		a, b float64
	}{
		"one parameter":    {func(a, _ float64) float64 { return math.Exp(40 * a) }, 1, 0},
		"not monotone":     {func(_, b float64) float64 { return math.Abs(b - 0.5) }, 0, 1},
		"equal sum":        {func(a, b float64) float64 { return a + b }, 0.49, 0.49},
		"only interaction": {func(a, b float64) float64 { return (a - 0.5) * (b - 0.5) }, 0, 0},
		// The worst quarter share one rank, which b alone decides. Of the variance 63/768, a has 27·3/4 parts and b has 36.
		"divergence": {func(a, b float64) float64 { return a / math.Floor(b+0.75) }, 20.25 / 63, 36. / 63},
	} {
		b, _ := blockOf(t, space, func(p param.Values, _, _ float64) float64 { return c.f(p.Float("a"), p.Float("b")) })
		shares := b.Importance()
		for _, share := range shares {
			if want := map[string]float64{"a": c.a, "b": c.b}[share.Name]; math.Abs(share.Share-want) > 0.04 || len(shares) != 3 {
				t.Errorf("%s: %v has %.3f, want %.3f", name, share.Name, share.Share, want)
			}
		}
	}
}

func TestCompare(t *testing.T) {
	b, r := blockOf(t, "params = { optimizer = ['fast', 'slow'], lr = [0.01, 0.1, 1] }\nwhen.optimizer.slow.lr = [0.1, 1]", func(p param.Values, _, step float64) float64 {
		if p["optimizer"] == "slow" {
			return 20 / step / (1 - math.Floor(p.Float("lr")))
		}
		return 10/step + p.Float("lr")/5
	})
	all, err := b.Compare(t.Context(), r, "")
	testkit.Check(t, err)
	const want = "[[fast 0.502 0.01 3 0% 11 0.01 to 0.1 (1.0 decades)] [slow 1 0.1 2 50% 20 only 0.1]]"
	if got := fmt.Sprint(all[0].Table().Rows); got != want || !strings.Contains(all[0].Caveat(), "fast had 3 configs and slow had 2") {
		t.Errorf("got %s, %s", got, all[0].Caveat())
	}
}

func TestOnlyParametersThatVaryAreShown(t *testing.T) {
	b, _ := blockOf(t, "task = 'quadratic'\nparams = { optimizer = ['adam', 'rmsprop', 'momentum'], momentum = [0.1, 0.2], weight_decay = 0.1 }", nil)
	if varying := b.Varying(); len(varying) != 2 || varying[0].Name != "optimizer" || varying[1].Name != "momentum" {
		t.Errorf("%d parameters vary: %s", len(varying), b.Describe(0))
	}
}

func TestASampledBlockHasTheSameLeadersAndCounts(t *testing.T) {
	whole, r := blockOf(t, "task = 'quadratic'\nepochs = 5\nparams = { optimizer = 'momentum', momentum = { min = 0, max = 0.9, count = 60 }, lr = { min = 0.01, max = 1, count = 100 } }", nil)
	blocks, err := Blocks(t.Context(), r, Query{Top: 20})
	testkit.Check(t, err)
	sampled := blocks[0]
	if len(sampled.Configs) > 2000 || sampled.Total != 6000 || sampled.Counts != whole.Counts || whole.Diverged == 0 {
		t.Errorf("%d of %d configs, %+v", len(sampled.Configs), sampled.Total, sampled.Counts)
	}
	for i := range 20 {
		if sampled.Configs[i].ID != whole.Configs[i].ID {
			t.Errorf("rank %d differs", i+1)
		}
	}
}

package answer

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/analysis"
	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/space"
)

func TestAdviceInWords(t *testing.T) {
	wider := space.Axis{Range: &space.Range{Min: 1e-5, Max: 1, Scale: space.Log, Count: 6}}
	longer := space.Axis{Values: []any{16.0, 32.0, "full"}}
	for want, advice := range map[string]analysis.Advice{
		"lower edge of what was tried. Widen it: lr = { min = 1e-05, max = 1, log = true, count = 6 }": analysis.AtEdge{
			Param: "lr", Side: analysis.Below, Wider: wider,
		},
		`upper edge of what was tried. Raise trials and widen it: n = [16, 32, "full"]`: analysis.AtEdge{
			Param: "n", Side: analysis.Above, Wider: longer, NeedsTrials: true,
		},
		"0.1235, is next to 1, which diverges": analysis.NearDivergence{
			Value: 0.123456, Diverging: 1,
		},
		"0.4998, is next to 0.49982, which":  analysis.NearDivergence{Value: 0.4998, Diverging: 0.49982},
		"0.49984, is next to 0.49986, which": analysis.NearDivergence{Value: 0.49984, Diverging: 0.49986},
		"(6 of 1,000). The highest lr that completed was 0.001.": analysis.MostDiverged{
			Diverged: 6, Runs: 1000, Rate: "lr", HighestCompleted: 0.001,
		},
		"Lower lr: lr = { min = 0.001, max = 0.1 }": analysis.MostDiverged{
			Rate: "lr", Lower: space.Axis{Range: &space.Range{Min: 0.001, Max: 0.1}},
		},
		"Lower the learning rate": analysis.MostDiverged{HighestCompleted: math.NaN()},
		"from 0.06667 to 0.05 over the last quarter. Set epochs = 40.": analysis.StillImproving{
			From: 1. / 15, To: 0.05, Epochs: 40,
		},
		"peaked at epoch 5":                      analysis.Overfitted{StepName: "epoch", Step: 5},
		"was better at step 900":                 analysis.Overfitted{StepName: "step", Step: 900, Sampled: true},
		"Nothing shows that better lies beyond":  analysis.AtEdge{Wider: wider, Doubtful: true},
		"lr, wd made no difference to any curve": analysis.NoEffect{Params: []string{"lr", "wd"}},
		"3 configs cannot be ranked: 2 pruned, 1 not finished.": analysis.Unranked{
			Configs: 3, Pruned: 2, Unfinished: 1,
		},
	} {
		if got := sentences(advice); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func blockOf(t *testing.T, file string, f engine.Func) (*analysis.Block, *database.Reader) {
	t.Helper()
	r := testkit.NewLab(t).Start(file, f, 1).Reader()
	blocks, err := analysis.Blocks(t.Context(), r, analysis.Query{})
	testkit.Check(t, err)
	return blocks[0], r
}

func TestComparison(t *testing.T) {
	const file = "params = { optimizer = ['fast', 'slow'], lr = [0.01, 0.1, 1] }\nwhen.optimizer.slow.lr = [0.1, 1]"
	b, r := blockOf(t, file, func(_ context.Context, run *engine.Attempt) error {
		lr := run.Params.Float("lr")
		for step := 1; step <= 20; step++ {
			loss := 10/float64(step) + lr/5
			if run.Params["optimizer"] == "slow" {
				loss = 20 / float64(step) / (1 - math.Floor(lr))
			}
			run.Log(step, "val_loss", loss)
		}
		return nil
	})
	all, err := b.Compare(t.Context(), r, "")
	testkit.Check(t, err)
	got := Compared(all[0])
	const want = "[[fast 0.502 0.01 lower lr 3 0% 11 0.01 to 0.1 (1.0 decades)] " +
		"[slow 1 0.1 lower lr 2 50% 20 only 0.1]]"
	if fmt.Sprint(got.Table.Rows) != want || !strings.Contains(got.Caveat, "fast had 3 configs and slow had 2") {
		t.Errorf("got %+v", got)
	}
}

func TestALeaderShowsNoMeanOfAMissingValue(t *testing.T) {
	b, r := blockOf(t, "seeds = [0, 1]\nparams.lr = [1, 2]", func(_ context.Context, run *engine.Attempt) error {
		run.Log(1, "val_loss", run.Params.Float("lr"))
		if run.Seed == 0 || run.Params.Float("lr") == 2 {
			run.Log(1, "test_accuracy", 0.9)
		}
		return nil
	})
	leaders, err := b.Leaders(t.Context(), r, 2)
	testkit.Check(t, err)
	table := Leaders(b, leaders)
	column := slices.Index(table.Columns, "test_accuracy")
	if column < 0 || table.Rows[0][column] != nil || table.Rows[1][column] != 0.9 {
		t.Errorf("got %+v", table)
	}
}

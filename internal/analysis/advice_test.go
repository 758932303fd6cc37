package analysis

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/sweep/sweep/internal/database"
	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/param"
	"github.com/sweep/sweep/space"
)

// valley is lowest at lr = best, and diverges above the cliff.
func valley(best, cliff float64) shape {
	return func(p param.Values, _, _ float64) float64 {
		if p.Float("lr") > cliff {
			return math.NaN()
		}
		return 1 + math.Abs(math.Log(p.Float("lr")/best)) + p.Float("weight_decay")
	}
}

// overTime is a valley without a cliff whose floor follows a curve.
func overTime(curve func(step float64) float64) shape {
	return func(p param.Values, seed, step float64) float64 { return valley(0.01, 9)(p, seed, step) * curve(step) }
}

func adviceOf(t *testing.T, b *Block, r *database.Reader) []Advice {
	t.Helper()
	advice, err := b.Advice(t.Context(), r)
	testkit.Check(t, err)
	// The findings about which configs compete have tests of their own.
	var rest []Advice
	for _, piece := range advice {
		switch piece.(type) {
		case Unranked, OtherWinnerAtBest:
		default:
			rest = append(rest, piece)
		}
	}
	return rest
}

func rateAtEdge(value float64, side Side, wider space.Range) AtEdge {
	wider.Scale = space.Log
	return AtEdge{Param: "lr", Value: value, Side: side, Wider: space.Axis{Name: "lr", Range: &wider}}
}

const (
	rates = "params.lr = { min = 1e-4, max = 1, log = true, count = 5 }\n"
	grid  = "seeds = 2\n" + rates
	sobol = "seeds = 2\nmethod = 'sobol'\ntrials = 64\nparams.lr = { min = 1e-4, max = 1, log = true }\n"
)

func TestAdviceAppearsOnlyWhereItApplies(t *testing.T) {
	longer := space.Axis{Name: "lr", Values: []any{16.0, 32.0, 64.0, 128.0}}
	for name, c := range map[string]struct {
		file  string
		shape shape
		want  []Advice
	}{
		"all is well":   {file: grid, shape: valley(0.01, 9)},
		"list of two":   {file: "seeds = 2\nparams.lr = [16, 32]", shape: valley(999, 999)},
		"natural limit": {file: grid + "params.weight_decay = [0, 0.1, 0.2]", shape: valley(0.01, 9)},
		"distant cliff": {file: grid, shape: valley(0.001, 0.5)},
		"levelled off":  {file: grid, shape: overTime(func(s float64) float64 { return 1 + math.Exp(-s) })},
		"jitter":        {file: grid, shape: overTime(func(s float64) float64 { return 1 + math.Sin(3*s)/100 })},
		"surface":       {file: "task = 'quadratic'\nepochs = 3000\nparams = { optimizer = 'sgd', lr = [1e-4, 0.3] }"},
		"one seed":      {file: rates, shape: valley(0.01, 9)},
		"no difference": {
			file: grid + "params.unused = [3, 4, 5]", shape: valley(0.01, 9),
			want: []Advice{NoEffect{Params: []string{"unused"}}},
		},
		"edge of a plateau": {
			file:  "params.lr = [16, 32, 64]",
			shape: func(p param.Values, _, _ float64) float64 { return 9 + 1/p.Float("lr") },
			want:  []Advice{AtEdge{Param: "lr", Value: 64, Side: Above, Wider: longer, Doubtful: true}},
		},
		"edge after training has settled": {
			file: "params.lr = [16, 32, 64]", shape: func(p param.Values, _, step float64) float64 {
				return 1/p.Float("lr") + math.Exp(-step)
			},
			want: []Advice{AtEdge{Param: "lr", Value: 64, Side: Above, Wider: longer, Doubtful: true}},
		},
		"improving for one seed only": {
			file: "seeds = 3\nparams.lr = 1", shape: func(_ param.Values, seed, step float64) float64 {
				return 1 - math.Floor(seed/2)*step/30
			},
		},
		"overfitted after the value that counts": {
			file: "at = 'best'\n" + grid, shape: overTime(func(s float64) float64 { return 1 + math.Abs(s-5)/10 }),
		},
		"upper edge": {
			file: grid, shape: valley(5, 9),
			want: []Advice{rateAtEdge(1, Above, space.Range{Min: 1e-4, Max: 10, Count: 6})},
		},
		"lower edge": {
			file: grid, shape: valley(1e-6, 9),
			want: []Advice{rateAtEdge(1e-4, Below, space.Range{Min: 1e-5, Max: 1, Count: 6})},
		},
		"edge of a list": {
			file: "seeds = 2\nparams.lr = [16, 32, 64]", shape: valley(999, 999),
			want: []Advice{AtEdge{Param: "lr", Value: 64, Side: Above, Wider: longer}},
		},
		"cliff": {
			file: grid + "params.weight_decay = [0, 1]", shape: valley(0.1, 0.5),
			want: []Advice{NearDivergence{Param: "lr", Value: 0.1, Diverging: 1}},
		},
		"most diverged": {
			file: grid, shape: valley(1e-3, 0.005),
			want: []Advice{
				NearDivergence{Param: "lr", Value: 0.001, Diverging: 0.01},
				MostDiverged{Diverged: 6, Runs: 10, Rate: "lr", HighestCompleted: 0.001},
			},
		},
		"improving": {
			file: grid + "params.epochs = 20", shape: overTime(func(s float64) float64 { return 1 / s }),
			want: []Advice{StillImproving{Metric: "val_loss", From: 1. / 15, To: 0.05, Epochs: 40}},
		},
		"overfitted": {
			file: grid, shape: overTime(func(s float64) float64 { return 1 + math.Abs(s-5)/10 }),
			want: []Advice{Overfitted{Metric: "val_loss", StepName: "epoch", Step: 5, Peak: 1, Final: 2.5}},
		},
	} {
		b, r := blockOf(t, c.file, c.shape.runner())
		if got := adviceOf(t, b, r); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s:\n got %+v\nwant %+v", name, got, c.want)
		}
	}
}

func TestAdviceWhenEveryRunDiverged(t *testing.T) {
	b, r := blockOf(t, grid, valley(1, 0).runner())
	got := adviceOf(t, b, r)[0].(MostDiverged)
	lower := space.Range{Min: 1e-9, Max: 1e-5, Scale: space.Log, Count: 5}
	if got.Diverged != 10 || got.Rate != "lr" || *got.Lower.Range != lower || !math.IsNaN(got.HighestCompleted) {
		t.Errorf("got %+v", got)
	}
}

func TestAdviceOnAContinuousRange(t *testing.T) {
	b, r := blockOf(t, sobol, valley(5, 9).runner())
	want := rateAtEdge(b.Values(Winner).Float("lr"), Above, space.Range{Min: 1e-4, Max: 10})
	if got := adviceOf(t, b, r); !reflect.DeepEqual(got, []Advice{want}) {
		t.Errorf("got %+v", got)
	}

	b, r = blockOf(t, sobol+"params.other = { min = 0, max = 1 }", valley(0.1, 0.05).runner())
	got := adviceOf(t, b, r)
	if cliff, ok := got[0].(NearDivergence); len(got) != 1 || !ok || cliff.Diverging <= 0.05 || cliff.Diverging > 0.06 {
		t.Errorf("got %+v", got)
	}
}

func TestTheWinnersOwnNeighbourDecidesAmongThousandsOfConfigs(t *testing.T) {
	const file = "params = { lr = { min = 0.4951, max = 0.5, count = 50 }, width = { min = 1, max = 99, count = 99 } }"
	for _, neighbourDiverges := range []bool{false, true} {
		// The winner has lr = 0.4997 and width = 37. At 0.4998, all other widths do the opposite of its neighbour.
		b, r := blockOf(t, file, logging(func(run *engine.Attempt) {
			lr := run.Params.Float("lr")
			width := run.Params.Float("width")
			loss := 1 + math.Abs(lr-0.4997) + math.Abs(width-37)
			if lr == 0.4998 && (width == 37) == neighbourDiverges {
				loss = math.NaN()
			}
			run.Log(1, "val_loss", loss)
		}))
		var want []Advice
		if neighbourDiverges {
			want = []Advice{NearDivergence{Param: "lr", Value: 0.4997, Diverging: 0.4998}}
		}
		if got := adviceOf(t, b, r); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

// longRuns logs a curve of many more steps than advice or a picture reads.
func longRuns(steps func(seed int64) int, curve func(share float64) float64) engine.Runner {
	return logging(func(run *engine.Attempt) {
		n := steps(run.Seed)
		for step := 1; step <= n; step++ {
			run.Log(step, "val_loss", curve(float64(step)/float64(n)))
		}
	})
}

func sameLength(int64) int { return 30_000 }

func TestAdviceOnLongRunsStatesValuesThatWereRecorded(t *testing.T) {
	curve := func(share float64) float64 { return 1 + math.Abs(share-0.3) }
	for _, seeds := range []string{"1", "2"} {
		b, r := blockOf(t, "params.lr = 1\nseeds = "+seeds, longRuns(sameLength, curve))
		got := adviceOf(t, b, r)[0].(Overfitted)
		recorded := got.Peak == curve(got.Step/30_000) && got.Final == curve(1)
		if !got.Sampled || math.Abs(got.Step-9000) > 100 || !recorded {
			t.Errorf("%s seeds: got %+v", seeds, got)
		}
	}
}

func TestOneLuckyPointOfALongRunIsNoPeak(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	curve := func(share float64) float64 {
		if share == 1234./30_000 {
			return 0.5
		}
		return 1 + random.Float64()/100
	}
	b, r := blockOf(t, "params.lr = 1", longRuns(sameLength, curve))
	if got := adviceOf(t, b, r); len(got) > 0 {
		t.Errorf("got %+v", got)
	}
}

func TestLongRunsOfUnequalLengthHaveAMeanCurve(t *testing.T) {
	steps := func(seed int64) int { return 50_000 - 9_001*int(seed) }
	b, r := blockOf(t, "params.lr = 1\nseeds = [0, 1]", longRuns(steps, func(share float64) float64 { return -share }))
	runs, err := b.RunsOf(t.Context(), r, Winner)
	testkit.Check(t, err)
	curve, err := CurveOf(t.Context(), r, "val_loss", runs...)
	testkit.Check(t, err)
	if n := len(curve.Steps); n < picturePoints/2 || n > picturePoints+4 || curve.Steps[n-1] != float64(steps(1)) {
		t.Fatalf("the curve has %d points", n)
	}
	for i, step := range curve.Steps {
		want := -(step/float64(steps(0)) + step/float64(steps(1))) / 2
		if math.Abs(curve.Mean[i]-want) > 1e-12 {
			t.Fatalf("step %v: %v, want %v", step, curve.Mean[i], want)
		}
	}
}

func TestAShortCurveWithGapsHasItsTruePeak(t *testing.T) {
	b, r := blockOf(t, "params.lr = 1", logging(func(run *engine.Attempt) {
		for report := 1; report <= advicePoints; report++ {
			run.Log(10*report, "val_loss", 1+math.Abs(float64(report-300)))
		}
	}))
	if got := adviceOf(t, b, r)[0].(Overfitted); got.Sampled || got.Step != 3000 || got.Peak != 1 {
		t.Errorf("got %+v", got)
	}
}

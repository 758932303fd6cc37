package train_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/optim"
	"github.com/sweep/sweep/sweep"
)

// inPacksOf makes the trainer use packs of one size, whatever would be fastest.
type inPacksOf struct {
	train.Runner
	size int
}

func (r *inPacksOf) Pack(attempts []*sweep.Attempt, _ int) (packs [][]*sweep.Attempt) {
	kins := map[string][]*sweep.Attempt{}
	for _, a := range attempts {
		key := fmt.Sprint(a.Seed, a.Params["optimizer"], a.Params["batch_size"])
		kins[key] = append(kins[key], a)
	}
	for _, kin := range kins {
		packs = slices.AppendSeq(packs, slices.Chunk(kin, r.size))
	}
	return packs
}

func TestHistoryIsTheSameToTheBitInAnyCompany(t *testing.T) {
	var rules []string
	for _, name := range optim.Params[0].Words() {
		rules = append(rules, "'"+name+"',")
	}
	text := fmt.Sprintf(`
		task = ["linear", "logistic", "softmax", "mlp", "mlp-regression", "beale"]
		epochs = 3
		[data]
		builtin = "synthetic"
		rows = 111
		features = 5
		test = 0.1
		[params]
		optimizer = %v
		lr = [0.01, 0.3, 1e6, 1e30]
		weight_decay = [0, 0.01]
		schedule = ["constant", "cosine"]
		hidden = 19
		layers = 2
		batch_size = 13
		[when.optimizer.adam]
		batch_size = [13, "full"]
		eps_inside = [false, true]
		beta2 = [0.9, 0.999]`, rules)
	var narrower [][]any
	vec.EachSet(func(set vec.Set) {
		lab := testkit.NewLab(t).Start(text, &inPacksOf{size: 1}, 2)
		alone := lab.Rows(testkit.Everything)
		if n := lab.Value(`SELECT count(DISTINCT status) FROM runs`); n != int64(2) {
			t.Fatal("the grid must hold both runs that complete and runs that diverge")
		}
		for workers, runner := range []sweep.Runner{&train.Runner{}, &inPacksOf{size: 5}, &inPacksOf{size: 64}} {
			expectSame(t, fmt.Sprint(set, " with ", workers+1, " workers"), alone, testkit.NewLab(t).Start(text, runner, workers+1).Rows(testkit.Everything))
		}
		if set == vec.AVX512 {
			expectSame(t, "AVX2 and AVX-512", narrower, alone)
		}
		narrower = alone
	})
}

func expectSame(t *testing.T, what string, want, got [][]any) {
	t.Helper()
	for i := range min(len(want), len(got)) {
		if !reflect.DeepEqual(want[i], got[i]) {
			t.Fatalf("%s:\nwant %v\n got %v", what, want[i], got[i])
		}
	}
	if len(want) != len(got) || len(want) == 0 {
		t.Fatalf("%s: %d rows, want %d", what, len(got), len(want))
	}
}

// countingPacks notes the sizes of the packs that the trainer chooses.
type countingPacks struct {
	train.Runner
	sizes []int
}

func (r *countingPacks) Pack(attempts []*sweep.Attempt, workers int) [][]*sweep.Attempt {
	packs := r.Runner.Pack(attempts, workers)
	for _, pack := range packs {
		r.sizes = append(r.sizes, len(pack))
	}
	return packs
}

func TestALargeModelTrainsAloneOnlyIfItsUnitsFillRegisters(t *testing.T) {
	for model, want := range map[string]int{"task = 'softmax'": 16, "task = 'mlp'\nparams.hidden = 64": 1} {
		runner := &countingPacks{}
		testkit.NewLab(t).Start(model+`
			epochs = 1
			data = { builtin = "synthetic", rows = 20, features = 10000, classes = 4 }
			params.lr = { min = 1e-4, max = 1e-3, count = 16 }`, runner, 1)
		if runner.sizes[0] != want {
			t.Errorf("%s: packs of %v, want %d", model, runner.sizes, want)
		}
	}
}

func TestMLPReaches97PercentOnDigits(t *testing.T) {
	lab := testkit.NewLab(t).Start("task = 'mlp'\nseeds = 3\n[params]\nlr = [0.003, 0.01]", &train.Runner{}, 2)
	if best := lab.Value(`SELECT avg(final ->> 'val_accuracy') FROM runs GROUP BY lr ORDER BY 1 DESC`).(float64); best < 0.97 {
		t.Errorf("accuracy %v", best)
	}
}

func TestAModelThatLearnsNothingScoresLikeGuessing(t *testing.T) {
	lab := testkit.NewLab(t).Start("task = 'softmax'\nepochs = 1\n[params]\nlr = 0", &train.Runner{}, 1)
	if accuracy := lab.Value(`SELECT val_accuracy FROM history`).(float64); accuracy > 0.11 {
		t.Errorf("accuracy %v", accuracy)
	}
}

func TestAFiniteLossThatBlewUpIsDiverged(t *testing.T) {
	lab := testkit.NewLab(t).Start("task = ['quadratic', 'linear']\n[params]\noptimizer = 'sgd'\nbatch_size = 'full'\nlr = [0.05, 0.6]\nepochs = 12", &train.Runner{}, 1)
	got := lab.Rows(`SELECT status, steps, final ->> 'loss' < 1e30 FROM runs ORDER BY lr`)
	completed, diverged := []any{"completed", int64(12), int64(1)}, []any{"diverged", int64(12), int64(1)}
	expectSame(t, "runs", [][]any{completed, completed, diverged, diverged}, got)
}

const pruned = `
	task = "mlp-regression"
	seeds = 2
	epochs = 12
	[data]
	rows = 200
	[params]
	optimizer = ["nadam", "momentum"]
	schedule = "cosine"
	hidden = 8
	lr = { min = 1e-4, max = 3, log = true, count = 14 }
	`

func TestPruningKeepsHistoriesAndSharesFates(t *testing.T) {
	whole := testkit.NewLab(t).Start(pruned, &train.Runner{}, 2)
	lab := testkit.NewLab(t).Start(pruned+"[prune]\nfirst = 1\neta = 3", &train.Runner{}, 1)
	expectSame(t, "workers", lab.Rows(testkit.Everything), testkit.NewLab(t).Start(pruned+"[prune]\nfirst = 1\neta = 3", &train.Runner{}, 3).Rows(testkit.Everything))

	// Of 28 configs, 10 go on after 1 epoch, 4 after 3 and 2 after 9.
	expectSame(t, "fates", [][]any{{int64(3), "pruned", int64(12)}, {int64(9), "pruned", int64(4)}, {int64(12), "completed", int64(4)}},
		lab.Rows(`SELECT steps, status, count(*) FROM runs WHERE steps > 1 GROUP BY 1, 2`))
	if mixed := lab.Rows(`SELECT 1 FROM runs WHERE status != 'diverged' GROUP BY config_id HAVING count(DISTINCT steps) > 1`); mixed != nil {
		t.Error("a config's seeds had different fates")
	}
	const points = `SELECT params, seed, step, h.val_loss FROM runs r JOIN history h ON run_id = r.id`
	unpruned := map[string]bool{}
	for _, row := range whole.Rows(points) {
		unpruned[fmt.Sprint(row)] = true
	}
	for _, row := range lab.Rows(points) {
		if !unpruned[fmt.Sprint(row)] {
			t.Fatalf("%v is not in the unpruned history", row)
		}
	}
	expectSame(t, "without [prune] again", whole.Rows(testkit.Everything), lab.Start(pruned, &train.Runner{}, 2).Rows(testkit.Everything))
}

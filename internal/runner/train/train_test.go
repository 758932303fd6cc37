package train_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/sweep/sweep/internal/engine"
	"github.com/sweep/sweep/internal/maths/vec"
	"github.com/sweep/sweep/internal/runner/train"
	"github.com/sweep/sweep/internal/support/testkit"
	"github.com/sweep/sweep/internal/sweepfile"
	"github.com/sweep/sweep/optim"
	"github.com/sweep/sweep/param"
)

// start runs a sweep file in a new database.
func start(t *testing.T, text string, workers int) *testkit.Lab {
	t.Helper()
	return testkit.NewLab(t).Start(text, &train.Runner{}, workers)
}

// startInPacksOf is start with packs of one size, whatever would be fastest.
func startInPacksOf(t *testing.T, size int, text string, workers int) *testkit.Lab {
	t.Helper()
	return testkit.NewLab(t).Start(text, &fixedPacks{size: size}, workers)
}

type fixedPacks struct {
	train.Runner
	size int
}

func (r *fixedPacks) Pack(attempts []*engine.Attempt, _ int) [][]*engine.Attempt {
	groups := map[string][]*engine.Attempt{}
	for _, attempt := range attempts {
		key := fmt.Sprint(attempt.Seed, attempt.Params["optimizer"], attempt.Params["batch_size"])
		groups[key] = append(groups[key], attempt)
	}
	var packs [][]*engine.Attempt
	for _, group := range groups {
		packs = slices.AppendSeq(packs, slices.Chunk(group, r.size))
	}
	return packs
}

// replayOnlyConfig trains the one config of a sweep file, and returns each metric's values.
func replayOnlyConfig(t *testing.T, path, text string, epochs int) map[string][]float64 {
	t.Helper()
	runner, problem, config := loadOnlyConfig(t, path, text)
	curves, _, err := runner.Replay(t.Context(), problem, config, 0, epochs)
	testkit.Check(t, err)
	return curves
}

func loadOnlyConfig(t *testing.T, path, text string) (*train.Runner, *engine.Problem, param.Values) {
	t.Helper()
	spec, err := sweepfile.Parse(path, text)
	testkit.Check(t, err)
	var runner train.Runner
	s, err := engine.New(spec, &runner)
	testkit.Check(t, err)
	problem := s.Problems[0]
	for config, err := range s.Configs(problem) {
		testkit.Check(t, err)
		return &runner, problem, param.FromJSON(config.Params)
	}
	t.Fatal("the sweep has no config")
	return nil, nil, nil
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

func TestHistoryOnCategoriesIsTheSameToTheBitInAnyPack(t *testing.T) {
	expectSameInAnyPack(t, `
		task = ["linear", "logistic", "mlp"]
		epochs = 2
		data = { builtin = "sparse", rows = 111, features = 2 }
		[params]
		optimizer = ["sgd", "adam", "muon"]
		lr = [0.01, 0.3, 1e30]
		dropout = [0, 0.2]
		hidden = 5
		batch_size = [3, "full"]`)
}

func TestHistoryIsTheSameToTheBitInAnyPack(t *testing.T) {
	text := fmt.Sprintf(`
		task = ["linear", "logistic", "softmax", "mlp", "mlp-regression", "beale"]
		epochs = 3
		[data]
		builtin = "synthetic"
		rows = 111
		features = 5
		test = 0.1
		[params]
		optimizer = ["%s"]
		lr = [0.01, 0.3, 1e6, 1e30]
		weight_decay = [0, 0.01]
		schedule = ["constant", "cosine"]
		hidden = 19
		layers = 2
		batch_size = 13
		[when.optimizer.adam]
		batch_size = [13, "full"]
		eps_inside = [false, true]
		beta2 = [0.9, 0.999]`, strings.Join(optim.Params[0].Words(), `", "`))
	expectSameInAnyPack(t, text)
}

func expectSameInAnyPack(t *testing.T, text string) {
	t.Helper()
	var onNarrowerSet [][]any
	vec.EachSet(func(set vec.Set) {
		alone := startInPacksOf(t, 1, text, 2)
		if alone.Value(`SELECT count(DISTINCT status) FROM runs`) != int64(2) {
			t.Fatal("the grid must hold both runs that complete and runs that diverge")
		}
		want := alone.Rows(testkit.Everything)
		packed := map[string]*testkit.Lab{
			"the planned packs": start(t, text, 1),
			"packs of 5":        startInPacksOf(t, 5, text, 2),
			"packs of 64":       startInPacksOf(t, 64, text, 3),
		}
		for packs, lab := range packed {
			expectSame(t, fmt.Sprint(set, " in ", packs), want, lab.Rows(testkit.Everything))
		}
		if set == vec.AVX512 {
			expectSame(t, "AVX2 and AVX-512", onNarrowerSet, want)
		}
		onNarrowerSet = want
	})
}

func TestMLPReaches97PercentOnDigits(t *testing.T) {
	lab := start(t, "task = 'mlp'\nseeds = 3\n[params]\nlr = [0.003, 0.01]", 2)
	best := lab.Value(`SELECT avg(final ->> 'val_accuracy') FROM runs GROUP BY lr ORDER BY 1 DESC`).(float64)
	if best < 0.97 {
		t.Errorf("accuracy %v", best)
	}
}

func TestAModelThatLearnsNothingScoresLikeGuessing(t *testing.T) {
	lab := start(t, "task = 'softmax'\nepochs = 1\n[params]\nlr = 0", 1)
	if accuracy := lab.Value(`SELECT val_accuracy FROM history`).(float64); accuracy > 0.11 {
		t.Errorf("accuracy %v", accuracy)
	}
}

func TestAFiniteLossThatBlewUpIsDiverged(t *testing.T) {
	lab := start(t, `
		task = ["quadratic", "linear"]
		epochs = 12
		[params]
		optimizer = "sgd"
		batch_size = "full"
		lr = [0.05, 0.6]`, 1)
	completed := []any{"completed", int64(12), int64(1)}
	diverged := []any{"diverged", int64(12), int64(1)}
	got := lab.Rows(`SELECT status, steps, final ->> 'loss' < 1e30 FROM runs ORDER BY lr`)
	expectSame(t, "runs", [][]any{completed, completed, diverged, diverged}, got)
}

func TestARunThatStartsAtAMinimumDivergesOnlyIfItRunsAway(t *testing.T) {
	starts := map[string]string{
		"quadratic":  "x0 = 1e-6\ny0 = 1e-6",
		"beale":      "x0 = 3\ny0 = 0.5",
		"saddle":     "x0 = 0\ny0 = 1.4142135623730951",
		"rosenbrock": "x0 = 1\ny0 = 1",
	}
	for task, position := range starts {
		// Adam's first step is as long as lr however small the gradient, which weight decay keeps from being 0.
		text := fmt.Sprintf("task = %q\nepochs = 3\n[params]\nlr = [0.01, 100]\nweight_decay = 0.01\n", task) + position
		got := start(t, text, 1).Rows(`SELECT status, steps FROM runs ORDER BY lr`)
		expectSame(t, task, [][]any{{"completed", int64(3)}, {"diverged", int64(3)}}, got)
	}
}

func TestPruningKeepsHistoriesAndTreatsSeedsAlike(t *testing.T) {
	const unprunedText = `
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
	const prunedText = unprunedText + "[prune]\nfirst = 1\neta = 3"
	unpruned := start(t, unprunedText, 2)
	pruned := start(t, prunedText, 1)
	expectSame(t, "3 workers", pruned.Rows(testkit.Everything), start(t, prunedText, 3).Rows(testkit.Everything))

	// Of 28 configs, 10 go on after 1 epoch, 4 after 3 and 2 after 9.
	wantEnds := [][]any{
		{int64(3), "pruned", int64(12)},
		{int64(9), "pruned", int64(4)},
		{int64(12), "completed", int64(4)},
	}
	gotEnds := pruned.Rows(`SELECT steps, status, count(*) FROM runs WHERE steps > 1 GROUP BY 1, 2`)
	expectSame(t, "ends", wantEnds, gotEnds)
	const mixed = `SELECT 1 FROM runs WHERE status != 'diverged' GROUP BY config_id HAVING count(DISTINCT steps) > 1`
	if pruned.Rows(mixed) != nil {
		t.Error("a config's seeds ended at different epochs")
	}

	const points = `SELECT params, seed, step, h.val_loss FROM runs r JOIN history h ON run_id = r.id`
	inUnpruned := map[string]bool{}
	for _, point := range unpruned.Rows(points) {
		inUnpruned[fmt.Sprint(point)] = true
	}
	for _, point := range pruned.Rows(points) {
		if !inUnpruned[fmt.Sprint(point)] {
			t.Fatalf("%v is not in the unpruned history", point)
		}
	}

	resumed := pruned.Start(unprunedText, &train.Runner{}, 2)
	expectSame(t, "without [prune] again", unpruned.Rows(testkit.Everything), resumed.Rows(testkit.Everything))
}
